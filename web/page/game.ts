import type { Description } from "../src/index.js";

/** A start, and the blank's moves since. A tile is known by the cell in which it started. */
export class Game {
  readonly rows: number;
  readonly cols: number;
  readonly numbers: number[];
  /** The letters of each turn. A click that slides several tiles is one. */
  turns: string[] = [];
  wasHelped = false;

  constructor(readonly start: Description) {
    this.numbers = start.board.flat();
    this.rows = start.board.length;
    this.cols = this.numbers.length / this.rows;
  }

  get path(): string {
    return this.turns.join("");
  }

  /** The tile in each cell. */
  get tiles(): number[] {
    const tiles = [...this.numbers.keys()];
    const blankTile = this.numbers.indexOf(0);
    let blank = blankTile;
    for (const letter of this.path) {
      const next = this.beside(blank, letter) ?? blank;
      [tiles[blank], tiles[next], blank] = [tiles[next] ?? 0, blankTile, next];
    }
    return tiles;
  }

  get blank(): number {
    return this.tiles.indexOf(this.numbers.indexOf(0));
  }

  /** The rows as they are now, as text. */
  get text(): string {
    return this.textOf(this.tiles);
  }

  get isWon(): boolean {
    return this.tiles.every((tile, cell): boolean => this.start.wanted[cell] === null || this.isHome(tile, cell));
  }

  textOf(tiles: number[]): string {
    const word = (tile: number, cell: number): string => `${cell % this.cols ? " " : "/"}${this.numbers[tile]}`;
    return tiles.map(word).join("").slice(1);
  }

  isHome(tile: number, cell: number): boolean {
    return this.start.wanted[cell] !== null && this.start.wanted[cell] === this.start.classes[tile];
  }

  /** The cell that these letters lead to, unless they leave the board. */
  beside(cell: number, letters: string): number | undefined {
    const steps = (letter: string): number => letters.split(letter).length - 1;
    const row = Math.floor(cell / this.cols) + steps("D") - steps("U");
    const col = (cell % this.cols) + steps("R") - steps("L");
    return row >= 0 && row < this.rows && col >= 0 && col < this.cols ? row * this.cols + col : undefined;
  }

  /** The turn that takes the blank straight to a cell, or nothing if they share no line. */
  turnTo(cell: number): string {
    const blank = this.blank;
    const runs = [..."UDLR"].flatMap((letter): string[] => Array.from({ length: 15 }, (_, at): string => letter.repeat(at + 1)));
    return runs.find((run): boolean => this.beside(blank, run) === cell) ?? "";
  }

  /** Returns whether the turn was legal. */
  play(turn: string): boolean {
    const isLegal = turn !== "" && !this.isWon && this.beside(this.blank, turn) !== undefined;
    if (isLegal) this.turns.push(turn);
    return isLegal;
  }
}
