import type { Question, Reply } from "./messages.js";
import { Shelf } from "./shelf.js";
import type { Answer, Board, Description, FileAnswers, FileOptions, GenerateOptions, Hint, Options } from "./types.js";

export type * from "./types.js";

const TABLE_BUDGET = 30;

type Listeners = Pick<FileOptions, "onProgress" | "onRow">;

/** A solver in a worker of its own. It answers calls one at a time, and builds the tables that they need. */
export class Taquin {
  readonly #shelf: Shelf;
  /** One for each call that has not ended. */
  readonly #calls = new Set<AbortController>();
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** Tables stay in the browser's storage, unless `storesTables` is false. */
  constructor({ storesTables = true }: { storesTables?: boolean } = {}) {
    this.#shelf = new Shelf(storesTables);
  }

  /** Finds a shortest solution, or the best that the limits allow. */
  async solve(board: Board, options: Options = {}): Promise<Answer> {
    return (await this.#call<[Answer]>("solve", { boards: [board] }, options))[0];
  }

  /**
   * The coach's advice for a game that began at `start`. Its count rises by no more than the moves that were made.
   * Given a list of turns, it judges the whole of the last one.
   */
  hint(start: Board, movesSoFar: string | readonly string[] = "", options: Options = {}): Promise<Hint> {
    const turns = typeof movesSoFar === "string" ? { solution: movesSoFar } : { solution: movesSoFar.join(""), last_turn: movesSoFar.at(-1)?.length };
    return this.#call("hint", { boards: [start], ...turns }, options);
  }

  /** Solvable boards, each as its rows. A seed gives the same ones as the command. */
  generate({ count, seed, ...options }: GenerateOptions = {}): Promise<number[][][]> {
    return this.#call("generate", { number: count, seed: seed ?? Math.floor(Math.random() * 2 ** 32) }, options);
  }

  /** Reads a board, and tells whether it is solvable. */
  async describe(board: Board, { size, goal, metric, cost, twins, signal }: Options = {}): Promise<Description> {
    const puzzle = { size, goal, metric, cost, twins, signal, table_budget: undefined };
    return (await this.#call<[Description]>("read", { boards: [board] }, puzzle))[0];
  }

  /** Solves every board in a file of any layout that the command reads. */
  solveFile(file: File, options: FileOptions = {}): Promise<FileAnswers> {
    const subject = { name: file.name, progress_formats: options.onRow && ["csv", "jsonl", "text"] };
    return this.#call("solve_file", subject, options, file);
  }

  /** Ends the worker, and rejects every call that is waiting. A later call starts another. */
  close(): void {
    for (const call of this.#calls) call.abort();
    this.#stop();
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #call<T>(name: string, subject: object, { signal, onProgress, onRow, ...options }: FileOptions, file?: Blob): Promise<T> {
    const request = JSON.stringify({ table_budget: TABLE_BUDGET, ...options, ...subject });
    const call = new AbortController();
    const run = async (): Promise<string> => {
      const tables = name === "read" ? new Map<string, Blob>() : await this.#shelf.list();
      return this.#run({ name, request, file, tables }, call.signal, { onProgress, onRow });
    };
    const abort = (): void => call.abort(signal?.reason);
    return new Promise<T>((resolve, reject): void => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", abort);
      call.signal.addEventListener("abort", (): void => reject(call.signal.reason));
      this.#calls.add(call);
      this.#queue = this.#queue.then(run).then((answer): void => resolve(JSON.parse(answer) as T), reject);
    }).finally((): void => {
      signal?.removeEventListener("abort", abort);
      this.#calls.delete(call);
    });
  }

  #run(question: Question, signal: AbortSignal, { onProgress, onRow }: Listeners): Promise<string> {
    signal.throwIfAborted();
    const worker = (this.#worker ??= new Worker(new URL("./worker.js", import.meta.url), { type: "module" }));
    const listening = new AbortController();
    return new Promise<string>((resolve, reject): void => {
      // A worker that is searching hears no message, so the only way to stop it is to end it.
      const fail = (error: unknown): void => {
        this.#stop();
        reject(error);
      };
      signal.addEventListener("abort", (): void => fail(signal.reason), { signal: listening.signal });
      worker.onerror = (): void => fail(new Error("the solver could not be loaded"));
      worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
        if ("answer" in data) resolve(data.answer);
        else if ("error" in data) (data.isFatal ? fail : reject)(new Error(data.error));
        else if ("table" in data) this.#shelf.keep(data.name, data.table);
        else if ("texts" in data.progress) onRow?.(data.progress);
        else if ("built" in data.progress) onProgress?.(data.progress.built === null ? 1 : Math.min(data.progress.built, 0.99));
      };
      worker.postMessage(question);
    }).finally((): void => listening.abort());
  }
}
