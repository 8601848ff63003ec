import type { Description, Taquin } from "../src/index.js";
import type { Link } from "./address.js";
import { explain } from "./dom.js";
import { Game, type Rules } from "./game.js";
import { Route } from "./route.js";
import { type Form, type State, type Store, USUAL_FORM } from "./state.js";

type Fault = NonNullable<State["fault"]>;
type History = Pick<Link, "turns" | "wasHelped" | "route">;

/** One 2x2 shuffle in twelve is solved already, so some more are drawn. */
const SHUFFLES_DRAWN = 8;
const NO_SOLUTION = { route: undefined, result: "", isSearching: false, isPlaying: false } as const;

export function rulesOf({ goal, ownGoal, metric, twins }: Form): Rules {
  return { goal: goal === "own" ? ownGoal.trim() || USUAL_FORM.goal : goal, metric, twins };
}

function faultOf(field: Fault["field"], error: unknown): Fault {
  const message = explain(error);
  return { field: message.includes("could not be loaded") ? "solver" : field, message };
}

/** Turns the form into a game, or into a fault. Only the latest request counts. */
export class Puzzle {
  #requests = 0;
  /** While a shuffle is under way, the game on show is no longer the one that settings apply to. */
  #isShuffling = false;

  constructor(
    private readonly store: Store,
    private readonly reader: Taquin,
  ) {}

  /** Reads what is typed, if anything is. Tells whether the game is now the one that the controls show. */
  async settle(): Promise<boolean> {
    const { form, game, fault } = this.store.state;
    const isSettled = game && !fault && !this.#isShuffling && form.board === undefined && rulesOf(form).goal === game.rules.goal;
    return isSettled || this.change({});
  }

  /** A typed board is kept and read under the new settings. A game goes on unless its goal changes. */
  change(change: Partial<Form>): Promise<boolean> {
    const [form, game] = [{ ...this.store.state.form, ...change }, this.store.state.game];
    if (form.board !== undefined) return this.#start(form, form.board);
    if (!game || this.#isShuffling) return this.shuffle(form);
    if (rulesOf(form).goal !== game.rules.goal) return this.#start(form, game.text);
    return this.#start(form, game.startText, { turns: [...game.turns], wasHelped: this.store.state.wasHelped });
  }

  /** A goal of one's own has its own size, so another size leaves it. */
  resize(size: string, hasOwnSize: boolean): Promise<boolean> {
    const { form, game } = this.store.state;
    if (form.board !== undefined || size === game?.size) return this.change({ size, hasOwnSize });
    return this.shuffle({ ...form, size, hasOwnSize, goal: form.goal === "own" ? USUAL_FORM.goal : form.goal });
  }

  async shuffle(form = this.store.state.form): Promise<boolean> {
    const [request, rules] = [++this.#requests, rulesOf(form)];
    const hasOwnGoal = form.goal === "own" && /[\d?]/.test(rules.goal);
    this.#isShuffling = true;
    this.store.set({ form });
    const board = await this.reader
      .generate({ ...rules, size: hasOwnGoal ? undefined : form.size, count: SHUFFLES_DRAWN })
      .then((boards): Promise<string> => this.#firstUnsolved(boards, rules))
      .catch((error): Fault => faultOf(form.goal === "own" ? "goal" : "size", error));
    if (request !== this.#requests) return false;
    if (typeof board === "string") return this.#start({ ...form, board: undefined }, board);
    this.#isShuffling = false;
    this.store.set({ fault: board, ...NO_SOLUTION });
    return false;
  }

  async #firstUnsolved(boards: number[][][], rules: Rules): Promise<string> {
    for (const board of boards) {
      if (!new Game(await this.reader.describe(board, rules), rules).isWon) return JSON.stringify(board);
    }
    return JSON.stringify(boards[0]);
  }

  /** The game before the link is dropped at once, so that no work is done for it. */
  follow({ form, isCoached, wantsHint, ...history }: Link): Promise<boolean> {
    this.store.set({ form, isCoached, wantsHint, game: undefined, fault: undefined, arranging: undefined, ...NO_SOLUTION });
    return form.board === undefined ? this.shuffle(form) : this.#start(form, form.board, history);
  }

  async #start(form: Form, board: string, history: History = { turns: [], wasHelped: false }): Promise<boolean> {
    const [request, rules] = [++this.#requests, rulesOf(form)];
    this.store.set({ form });
    const start = await this.#read(board, rules, form.size);
    if (request !== this.#requests) return false;
    this.#isShuffling = false;
    if ("field" in start) {
      this.store.set({ fault: start, ...NO_SOLUTION });
      return false;
    }
    const fresh = new Game(start, rules);
    const after = (turns: string[]): Game => (fresh.allows(turns.join("")) ? fresh.withTurns(turns) : fresh);
    const route = history.route && new Route(after(history.route.turns), history.route.letters);
    const isSound = route?.from.allows(route.letters) && route.gameAt(route.steps.length).isWon;
    // The player may have typed on while the solver read.
    const now = this.store.state.form;
    this.store.set({
      ...NO_SOLUTION,
      ...(isSound && { route, isSearching: true }),
      form: { ...now, board: now.board === form.board ? undefined : now.board, size: fresh.size },
      game: after(history.turns),
      wasHelped: history.wasHelped,
      arranging: this.store.state.arranging && {},
      fault: undefined,
      linkNote: "",
    });
    return true;
  }

  /** The chosen size says how to read a flat list that has as many values. Any other board has its own. */
  async #read(board: string, rules: Rules, size: string): Promise<Description | Fault> {
    const describe = (rules: Rules): Promise<Description> =>
      this.reader.describe(board, { ...rules, size }).catch((): Promise<Description> => this.reader.describe(board, rules));
    return describe(rules).catch((error): Promise<Fault> =>
      describe({ ...rules, goal: USUAL_FORM.goal }).then(
        (): Fault => faultOf("goal", error),
        (boardError): Fault => faultOf("board", boardError),
      ),
    );
  }
}
