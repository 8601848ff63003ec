import type { Answer, Taquin } from "../src/index.js";
import { button, count, element, explain, say, showProgress } from "./dom.js";
import type { Game } from "./game.js";
import { rules } from "./settings.js";

const SECONDS_FOR_A_PROOF = { small: 30, large: 3 };
const MILLISECONDS_FOR_A_MOVE = 240;

function headline({ status, cost, lower_bound: bound, seconds }: Answer): string {
  const time = seconds < 0.001 ? "under 1 ms" : `${seconds.toFixed(seconds < 0.1 ? 3 : 1)} s`;
  if (status === "optimal") return `Optimal: ${count(cost ?? 0, "move")}, proved in ${time}.`;
  if (status === "unsolvable") return "This board cannot reach the goal.";
  return `${count(cost ?? 0, "move")}, found in ${time} and not proved shortest. At least ${bound} are needed.`;
}

/** Solves the board as it stands, and steps through the solution. */
export class SolutionView {
  readonly #slider = element("step", HTMLInputElement);
  readonly #solve = button("solve", (): unknown => (this.#search ? this.clear() : this.#run()));
  readonly #play = button("play", (): void => this.#animate(this.#timer === undefined));
  /** The game's turns before the solution, and the solution's. */
  #before: string[] = [];
  #turns: string[] = [];
  #search: AbortController | undefined;
  #timer: number | undefined;

  constructor(
    private readonly solver: Taquin,
    private readonly game: () => Game | undefined,
    private readonly redraw: () => void,
  ) {
    const seek = (step: number): void => {
      this.#animate(false);
      this.#show(step);
    };
    this.#slider.addEventListener("input", (): void => seek(this.#slider.valueAsNumber));
    button("back", (): void => seek(this.#slider.valueAsNumber - 1));
    button("forward", (): void => seek(this.#slider.valueAsNumber + 1));
  }

  /** Forgets the solution, or stops looking for it. */
  clear(): void {
    this.#animate(false);
    if (this.#search) showProgress(1);
    this.#search?.abort();
    this.#search = undefined;
    this.#solve.textContent = "Solve";
    element("player", HTMLElement).hidden = true;
    say("result", "");
  }

  async #run(): Promise<void> {
    const game = this.game();
    if (!game) return;
    this.clear();
    const { signal } = (this.#search = new AbortController());
    this.#solve.textContent = "Cancel";
    say("result", "Searching…");
    const limit = SECONDS_FOR_A_PROOF[game.numbers.length <= 16 ? "small" : "large"];
    const options = { ...rules(), time_limit: limit, signal, onProgress: showProgress };
    const answer = await this.solver.solve(game.text, options).catch(explain);
    if (signal.aborted) return;
    this.#search = undefined;
    this.clear();
    say("result", typeof answer === "string" ? answer : headline(answer));
    if (typeof answer === "string" || !answer.moves) return;
    this.#before = [...game.turns];
    this.#turns = answer.moves.match(options.metric === "mtm" ? /(.)\1*/g : /./g) ?? [];
    this.#slider.max = String(this.#turns.length);
    say("moves", `Slide these tiles: ${answer.tiles?.join(" ")}`);
    element("player", HTMLElement).hidden = false;
    this.#show(0);
  }

  #show(step: number): void {
    const game = this.game();
    if (!game) return;
    this.#slider.valueAsNumber = step;
    const shown = this.#slider.valueAsNumber;
    game.turns = [...this.#before, ...this.#turns.slice(0, shown)];
    game.wasHelped ||= shown > 0;
    say("step-count", `${shown} / ${this.#turns.length}`);
    if (shown === this.#turns.length) this.#animate(false);
    this.redraw();
  }

  #animate(isOn: boolean): void {
    clearInterval(this.#timer);
    if (isOn && this.#slider.valueAsNumber === this.#turns.length) this.#show(0);
    const pause = Math.max(30, Math.min(MILLISECONDS_FOR_A_MOVE, 30_000 / this.#turns.length));
    this.#timer = isOn ? setInterval((): void => this.#show(this.#slider.valueAsNumber + 1), pause) : undefined;
    this.#play.textContent = isOn ? "Pause" : "Play";
  }
}
