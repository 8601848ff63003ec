import type { Answer, Taquin } from "../src/index.js";
import { button, count, element, explain, say, startOrCancelButton, unlessDone } from "./dom.js";
import type { Game } from "./game.js";
import type { Puzzle } from "./puzzle.js";
import { Route } from "./route.js";
import { type State, type Store, gameToSolve } from "./state.js";

const SECONDS_FOR_A_PROOF = { small: 30, large: 3 };
const MILLISECONDS_FOR_A_MOVE = 240;

const slider = element("step", HTMLInputElement);
const list = element("moves", HTMLElement);

/** Only the solver's own bound can make a route optimal, since a route may come from a link. */
function headline({ steps }: Route, { lower_bound: bound, seconds }: Answer): string {
  const [moves, time] = [count(steps.length, "move"), seconds < 0.001 ? "under 1 ms" : `${seconds.toFixed(seconds < 0.1 ? 3 : 1)} s`];
  if (bound === steps.length) return `Optimal: ${moves}, proved in ${time}.`;
  return `${moves}, not proved shortest in ${time}. At least ${bound} are needed.`;
}

/** The search's words are shown only under a board that they are about. */
function resultOf({ isSearching, form, game, route, result }: State): string {
  if (isSearching) return "Searching…";
  if (form.board !== undefined) return "";
  return game && route && !route.placeOf(game) ? "You have left the solution, and › leads back to it." : result;
}

/** Searches while the state says so. A route that is there already came from a link, and is judged again. */
function search(store: Store, solver: Taquin): void {
  let running: { game: Game; request: AbortController } | undefined;

  const run = async (game: Game, linked: Route | undefined): Promise<void> => {
    const request = new AbortController();
    running = { game, request };
    const answer = await solver
      .solve(game.text, {
        ...game.rules,
        time_limit: SECONDS_FOR_A_PROOF[game.numbers.length <= 16 ? "small" : "large"],
        known_solution: linked?.letters,
        signal: request.signal,
        onProgress: (share): void => store.set({ built: unlessDone(share) }),
      })
      .catch(explain);
    if (request.signal.aborted) return store.set({ built: undefined });
    running = undefined;
    if (typeof answer === "string") return store.set({ isSearching: false, result: answer });
    if (answer.moves === null) return store.set({ isSearching: false, result: "This board cannot reach the goal." });
    const route = linked ?? new Route(game, answer.moves);
    store.set({ isSearching: false, route, result: headline(route, answer) });
  };

  store.watch(({ isSearching, game, route }): void => {
    if (running && (!isSearching || running.game.start !== game?.start)) {
      running.request.abort();
      running = undefined;
    }
    if (isSearching && game && !running) void run(route?.from ?? game, route);
  });
}

/** Solves the board as it stands, and steps through the solution. */
export function offerSolution(store: Store, solver: Taquin, puzzle: Puzzle): void {
  /** The step that the game is at, or was at when it left the route. */
  let step = 0;
  let [listed, timer]: [Route | undefined, number | undefined] = [undefined, undefined];

  const seek = (to: number, isPlaying = false): void => {
    const { route, wasHelped } = store.state;
    if (route) store.set({ game: route.gameAt(to), wasHelped: wasHelped || to > 0, isPlaying: isPlaying && to < route.steps.length });
  };
  /** Off the route, any step leads back to where the game left it. */
  const stepBy = (steps: number, isPlaying = false): void => {
    const { route, game } = store.state;
    seek(game && route?.placeOf(game) ? step + steps : step, isPlaying);
  };

  const solve = startOrCancelButton("solve", async (): Promise<void> => {
    if (store.state.isSearching) return store.set({ isSearching: false, result: "The search was cancelled." });
    if (await puzzle.settle()) store.set({ isSearching: true, isPlaying: false, route: undefined, result: "", arranging: undefined });
  });
  const back = button("back", (): void => stepBy(-1));
  const forward = button("forward", (): void => stepBy(1));
  const play = button("play", (): void => {
    if (store.state.isPlaying) store.set({ isPlaying: false });
    else seek(step === listed?.steps.length ? 0 : step, true);
  });
  slider.addEventListener("input", (): void => seek(slider.valueAsNumber));
  list.addEventListener("click", ({ target }): void => {
    if (target !== list) seek([...list.children].indexOf(target as Element));
  });

  const drawList = (route: Route | undefined, current: number | undefined): void => {
    if (route !== listed) {
      list.replaceChildren();
      for (const tile of route?.pushed ?? []) list.append(Object.assign(document.createElement("li"), { textContent: tile }));
      listed = route;
    }
    const [was, item] = [list.querySelector("[aria-current]"), list.children[current ?? -1]];
    if (item === was) return;
    was?.removeAttribute("aria-current");
    item?.setAttribute("aria-current", "step");
    if (item instanceof HTMLElement) list.scrollLeft = item.offsetLeft - list.clientWidth / 3;
  };

  store.watch((state: State): void => {
    const [game, { isSearching, isPlaying }] = [gameToSolve(state), state];
    const route = game && state.route;
    const [place, steps] = [game && route?.placeOf(game), route?.steps.length ?? 0];
    step = place?.step ?? (route === listed ? step : 0);
    solve.textContent = isSearching ? "Cancel" : "Solve";
    solve.disabled = !isSearching && Boolean(game?.isWon);
    play.textContent = isPlaying ? "Pause" : "Play";
    play.disabled = slider.disabled = steps === 0;
    [back.disabled, forward.disabled] = [!route || place?.step === 0, !route || place?.step === steps];
    [slider.max, slider.valueAsNumber] = [String(steps), step];
    say("result", resultOf(state));
    drawList(route, place?.step);

    clearTimeout(timer);
    const pause = Math.max(30, Math.min(MILLISECONDS_FOR_A_MOVE, 30_000 / steps));
    if (isPlaying) timer = setTimeout((): void => stepBy(1, true), pause);
  });
  search(store, solver);
}
