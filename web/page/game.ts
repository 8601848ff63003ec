import type { Description } from "../src/index.js";

/** What a board is played under. */
export interface Rules {
  goal: string;
  metric: "stm" | "mtm";
  twins: boolean;
}

/** A start, and the blank's moves since. It never changes: a move gives a new one. */
export class Game {
  readonly rows: number;
  readonly cols: number;
  /** The number on each tile. A tile is known by the cell in which it started. */
  readonly numbers: number[];
  readonly path: string;
  /** The tile in each cell. */
  readonly tiles: number[];
  readonly blank: number;

  /** `turns` has the letters of each turn, which must be legal. A click that slides several tiles is one. */
  constructor(
    readonly start: Description,
    readonly rules: Rules,
    readonly turns: readonly string[] = [],
  ) {
    this.numbers = start.board.flat();
    this.rows = start.board.length;
    this.cols = this.numbers.length / this.rows;
    this.path = turns.join("");
    this.tiles = [...this.numbers.keys()];
    this.blank = this.numbers.indexOf(0);
    for (const letter of this.path) this.blank = this.slide(this.tiles, this.blank, letter);
  }

  get size(): string {
    return `${this.rows}x${this.cols}`;
  }

  /** The rows as they are now, as text. */
  get text(): string {
    return this.textOf(this.tiles);
  }

  get startText(): string {
    return this.textOf([...this.numbers.keys()]);
  }

  get isWon(): boolean {
    return this.tiles.every((tile, cell): boolean => this.start.wanted[cell] === null || this.isHome(tile, cell));
  }

  textOf(tiles: number[]): string {
    const word = (tile: number, cell: number): string => `${cell % this.cols ? " " : "/"}${this.numbers[tile]}`;
    return tiles.map(word).join("").slice(1);
  }

  isHome(tile: number, cell: number): boolean {
    return this.start.wanted[cell] !== null && this.start.wanted[cell] === this.start.classes[tile];
  }

  /** The moves that the metric counts in these letters. */
  movesIn(letters: string): string[] {
    return letters.match(this.rules.metric === "mtm" ? /(.)\1*/g : /./g) ?? [];
  }

  /** The cell that these letters lead to, unless it is off the board. */
  beside(cell: number, letters: string): number | undefined {
    const steps = (letter: string): number => letters.split(letter).length - 1;
    const row = Math.floor(cell / this.cols) + steps("D") - steps("U");
    const col = (cell % this.cols) + steps("R") - steps("L");
    return row >= 0 && row < this.rows && col >= 0 && col < this.cols ? row * this.cols + col : undefined;
  }

  /** Moves the blank among these tiles, and returns its new cell. */
  slide(tiles: number[], blank: number, letter: string): number {
    const next = this.beside(blank, letter) ?? blank;
    [tiles[blank], tiles[next]] = [tiles[next] ?? 0, tiles[blank] ?? 0];
    return next;
  }

  /** The turn that takes the blank straight to a cell, or nothing if they share no line. */
  turnTo(cell: number): string {
    const runs = [..."UDLR"].flatMap((letter): string[] => Array.from({ length: 15 }, (_, at): string => letter.repeat(at + 1)));
    return runs.find((run): boolean => this.beside(this.blank, run) === cell) ?? "";
  }

  numberPushedBy(turn: string): number | undefined {
    return this.numbers[this.tiles[this.beside(this.blank, turn) ?? this.blank] ?? 0];
  }

  /** Whether the blank stays on the board through all these moves. */
  allows(letters: string): boolean {
    let blank: number | undefined = this.blank;
    for (const letter of letters) blank = blank === undefined ? blank : this.beside(blank, letter);
    return blank !== undefined;
  }

  withTurns(turns: readonly string[]): Game {
    return new Game(this.start, this.rules, turns);
  }
}
