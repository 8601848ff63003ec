import type { FileRow } from "./types.js";

/** What the worker is asked. It reads only those of the `tables` that it needs. */
export interface Question {
  name: string;
  request: string;
  file: Blob | undefined;
  tables: Map<string, Blob>;
}

/** How a call goes: the share of the tables that is built, which is null at the end; or one more row of a file. */
export type Progress = { built: number | null } | FileRow;

/** What the worker says. */
export type Reply =
  | { progress: Progress }
  | { table: Blob; name: string }
  | { answer: string }
  | { error: string; isFatal: boolean };
