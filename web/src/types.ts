/** Text in any layout that the command reads, a list of rows, or a flat list. The blank is 0, -1 or null. */
export type Board = string | readonly (readonly (number | null)[])[] | readonly (number | null)[];

/** Options, named like the flags of the `taquin` command. */
export interface Options {
  /** Such as `"3x5"`, where the board leaves it open. */
  size?: string | number;
  /** A name such as `blank-first` or `rows`, or a board, in whose text `?` leaves a cell open. */
  goal?: Board;
  metric?: "stm" | "mtm";
  cost?: "heavy" | "inverse" | "sqrt" | readonly number[];
  twins?: boolean;
  heuristic?: string;
  /** The megabytes of tables to build. The default is 30; with 250, 15-puzzles are far quicker after a long wait. */
  table_budget?: number;
  /** Seconds. With a limit, every solvable board gets a solution. */
  time_limit?: number;
  node_limit?: number;
  within?: number;
  weight?: number;
  /** Such as `astar`, `greedy` or `beam`. */
  algorithm?: string;
  width?: number;
  /** Whose direction the letters give. The default is the blank's. */
  moves?: "blank" | "tile";
  notation?: "letters" | "runs" | "tiles";
  known_solution?: string | readonly number[];
  /** Aborting it rejects the call. The tables that are built by then are kept. */
  signal?: AbortSignal;
  /** Hears the share of the tables that is built, from 0 to 1. */
  onProgress?: (share: number) => void;
}

export interface GenerateOptions extends Options {
  count?: number;
  seed?: number;
  walk?: number;
  /** The optimal length, or the inclusive ends of a range. */
  length?: number | readonly [number, number];
  /** In place of the count: this many of each length. */
  per_length?: number;
  unsolvable?: boolean;
  distinct?: boolean;
}

export type Format = "csv" | "jsonl" | "text";

export interface FileOptions extends Options {
  format?: Format;
  /** Hears each row as it is answered, so that a cancelled call loses nothing. */
  onRow?: (row: FileRow) => void;
}

export interface FileRow {
  /** What the row adds to the output, in each format. */
  texts: Record<Format, string>;
  record: Answer | { status: "invalid"; name: string | null; error: string };
  warnings: string[];
}

/** The fields that `taquin solve --format jsonl` writes. */
export interface Answer {
  name: string | null;
  /** `bounded` has a solution that is not proved best, and `limit` has none yet. */
  status: "optimal" | "unsolvable" | "bounded" | "limit";
  length: number | null;
  /** One of U, D, L and R for each move. */
  moves: string | null;
  /** The number of each tile that slides. */
  tiles: number[] | null;
  /** The solution in the notation that was asked for. */
  notation?: string;
  cost: number | null;
  lower_bound: number | null;
  generated: number;
  seconds: number;
}

export interface Advice {
  /** The letters of the next turn: one move, a run in the multi-tile metric, or none at the goal. */
  next: string;
  /** Of the best solution known. */
  cost: number;
  lower_bound: number;
  proved: boolean;
}

export interface Hint {
  /** For the board as it is now, and as it began. */
  now: Advice;
  start: Advice;
  /** What the moves so far cost. */
  spent: number;
  /** What the last move added to the best game, once that is proved. */
  lost: number | null;
}

/** A board as it was read. */
export interface Description {
  board: number[][];
  goal: number[][] | string;
  solvable: boolean;
  reason: string;
  /** By cell: its tile's class, and the class that must end there. A cell that wants null takes any tile. */
  classes: (number | null)[];
  wanted: (number | null)[];
}

export interface FileAnswers {
  /** What the command would write. */
  text: string;
  boards: number;
  summary: string;
  /** One for each entry that is no board, with its line. */
  errors: string[];
  warnings: string[];
}
