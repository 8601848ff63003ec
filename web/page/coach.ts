import type { Hint, Taquin } from "../src/index.js";
import { count, explain, unlessDone } from "./dom.js";
import type { Game } from "./game.js";
import { slideInWords } from "./route.js";
import { type State, type Store, gameToSolve } from "./state.js";

/** The game, if the coach should speak of it. On the way along a solution, the solution speaks. */
function gameToCoach(state: State): Game | undefined {
  const game = gameToSolve(state);
  return game && (game.isWon || ((state.isCoached || state.wantsHint) && !state.route?.placeOf(game))) ? game : undefined;
}

/** Asks for advice on one game at a time, and skips those that the player has left by then. */
export function coach(store: Store, solver: Taquin): void {
  let asked: { tables: string; request: AbortController } | undefined;
  const tablesOf = ({ size, rules }: Game): string => JSON.stringify([size, rules]);

  const ask = async (game: Game): Promise<void> => {
    const request = new AbortController();
    asked = { tables: tablesOf(game), request };
    const onProgress = (share: number): void => store.set({ built: unlessDone(share) });
    const hint = await solver.hint(game.start.board, game.turns, { ...game.rules, signal: request.signal, onProgress }).catch(explain);
    asked = undefined;
    store.set({ built: undefined, ...(!request.signal.aborted && { advice: { game, hint } }) });
  };

  store.watch((state): void => {
    const [game, current] = [gameToCoach(state), state.game];
    // Tables that are half built are worth finishing while this puzzle may still need them.
    const isUseful = current && tablesOf(current) === asked?.tables && (state.isCoached || game || state.isSearching);
    if (asked && !isUseful) asked.request.abort();
    if (game && !asked && state.advice?.game !== game) void ask(game);
  });
}

/** The letters of the turn to mark. A solution on show comes before the coach. */
export function turnToMark(state: State): string | undefined {
  const [game, { route, advice, wantsHint }] = [gameToSolve(state), state];
  const hint = wantsHint && advice?.game === game && typeof advice?.hint === "object" ? advice.hint.now.next : undefined;
  return game && (route?.placeOf(game)?.turn ?? hint);
}

function remark(game: Game, { now, start, spent, lost }: Hint, wasHelped: boolean): string {
  if (!game.isWon) {
    const verdict = lost === null ? "" : lost === 0 ? "Good move. " : `That cost ${count(lost, "extra move")}. `;
    return verdict + (now.cost === 0 ? "Finish the slide." : `${now.proved ? "" : "At most "}${count(now.cost, "move")} to go.`);
  }
  if (game.path === "") return "This board is solved.";
  const [solved, wasted] = [`Solved in ${count(spent, "move")}`, spent - start.cost];
  if (spent <= start.lower_bound) return wasHelped ? `${solved}, which is optimal.` : `${solved}: a perfect game!`;
  if (wasted <= 0) return `${solved}. No shorter way is known.`;
  return `${solved}. It can be done in ${start.cost}. You wasted ${start.proved ? "" : "at least "}${count(wasted, "move")}.`;
}

/** The line under the board. */
export function coachSays(state: State): string {
  const { game, fault, arranging, route, advice, built } = state;
  if (fault) return fault.field === "solver" ? `${fault.message} Reload the page to try again.` : `Mend the ${fault.field} to go on, or shuffle.`;
  if (!game) return "Loading the solver…";
  if (arranging) return `Pick two tiles to swap. It is ${game.start.solvable ? "solvable" : "unsolvable"} now.`;
  if (state.form.board !== undefined) return "Load the board that you typed, or empty its field.";
  if (!game.start.solvable) return "This board cannot reach the goal. Shuffle, or swap two tiles.";
  const place = route?.placeOf(game);
  if (route && place?.turn) return route.instruction(place);
  if (built !== undefined) return `Building tables, once: ${Math.round(100 * built)}%`;
  if (!gameToCoach(state)) return "";
  if (advice?.game !== game) return "The coach is thinking…";
  if (typeof advice.hint === "string") return advice.hint;
  const [said, turn] = [remark(game, advice.hint, state.wasHelped), turnToMark(state)];
  return turn ? `${said} Now ${slideInWords(game.numberPushedBy(turn), turn)}.` : said;
}
