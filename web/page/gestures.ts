import { element } from "./dom.js";

/** An arrow moves a tile that way, so the blank goes the other. */
const ARROWS: Record<string, string> = { ArrowUp: "D", ArrowDown: "U", ArrowLeft: "R", ArrowRight: "L" };
const PIXELS_IN_A_SWIPE = 24;

function cellOf({ target }: Event): number | undefined {
  const cell = (target as Element).closest<HTMLElement>("[data-cell]")?.dataset.cell;
  return cell === undefined ? undefined : Number(cell);
}

/** Hears taps, swipes and arrow keys. `onPush` gets the blank's letter, and the cell where a swipe began. */
export function listen(onTap: (cell: number) => void, onPush: (letter: string, cell?: number) => void): void {
  const board = element("board", HTMLElement);
  let [touched, hasSwiped, tabbedTo]: [PointerEvent | undefined, boolean, EventTarget | null] = [undefined, false, null];

  addEventListener("keyup", (event): void => {
    if (event.key === "Tab") tabbedTo = event.target;
  });
  addEventListener("keydown", (event): void => {
    const [letter, target] = [ARROWS[event.key], event.target as Element];
    // A list keeps the arrows only for someone who came to it by the keyboard.
    const isTaken = target.matches("[type=text], [type=range], textarea") || (target.matches("select") && target === tabbedTo);
    hasSwiped = false;
    if (letter === undefined || isTaken || event.altKey || event.metaKey) return;
    event.preventDefault();
    onPush(letter);
  });
  addEventListener("pointerdown", (event): void => {
    [touched, hasSwiped, tabbedTo] = [board.contains(event.target as Node) ? event : undefined, false, null];
  });
  addEventListener("pointerup", ({ x, y }): void => {
    if (!touched) return;
    const [across, down] = [x - touched.x, y - touched.y];
    hasSwiped = Math.hypot(across, down) >= PIXELS_IN_A_SWIPE;
    if (hasSwiped) onPush(Math.abs(across) > Math.abs(down) ? (across > 0 ? "L" : "R") : down > 0 ? "U" : "D", cellOf(touched));
    touched = undefined;
  });
  board.addEventListener("click", (event): void => {
    const cell = cellOf(event);
    if (cell !== undefined && !hasSwiped) onTap(cell);
  });
}
