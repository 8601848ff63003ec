import { Taquin } from "../src/index.js";
import { button, element, explain, say, showProgress } from "./dom.js";
import { rules } from "./settings.js";

const MOST_BYTES = 5_000_000;
const SECONDS_FOR_A_BOARD = 10;
const ERRORS_SHOWN = 5;

/** Solves a pasted, chosen or dropped file, on a worker of its own so that the game goes on. */
export function offerFiles(): void {
  const solver = new Taquin();
  const [text, chooser] = [element("file-text", HTMLTextAreaElement), element("file", HTMLInputElement)];
  const download = element("download", HTMLAnchorElement);
  let search: AbortController | undefined;

  const solve = async (file: File | undefined): Promise<void> => {
    search?.abort();
    search = undefined;
    showProgress(1);
    download.hidden = true;
    start.textContent = "Solve all";
    say("file-result", "");
    say("file-error", file && file.size > MOST_BYTES ? "This page takes files of up to 5 MB. The command takes any." : "");
    if (!file || file.size > MOST_BYTES) return;

    const { signal } = (search = new AbortController());
    start.textContent = "Cancel";
    say("file-result", `Solving ${file.name}…`);
    const format = element("format", HTMLSelectElement).value as "csv" | "jsonl" | "text";
    const options = { ...rules(), format, time_limit: SECONDS_FOR_A_BOARD, signal, onProgress: showProgress };
    const answers = await solver.solveFile(file, options).catch(explain);
    if (signal.aborted) return;
    search = undefined;
    await solve(undefined);
    if (typeof answers === "string" || answers.boards === 0) {
      return say("file-error", typeof answers === "string" ? answers : `There are no boards in ${file.name}.`);
    }
    const more = answers.errors.length - ERRORS_SHOWN;
    say("file-error", [...answers.errors.slice(0, ERRORS_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])].join("\n"));
    say("file-result", `${answers.summary}.`);
    URL.revokeObjectURL(download.href);
    download.href = URL.createObjectURL(new Blob([answers.text], { type: "text/plain" }));
    download.download = `answers.${format === "text" ? "txt" : format}`;
    download.hidden = false;
  };

  const start = button("solve-file", (): unknown => solve(search ? undefined : new File([text.value], "the text")));
  chooser.addEventListener("change", (): void => {
    void solve(chooser.files?.[0]);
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
}
