import { type Board, type Description, Taquin } from "../src/index.js";
import { BoardView } from "./board.js";
import { Coach, remark } from "./coach.js";
import { button, count, element, explain, say } from "./dom.js";
import { offerFiles } from "./files.js";
import { Game } from "./game.js";
import { chosenSize, fragment, onChange, readLink, rules, showSize } from "./settings.js";
import { SolutionView } from "./solution.js";

/** Reading and shuffling have a worker of their own, so that they never wait for a search. */
const [reader, thinker] = [new Taquin(), new Taquin()];
const boardText = element("board-text", HTMLInputElement);
const isCoached = element("coached", HTMLInputElement);

let game: Game | undefined;
let wantsHint = false;
let isArranging = false;
/** While arranging: the first of the two cells to swap. */
let picked: number | undefined;

const coach = new Coach(thinker, draw);
const solution = new SolutionView(thinker, (): Game | undefined => game, draw);
const view = new BoardView(press, play);

function draw(): void {
  if (!game) return;
  const needsAdvice = game.start.solvable && !isArranging && (isCoached.checked || wantsHint || game.isWon);
  const advice = needsAdvice ? coach.advice(game) : "";
  const hinted = wantsHint && typeof advice !== "string" && advice.now.next ? game.beside(game.blank, advice.now.next) : undefined;
  view.draw(game, isArranging ? picked : hinted, isArranging);

  const unsolvable = game.start.solvable ? "" : "This board cannot reach the goal. Swap any two tiles, and it can.";
  const instruction = isArranging ? `Pick two tiles to swap. ${game.start.solvable ? "It is solvable now." : "It is unsolvable now."}` : unsolvable;
  say("coach", instruction || (typeof advice === "string" ? advice : remark(game, advice)));
  say("counter", count(rules().metric === "mtm" ? (game.path.match(/(.)\1*/g)?.length ?? 0) : game.path.length, "move"));
  undo.disabled = restart.disabled = game.turns.length === 0;
  hint.disabled = game.isWon || !game.start.solvable || isArranging;
  hint.ariaPressed = String(wantsHint);
  arrange.ariaPressed = String(isArranging);
}

/** Lets the player change the game, which ends any solution that is being shown. */
function act(change: (game: Game) => unknown): void {
  if (!game || change(game) === false) return;
  solution.clear();
  draw();
}

function play(turn: string): void {
  if (!isArranging) act((game): boolean => game.play(turn));
}

function press(cell: number): void {
  if (!game) return;
  if (!isArranging) return play(game.turnTo(cell));
  const [first, tiles] = [picked, game.tiles];
  picked = first === undefined ? cell : undefined;
  if (first === undefined) return draw();
  [tiles[first], tiles[cell]] = [tiles[cell] ?? 0, tiles[first] ?? 0];
  void load(game.textOf(tiles)).then((): void => view.focus(cell));
}

/** A flat list that makes no square has the size that is chosen. */
async function describe(board: Board): Promise<Description> {
  try {
    return await reader.describe(board, rules());
  } catch (error) {
    return reader.describe(board, { ...rules(), size: chosenSize() }).catch((): never => {
      throw error;
    });
  }
}

/** Starts a game from a board, or says beside the input why it is none. */
async function load(board: Board): Promise<void> {
  const start = await describe(board).catch(explain);
  say("board-error", typeof start === "string" ? start : "");
  boardText.ariaInvalid = String(typeof start === "string");
  if (typeof start === "string") return;
  game = new Game(start);
  boardText.value = game.text;
  showSize(game.rows, game.cols);
  history.replaceState(null, "", fragment(game.text));
  act((): void => undefined);
}

async function shuffle(): Promise<void> {
  const boards = await reader.generate({ ...rules(), size: chosenSize() }).catch(explain);
  if (typeof boards === "string") say("board-error", boards);
  else await load(boards[0] ?? []);
}

async function followLink(): Promise<void> {
  const board = readLink();
  if (board === null || !game) await shuffle();
  if (board === null) return;
  boardText.value = board;
  await load(board);
}

const undo = button("undo", (): void => act((game): unknown => game.turns.pop()));
const restart = button("restart", (): void => act((game): unknown => (game.turns = [])));
const hint = button("hint", (): void => {
  wantsHint = !wantsHint;
  draw();
});
const arrange = button("arrange", (): void => {
  [isArranging, picked] = [!isArranging, undefined];
  void load(game?.text ?? "").then((): void => view.focus(isArranging ? 0 : -1));
});
button("shuffle", shuffle);
button("link", async (): Promise<void> => {
  const link = new URL(fragment(game?.text ?? ""), location.href).href;
  const copied = await navigator.clipboard?.writeText(link).then((): boolean => true, (): boolean => false);
  say("link-note", copied ? "The link to this board is copied." : link);
});
element("board-form", HTMLFormElement).addEventListener("submit", (event): void => {
  event.preventDefault();
  void load(boardText.value);
});
// A field of one line would run the rows of a pasted grid together.
boardText.addEventListener("paste", (event): void => {
  const text = event.clipboardData?.getData("text").trim() ?? "";
  if (!text.includes("\n")) return;
  event.preventDefault();
  boardText.value = text.replace(/\s*\n\s*/g, "/");
  void load(text);
});
isCoached.addEventListener("change", draw);
addEventListener("hashchange", followLink);
onChange(shuffle, (): unknown => load(game?.text ?? boardText.value));
offerFiles();
void followLink();
