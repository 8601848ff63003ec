import type { Description } from "../src/index.js";
import { element } from "./dom.js";
import type { Game } from "./game.js";

/** A tile of this class. Classes of several tiles have a colour each. */
function tileView(tag: "button" | "div", game: Game, label: string, kind: number | null | undefined): HTMLElement {
  const named = game.start.classes.filter((it, tile): boolean => it !== null && game.numbers[tile] !== 0);
  const classes = [...new Set(named)].sort((a, b): number => (a ?? 0) - (b ?? 0));
  const [view, place] = [document.createElement(tag), classes.indexOf(kind ?? null)];
  view.className = label === "0" ? "tile blank" : place < 0 ? "tile free" : classes.length < named.length ? "tile classed" : "tile";
  view.style.setProperty("--hue", String(20 + (360 * place) / classes.length));
  view.append(Object.assign(document.createElement("span"), { textContent: label === "0" ? "" : label }));
  return view;
}

function put(view: HTMLElement, cell: number, { cols }: Game): void {
  view.style.translate = `${(cell % cols) * 100}% ${Math.floor(cell / cols) * 100}%`;
}

function fill(frame: HTMLElement, game: Game, tiles: HTMLElement[]): void {
  frame.style.setProperty("--rows", String(game.rows));
  frame.style.setProperty("--cols", String(game.cols));
  frame.firstElementChild?.replaceChildren(...tiles);
}

/** The goal's cells. One that wants a single tile shows its number, and one that takes any tile shows a question mark. */
function goalTiles(game: Game): HTMLElement[] {
  return game.start.wanted.map((wanted, cell): HTMLElement => {
    const fitting = new Set(game.numbers.filter((_, tile): boolean => game.start.classes[tile] === wanted));
    const view = tileView("div", game, wanted === null ? "?" : fitting.size === 1 ? [...fitting].join() : "", wanted);
    view.classList.add("home");
    put(view, cell, game);
    return view;
  });
}

/** Draws a game and its goal. */
export class BoardView {
  readonly #root = element("board", HTMLElement);
  #start: Description | undefined;
  #tiles: HTMLElement[] = [];

  /** `marked` is the cell of the tile to move, or of the one that is to be swapped. */
  draw(game: Game | undefined, marked: number | undefined, isArranging: boolean): void {
    element("goal-view", HTMLElement).hidden = !game || game.rules.goal === "blank-last";
    this.#root.classList.toggle("arranging", isArranging);
    this.#root.classList.toggle("won", Boolean(game?.isWon) && !isArranging);
    if (game?.start !== this.#start) this.#build(game);
    game?.tiles.forEach((tile, cell): void => {
      const view = this.#tiles[tile];
      if (!view) return;
      put(view, cell, game);
      view.classList.toggle("home", game.isHome(tile, cell));
      view.classList.toggle("marked", cell === marked);
      view.tabIndex = isArranging ? 0 : -1;
      view.dataset.cell = String(cell);
      view.setAttribute("aria-label", `${game.numbers[tile] || "blank"}, row ${Math.floor(cell / game.cols) + 1}, column ${(cell % game.cols) + 1}`);
    });
  }

  focus(cell: number): void {
    this.#tiles.find((view): boolean => view.dataset.cell === String(cell))?.focus();
  }

  #build(game: Game | undefined): void {
    this.#start = game?.start;
    if (!game) return this.#root.firstElementChild?.replaceChildren();
    this.#tiles = game.numbers.map((number, tile): HTMLElement => tileView("button", game, String(number), game.start.classes[tile]));
    fill(this.#root, game, this.#tiles);
    fill(element("goal-board", HTMLElement), game, game.rules.goal === "blank-last" ? [] : goalTiles(game));
  }
}
