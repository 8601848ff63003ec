import type { Answer, Board, Description, FileAnswers, GenerateOptions, Hint, Options, Reply } from "./types.js";

export type { Advice, Answer, Board, Description, FileAnswers, GenerateOptions, Hint, Options } from "./types.js";

const TABLE_BUDGET = 30;

/** A solver in a worker of its own. It answers calls one at a time, and builds the tables that they need. */
export class Taquin {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #closing = new AbortController();

  /** Finds a shortest solution, or the best that the limits allow. */
  async solve(board: Board, options: Options = {}): Promise<Answer> {
    return (await this.#call<[Answer]>("solve", { boards: [board] }, options))[0];
  }

  /** The coach's advice for a game that began at `start`. Its count rises by no more than the moves that were made. */
  hint(start: Board, movesSoFar = "", options: Options = {}): Promise<Hint> {
    return this.#call("hint", { boards: [start], solution: movesSoFar }, options);
  }

  /** Solvable boards, each as its rows. A seed gives the same ones as the command. */
  generate({ count, seed, ...options }: GenerateOptions = {}): Promise<number[][][]> {
    return this.#call("generate", { number: count, seed: seed ?? Math.floor(Math.random() * 2 ** 32) }, options);
  }

  /** Reads a board, and tells whether it is solvable. */
  async describe(board: Board, options: Options = {}): Promise<Description> {
    return (await this.#call<[Description]>("read", { boards: [board] }, options))[0];
  }

  /** Solves every board in a file of any layout that the command reads. */
  async solveFile(file: File, options: Options & { format?: "csv" | "jsonl" | "text" } = {}): Promise<FileAnswers> {
    return this.#call("solve_file", { name: file.name, bytes: [...new Uint8Array(await file.arrayBuffer())] }, options);
  }

  /** Ends the worker, and rejects every call that is waiting. A later call starts another. */
  close(): void {
    this.#closing.abort();
    this.#closing = new AbortController();
    this.#stop();
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #call<T>(name: string, subject: object, { signal: own, onProgress, ...options }: Options): Promise<T> {
    const signal = AbortSignal.any(own ? [own, this.#closing.signal] : [this.#closing.signal]);
    const request = JSON.stringify({ table_budget: TABLE_BUDGET, ...options, ...subject });
    return new Promise((resolve, reject): void => {
      signal.throwIfAborted();
      const abort = (): void => reject(signal.reason);
      signal.addEventListener("abort", abort);
      const run = (): Promise<string> => this.#run([name, request], signal, onProgress);
      this.#queue = this.#queue
        .then(run)
        .then((answer): void => resolve(JSON.parse(answer) as T), reject)
        .finally((): void => signal.removeEventListener("abort", abort));
    });
  }

  #run(message: [string, string], signal: AbortSignal, onProgress: Options["onProgress"]): Promise<string> {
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
        if (typeof data === "number") onProgress?.(data);
        else if ("answer" in data) resolve(data.answer);
        else (data.isFatal ? fail : reject)(new Error(data.error));
      };
      worker.postMessage(message);
    }).finally((): void => listening.abort());
  }
}
