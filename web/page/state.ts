import type { Format, Hint } from "../src/index.js";
import type { Game, Rules } from "./game.js";
import type { Route } from "./route.js";

/** What the puzzle's controls show. It differs from the game only while something typed is unread or refused. */
export interface Form {
  /** What has been typed, until it is read. */
  board: string | undefined;
  size: string;
  hasOwnSize: boolean;
  /** A goal's name, or `own`. */
  goal: string;
  ownGoal: string;
  metric: Rules["metric"];
  twins: boolean;
}

/** The answers to a file so far. */
export interface FileRun {
  name: string;
  isRunning: boolean;
  /** The pieces of the output, one for each row. */
  texts: Record<Format, string[]>;
  /** A line for each board. */
  results: string[];
  messages: string[];
  summary: string;
}

/** All that the page shows, and all that its address holds. */
export interface State {
  form: Form;
  /** Why the form was refused, and the field at fault. */
  fault?: { field: "board" | "goal" | "size" | "solver"; message: string };
  game?: Game;
  /** Whether a solution has made any of the game's moves. */
  wasHelped: boolean;
  /** While tiles are swapped by hand: the first of the two cells, once it is picked. */
  arranging?: { picked?: number };

  isCoached: boolean;
  wantsHint: boolean;
  /** The coach's last words, and the game that they are about. */
  advice?: { game: Game; hint: Hint | string };

  route?: Route;
  /** What the search said, or its error. */
  result: string;
  isSearching: boolean;
  isPlaying: boolean;
  /** The share of the tables that is built, while the game or the file waits for them. */
  built?: number;
  builtForFile?: number;

  file?: FileRun;
  format: Format;
  linkNote: string;
}

export const USUAL_FORM: Form = { board: undefined, size: "4x4", hasOwnSize: false, goal: "blank-last", ownGoal: "", metric: "stm", twins: false };

/** Holds the state. Nothing else may, and after every change the whole page is drawn from it. */
export class Store {
  #state: State = { form: USUAL_FORM, wasHelped: false, isCoached: true, wantsHint: false, result: "", isSearching: false, isPlaying: false, format: "csv", linkNote: "" };
  readonly #watchers: ((state: State) => void)[] = [];

  get state(): Readonly<State> {
    return this.#state;
  }

  set(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
    for (const watcher of this.#watchers) watcher(this.#state);
  }

  watch(watcher: (state: State) => void): void {
    this.#watchers.push(watcher);
  }
}

/** The game, unless it is not the one that the controls show, or cannot be solved. */
export function gameToSolve({ game, form, fault, arranging }: State): Game | undefined {
  return game?.start.solvable && form.board === undefined && !fault && !arranging ? game : undefined;
}
