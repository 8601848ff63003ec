import type { Options } from "../src/index.js";
import { element } from "./dom.js";

const size = element("size", HTMLSelectElement);
const goal = element("goal", HTMLSelectElement);
const ownGoal = element("own-goal", HTMLInputElement);
const metric = element("metric", HTMLSelectElement);
const twins = element("twins", HTMLInputElement);

/** The goal and the metric that are chosen. */
export function rules(): Options {
  ownGoal.hidden = goal.value !== "own";
  const chosen = goal.value === "own" ? ownGoal.value.trim() || undefined : goal.value;
  return { goal: chosen, metric: metric.value === "mtm" ? "mtm" : "stm", twins: twins.checked };
}

export function chosenSize(): string {
  return size.value;
}

export function showSize(rows: number, cols: number): void {
  const shape = `${rows}x${cols}`;
  if (![...size.options].some((it): boolean => it.value === shape)) size.add(new Option(`${rows} × ${cols}`, shape));
  size.value = shape;
}

export function onChange(resize: () => unknown, changeRules: () => unknown): void {
  size.addEventListener("change", resize);
  for (const control of [goal, ownGoal, metric, twins]) control.addEventListener("change", changeRules);
}

/** The part of a link that stands for a board and these settings. */
export function fragment(board: string): string {
  const link = new URLSearchParams({ board: board.replaceAll(" ", ",") });
  const { goal: chosen, metric: counted } = rules();
  if (chosen && chosen !== "blank-last") link.set("goal", String(chosen));
  if (counted === "mtm") link.set("metric", counted);
  if (twins.checked) link.set("twins", "1");
  return `#${link.toString().replaceAll("%2C", ",").replaceAll("%2F", "/")}`;
}

/** Takes the settings from the page's address, and returns its board. */
export function readLink(): string | null {
  const link = new URLSearchParams(location.hash.slice(1));
  goal.value = link.get("goal") ?? "blank-last";
  if (goal.value === "") [goal.value, ownGoal.value] = ["own", link.get("goal") ?? ""];
  metric.value = link.get("metric") === "mtm" ? "mtm" : "stm";
  twins.checked = link.has("twins");
  return link.get("board");
}
