import { fragment, readLink } from "./address.js";
import { button, element, say } from "./dom.js";
import type { Puzzle } from "./puzzle.js";
import type { State, Store } from "./state.js";

const size = element("size", HTMLSelectElement);
const ownSize = element("own-size", HTMLInputElement);
const goal = element("goal", HTMLSelectElement);
const ownGoal = element("own-goal", HTMLInputElement);
const metric = element("metric", HTMLSelectElement);
const twins = element("twins", HTMLInputElement);
const board = element("board-text", HTMLInputElement);

const choices = (select: HTMLSelectElement): string[] => [...select.options].map((it): string => it.value).filter((it): boolean => it !== "own");

/** Setting a field to the text that it has would move its caret. */
function fill(field: HTMLInputElement, text: string): void {
  if (field.value !== text) field.value = text;
}

function draw({ form, fault, game, arranging, linkNote }: State): void {
  ownSize.hidden = !form.hasOwnSize && choices(size).includes(form.size);
  size.value = ownSize.hidden ? form.size : "own";
  ownGoal.hidden = form.goal !== "own";
  [goal.value, metric.value, twins.checked] = [form.goal, form.metric, form.twins];
  fill(ownSize, form.size);
  fill(ownGoal, form.ownGoal);
  // A field of one line would run the rows of a pasted grid together.
  fill(board, form.board?.replace(/\r?\n/g, "/") ?? game?.text ?? "");
  const fields = { board, goal: ownGoal.hidden ? goal : ownGoal, size: ownSize.hidden ? size : ownSize };
  for (const field of [goal, ownGoal, size, ownSize]) field.removeAttribute("aria-invalid");
  for (const [name, field] of Object.entries(fields)) {
    field.setAttribute("aria-invalid", String(fault?.field === name));
    say(`${name}-error`, fault?.field === name ? fault.message : "");
  }
  element("offer", HTMLElement).hidden = Boolean(!game || game.start.solvable || fault || arranging);
  element("link", HTMLButtonElement).disabled = !game;
  say("link-note", linkNote);
}

/** The controls that choose the puzzle, and the address, which does so too. */
export function offerSettings(store: Store, puzzle: Puzzle): void {
  const on = (control: HTMLElement, event: string, action: () => unknown): void => control.addEventListener(event, action);
  const type = (change: Partial<State["form"]>): void => store.set({ form: { ...store.state.form, ...change }, isPlaying: false });
  on(size, "change", (): unknown => (size.value === "own" ? type({ hasOwnSize: true }) : puzzle.resize(size.value, false)));
  on(ownSize, "input", (): void => type({ size: ownSize.value, hasOwnSize: true }));
  on(ownSize, "change", (): unknown => puzzle.resize(ownSize.value.trim(), true));
  on(goal, "change", (): unknown => puzzle.change({ goal: goal.value }));
  on(ownGoal, "input", (): void => type({ ownGoal: ownGoal.value }));
  on(ownGoal, "change", (): unknown => puzzle.change({}));
  on(metric, "change", (): unknown => puzzle.change({ metric: metric.value === "mtm" ? "mtm" : "stm" }));
  on(twins, "change", (): unknown => puzzle.change({ twins: twins.checked }));
  on(board, "input", (): void => type({ board: board.value }));
  on(board, "blur", (): unknown => store.state.game && board.value.trim() === "" && puzzle.change({ board: undefined }));
  element("board-form", HTMLFormElement).addEventListener("submit", async (event): Promise<void> => {
    event.preventDefault();
    if (await puzzle.settle()) element("board", HTMLElement).focus();
  });
  board.addEventListener("paste", (event): void => {
    // A tab or a comma at either end stands for an empty cell, so only the line breaks go.
    const text = event.clipboardData?.getData("text").replace(/^[\r\n]+|[\r\n]+$/g, "") ?? "";
    if (!text.includes("\n")) return;
    event.preventDefault();
    void puzzle.change({ board: text });
  });
  button("reshuffle", (): unknown => puzzle.shuffle());
  button("link", async (): Promise<void> => {
    if (!(await puzzle.settle())) return store.set({ linkNote: "There is no link until the puzzle above is mended." });
    const link = new URL(fragment(store.state) ?? "", location.href).href;
    const copied = await navigator.clipboard?.writeText(link).then((): boolean => true, (): boolean => false);
    store.set({ linkNote: copied ? "The link to this game is copied." : link });
  });
  const follow = (): unknown => puzzle.follow(readLink(choices(goal)));
  addEventListener("hashchange", follow);
  store.watch(draw);
  follow();
}
