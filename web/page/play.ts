import { BoardView } from "./board.js";
import { coachSays, turnToMark } from "./coach.js";
import { button, count, element, say } from "./dom.js";
import { listen } from "./gestures.js";
import type { Puzzle } from "./puzzle.js";
import { type Store, gameToSolve } from "./state.js";

/** The board, and the buttons that play on it. */
export function offerGame(store: Store, puzzle: Puzzle): void {
  const [view, coached] = [new BoardView(), element("coached", HTMLInputElement)];

  /** Moves wait while a typed board is unread or refused, since the field would have to show them in its place. */
  const setTurns = (turns: (before: readonly string[]) => string[]): void => {
    const { game, form, fault } = store.state;
    if (!game || fault || form.board !== undefined) return;
    store.set({ game: game.withTurns(turns(game.turns)), isPlaying: false, form: { ...form, size: game.size } });
  };

  const play = (turn: string): void => {
    const { game, arranging } = store.state;
    if (turn && game?.allows(turn) && !game.isWon && !arranging) setTurns((turns): string[] => [...turns, turn]);
  };

  const tap = async (cell: number): Promise<void> => {
    const { game, arranging } = store.state;
    if (!game || !arranging) return play(game?.turnTo(cell) ?? "");
    const [first, tiles] = [arranging.picked, [...game.tiles]];
    store.set({ arranging: { picked: first === undefined ? cell : undefined } });
    if (first === undefined || first === cell) return;
    [tiles[first], tiles[cell]] = [tiles[cell] ?? 0, tiles[first] ?? 0];
    await puzzle.change({ board: game.textOf(tiles) });
    view.focus(cell);
  };

  /** A swipe towards the blank takes along every tile on the way. Any other moves the one tile that can go that way. */
  listen(tap, (letter, cell): void => {
    const turn = cell === undefined ? "" : (store.state.game?.turnTo(cell) ?? "");
    play(turn.startsWith(letter) ? turn : letter);
  });

  const undo = button("undo", (): void => setTurns((turns): string[] => turns.slice(0, -1)));
  const restart = button("restart", (): void => setTurns((): string[] => []));
  const hint = button("hint", async (): Promise<void> => {
    if (await puzzle.settle()) store.set({ wantsHint: !store.state.wantsHint });
  });
  const arrange = button("arrange", async (): Promise<void> => {
    if (store.state.arranging) return store.set({ arranging: undefined });
    if (!(await puzzle.settle())) return;
    store.set({ arranging: {}, isPlaying: false });
    view.focus(0);
  });
  button("shuffle", (): unknown => puzzle.shuffle());
  coached.addEventListener("change", (): void => store.set({ isCoached: coached.checked }));

  store.watch((state): void => {
    const [{ game, arranging }, turn] = [state, turnToMark(state)];
    view.draw(game, arranging ? arranging.picked : turn ? game?.beside(game.blank, turn) : undefined, Boolean(arranging));
    say("coach", coachSays(state));
    say("counter", count(game?.movesIn(game.path).length ?? 0, "move"));
    undo.disabled = restart.disabled = !game?.turns.length;
    hint.disabled = state.form.board === undefined && (gameToSolve(state)?.isWon ?? true);
    hint.setAttribute("aria-pressed", String(state.wantsHint));
    arrange.setAttribute("aria-pressed", String(Boolean(arranging)));
    coached.checked = state.isCoached;
  });
}
