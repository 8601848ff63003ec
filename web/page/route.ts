import type { Game } from "./game.js";

/** A tile slides the opposite way to the blank. */
const TILE_GOES: Record<string, string> = { U: "down", D: "up", L: "right", R: "left" };

/** Such as "slide 5 left". */
export function slideInWords(tile: number | undefined, turn: string): string {
  return `slide ${tile} ${TILE_GOES[turn.charAt(0)]}`;
}

/** Where a game stands on a route. */
export interface Place {
  /** How many steps are done. */
  step: number;
  /** The letters that are left of the next step, or none at the end. */
  turn: string;
}

/** A solution, and the game that it was found for. The player may follow it, leave it and come back. */
export class Route {
  /** The letters of each step. */
  readonly steps: string[];
  /** The number of the tile to push at each step. It pushes any others that lie between it and the blank. */
  readonly pushed: number[] = [];
  readonly #places = new Map<string, Place>();

  constructor(
    readonly from: Game,
    readonly letters: string,
  ) {
    this.steps = from.movesIn(letters);
    const tiles = [...from.tiles];
    let blank = from.blank;
    for (const [step, turn] of this.steps.entries()) {
      this.pushed.push(from.numbers[tiles[from.beside(blank, turn) ?? blank] ?? 0] ?? 0);
      for (const [done, letter] of [...turn].entries()) {
        this.#places.set(from.textOf(tiles), { step, turn: turn.slice(done) });
        blank = from.slide(tiles, blank, letter);
      }
    }
    this.#places.set(from.textOf(tiles), { step: this.steps.length, turn: "" });
  }

  placeOf(game: Game): Place | undefined {
    return this.#places.get(game.text);
  }

  gameAt(step: number): Game {
    return this.from.withTurns([...this.from.turns, ...this.steps.slice(0, Math.max(step, 0))]);
  }

  instruction({ step, turn }: Place): string {
    return `Step ${step + 1} of ${this.steps.length}: ${slideInWords(this.pushed[step], turn)}.`;
  }
}
