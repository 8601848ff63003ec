import { type FileRow, type Format, Taquin } from "../src/index.js";
import { button, count, element, explain, say, unlessDone } from "./dom.js";
import { rulesOf } from "./puzzle.js";
import type { FileRun, State, Store } from "./state.js";

const MOST_BYTES = 5_000_000;
const SECONDS_FOR_A_BOARD = 10;
const MESSAGES_SHOWN = 5;
const MILLISECONDS_BETWEEN_COUNTS = 100;
const FORMATS: Format[] = ["csv", "jsonl", "text"];

function progressOf({ file, builtForFile }: State): string {
  if (!file?.isRunning) return file?.summary ?? "";
  if (builtForFile !== undefined) return `Building tables, once: ${Math.round(100 * builtForFile)}%`;
  return `Solving ${file.name}: ${count(file.texts.csv.length, "board")} done…`;
}

/** Solves a pasted, chosen or dropped file, on a worker of its own so that the game goes on. */
export function offerFiles(store: Store): void {
  const solver = new Taquin();
  const [text, chooser] = [element("file-text", HTMLTextAreaElement), element("file", HTMLInputElement)];
  const [download, format] = [element("download", HTMLAnchorElement), element("format", HTMLSelectElement)];

  const solve = async (file: File): Promise<void> => {
    solver.close();
    const run: FileRun = { name: file.name, isRunning: true, texts: { csv: [], jsonl: [], text: [] }, messages: [], summary: "" };
    const end = (ending: Partial<FileRun>): void => {
      if (store.state.file === run) store.set({ file: { ...run, ...ending, isRunning: false }, builtForFile: undefined });
    };
    store.set({ file: run });
    if (file.size > MOST_BYTES) return end({ messages: ["This page takes files of up to 5 MB. The command takes any."] });
    // Rows can come far faster than the page can be drawn.
    const counter = setInterval((): void => store.set({}), MILLISECONDS_BETWEEN_COUNTS);
    const onRow = ({ texts, record, warnings }: FileRow): void => {
      for (const it of FORMATS) run.texts[it].push(texts[it]);
      run.messages.push(...(record.status === "invalid" ? [record.error] : []), ...warnings);
    };
    const onProgress = (share: number): void => store.set({ builtForFile: unlessDone(share) });
    const answers = await solver.solveFile(file, { ...rulesOf(store.state.form), time_limit: SECONDS_FOR_A_BOARD, onRow, onProgress }).catch(explain);
    clearInterval(counter);
    if (typeof answers === "string") {
      end({ summary: `Stopped after ${count(run.texts.csv.length, "board")}.`, messages: [answers, ...run.messages].filter(Boolean) });
    } else if (answers.boards === 0) end({ messages: [`There are no boards in ${file.name}.`] });
    else end({ summary: `${answers.summary}.`, messages: [...answers.errors, ...answers.warnings] });
  };

  const start = button("solve-file", (): unknown => (store.state.file?.isRunning ? solver.close() : solve(new File([text.value], "the text"))));
  format.addEventListener("change", (): void => store.set({ format: format.value as Format }));
  chooser.addEventListener("change", (): void => {
    for (const file of chooser.files ?? []) void solve(file);
    chooser.value = "";
  });
  addEventListener("dragover", (event): void => event.preventDefault());
  addEventListener("drop", (event): void => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    text.scrollIntoView({ block: "center" });
    void solve(file);
  });
  // The download is made when it is asked for, so it is always the rows and the format of that moment.
  download.addEventListener("click", (): void => {
    const { file, format } = store.state;
    URL.revokeObjectURL(download.href);
    download.href = URL.createObjectURL(new Blob(file?.texts[format], { type: "text/plain" }));
    download.download = `answers.${format === "text" ? "txt" : format}`;
  });

  store.watch((state): void => {
    const messages = state.file?.messages ?? [];
    const more = messages.length > MESSAGES_SHOWN ? [`and ${messages.length - MESSAGES_SHOWN} more`] : [];
    say("file-error", [...messages.slice(0, MESSAGES_SHOWN), ...more].join("\n"));
    say("file-result", progressOf(state));
    start.textContent = state.file?.isRunning ? "Cancel" : "Solve all";
    format.value = state.format;
    download.hidden = !state.file?.texts.csv.length || state.file.isRunning;
  });
}
