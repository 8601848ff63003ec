import { element } from "./dom.js";
import type { Game } from "./game.js";

const ARROWS: Record<string, string> = { ArrowUp: "D", ArrowDown: "U", ArrowLeft: "R", ArrowRight: "L" };

/** Draws a game, and hears what the player does to it. */
export class BoardView {
  readonly #root = element("board", HTMLElement);
  #game: Game | undefined;
  #tiles: HTMLButtonElement[] = [];

  constructor(
    private readonly onCell: (cell: number) => void,
    onTurn: (turn: string) => void,
  ) {
    // An arrow moves a tile that way, so the blank goes the other.
    addEventListener("keydown", (event): void => {
      const turn = ARROWS[event.key];
      const isTyping = (event.target as Element).matches("input, select, textarea");
      if (turn === undefined || isTyping || event.altKey || event.metaKey) return;
      event.preventDefault();
      onTurn(turn);
    });
  }

  /** `marked` is the cell of the hint, or of the tile that is to be swapped. */
  draw(game: Game, marked: number | undefined, isArranging: boolean): void {
    if (game !== this.#game) this.#build(game);
    game.tiles.forEach((tile, cell): void => {
      const view = this.#tiles[tile];
      if (!view) return;
      const [row, col] = [Math.floor(cell / game.cols), cell % game.cols];
      view.style.translate = `${col * 100}% ${row * 100}%`;
      view.classList.toggle("home", game.isHome(tile, cell));
      view.classList.toggle("marked", cell === marked);
      view.tabIndex = isArranging ? 0 : -1;
      view.ariaLabel = `${game.numbers[tile] || "blank"}, row ${row + 1}, column ${col + 1}`;
    });
    this.#root.classList.toggle("arranging", isArranging);
    this.#root.classList.toggle("won", game.isWon && !isArranging);
  }

  focus(cell: number): void {
    this.#tiles[cell]?.focus();
  }

  #build(game: Game): void {
    const named = game.start.classes.filter((it, tile): boolean => it !== null && game.numbers[tile] !== 0);
    const classes = [...new Set(named)].sort((a, b): number => (a ?? 0) - (b ?? 0));
    this.#game = game;
    this.#tiles = game.numbers.map((number, tile): HTMLButtonElement => {
      const view = document.createElement("button");
      const place = classes.indexOf(game.start.classes[tile] ?? null);
      view.className = number === 0 ? "tile blank" : place < 0 ? "tile free" : classes.length < named.length ? "tile classed" : "tile";
      view.style.setProperty("--hue", String(20 + (360 * place) / classes.length));
      view.append(Object.assign(document.createElement("span"), { textContent: number || "" }));
      view.addEventListener("click", (): void => this.onCell(game.tiles.indexOf(tile)));
      return view;
    });
    this.#root.style.setProperty("--rows", String(game.rows));
    this.#root.style.setProperty("--cols", String(game.cols));
    element("tiles", HTMLElement).replaceChildren(...this.#tiles);
  }
}
