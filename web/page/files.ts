import { type FileRow, type Format, type Options, Taquin } from "../src/index.js";
import { count, element, explain, inPageWords, say, startOrCancelButton, unlessDone } from "./dom.js";
import { rulesOf } from "./puzzle.js";
import { type FileRun, type Form, type State, type Store, USUAL_FORM } from "./state.js";

const MOST_BYTES = 5_000_000;
const SECONDS_FOR_A_BOARD = 10;
const MESSAGES_SHOWN = 5;
const RESULTS_SHOWN = 200;
const MILLISECONDS_BETWEEN_COUNTS = 100;
const FORMATS: Format[] = ["csv", "jsonl", "text"];

/**
 * Only a size that is no square can tell more than a board's count of values does. The usual goal is left unsaid, so
 * that a file in which no board can reach it gets advice on goals.
 */
function optionsOf(form: Form): Options {
  const [rules, [rows, cols = rows]] = [rulesOf(form), form.size.split(/\D+/)];
  const [goal, size] = [rules.goal === USUAL_FORM.goal ? undefined : rules.goal, rows === cols ? undefined : form.size];
  return { ...rules, goal, size, time_limit: SECONDS_FOR_A_BOARD };
}

function resultOf(record: FileRow["record"]): string {
  if (record.status === "invalid" || record.cost === null) return record.status;
  return `${count(record.cost, "move")}, ${record.status === "optimal" ? "optimal" : "not proved shortest"}`;
}

function firstLines(lines: string[], most: number): string {
  return [...lines.slice(0, most), ...(lines.length > most ? [`and ${lines.length - most} more`] : [])].join("\n");
}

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
  /** The file that was chosen or dropped, until something is typed. */
  let chosen: File | undefined;

  const solve = async (file: File): Promise<void> => {
    solver.close();
    const options = optionsOf(store.state.form);
    const subject = `${file.name}, for the goal ${options.goal ?? USUAL_FORM.goal}${options.size ? ` on ${options.size}` : ""}`;
    const run: FileRun = { name: file.name, isRunning: true, texts: { csv: [], jsonl: [], text: [] }, results: [], messages: [], summary: "" };
    const end = (ending: Partial<FileRun>): void => {
      if (store.state.file === run) store.set({ file: { ...run, ...ending, isRunning: false }, builtForFile: undefined });
    };
    store.set({ file: run });
    if (file.size > MOST_BYTES) return end({ messages: ["This page takes files of up to 5 MB. The command takes any."] });
    // Rows can come far faster than the page can be drawn.
    const counter = setInterval((): void => store.set({}), MILLISECONDS_BETWEEN_COUNTS);
    const onRow = ({ texts, record, warnings }: FileRow): void => {
      for (const it of FORMATS) run.texts[it].push(texts[it]);
      run.results.push(`${record.name ?? `Board ${run.results.length + 1}`}: ${resultOf(record)}`);
      run.messages.push(...(record.status === "invalid" ? [record.error] : []), ...warnings);
    };
    const onProgress = (share: number): void => store.set({ builtForFile: unlessDone(share) });
    const answers = await solver.solveFile(file, { ...options, onRow, onProgress }).catch(explain);
    clearInterval(counter);
    if (typeof answers === "string") {
      end({ summary: `Stopped after ${count(run.texts.csv.length, "board")}.`, messages: [answers, ...run.messages].filter(Boolean) });
    } else if (answers.boards === 0) end({ messages: [`There are no boards in ${file.name}.`] });
    else end({ summary: `Read ${subject}. ${answers.summary}.`, messages: [...answers.errors, ...answers.warnings] });
  };

  const start = startOrCancelButton("solve-file", (): unknown =>
    store.state.file?.isRunning ? solver.close() : solve(chosen ?? new File([text.value], "the text")),
  );
  const choose = (file: File): void => {
    chosen = file;
    void solve(file);
  };
  text.addEventListener("input", (): void => {
    chosen = undefined;
  });
  format.addEventListener("change", (): void => store.set({ format: format.value as Format }));
  chooser.addEventListener("change", (): void => {
    for (const file of chooser.files ?? []) choose(file);
    chooser.value = "";
  });
  addEventListener("dragover", (event): void => event.preventDefault());
  addEventListener("drop", (event): void => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    text.scrollIntoView({ block: "center" });
    choose(file);
  });
  // The download is made when it is asked for, so it is always the rows and the format of that moment.
  download.addEventListener("click", (): void => {
    const { file, format } = store.state;
    URL.revokeObjectURL(download.href);
    download.href = URL.createObjectURL(new Blob(file?.texts[format], { type: "text/plain" }));
    download.download = `answers.${format === "text" ? "txt" : format}`;
  });

  store.watch((state): void => {
    say("file-error", firstLines(state.file?.messages ?? [], MESSAGES_SHOWN).replace(/.+/g, inPageWords));
    say("file-rows", firstLines(state.file?.results ?? [], RESULTS_SHOWN));
    say("file-result", progressOf(state));
    start.textContent = state.file?.isRunning ? "Cancel" : "Solve all";
    format.value = state.format;
    download.hidden = !state.file?.texts.csv.length || state.file.isRunning;
  });
}
