import type { Hint, Taquin } from "../src/index.js";
import { count, explain, showProgress } from "./dom.js";
import type { Game } from "./game.js";
import { rules } from "./settings.js";

/** Asks for advice on one board at a time, and skips those that the player has left by then. */
export class Coach {
  #known: { game: Game; path: string; hint: Hint | string } | undefined;
  #isAsking = false;

  constructor(
    private readonly solver: Taquin,
    private readonly onNews: () => void,
  ) {}

  /** The advice for the game as it stands, or why there is none. It asks if it does not know. */
  advice(game: Game): Hint | string {
    const path = game.path;
    if (this.#known?.game === game && this.#known.path === path) return this.#known.hint;
    if (!this.#isAsking) {
      this.#isAsking = true;
      void this.solver
        .hint(game.start.board, path, { ...rules(), onProgress: showProgress })
        .catch(explain)
        .then((hint): void => {
          [this.#known, this.#isAsking] = [{ game, path, hint }, false];
          this.onNews();
        });
    }
    return "The coach is thinking…";
  }
}

/** What the coach has to say. */
export function remark(game: Game, { now, start, spent, lost }: Hint): string {
  if (!game.isWon) {
    const verdict = lost === null ? "" : lost === 0 ? "Good move. " : `That cost ${count(lost, "extra move")}. `;
    return `${verdict}${now.proved ? "" : "At most "}${count(now.cost, "move")} to go.`;
  }
  if (game.path === "") return "This board is solved.";
  const solved = `Solved in ${count(spent, "move")}`;
  if (spent > start.lower_bound) return `${solved}. It can be done in ${start.proved ? "" : "at most "}${Math.min(start.cost, spent)}.`;
  return game.wasHelped ? `${solved}, which is optimal.` : `${solved}: a perfect game!`;
}
