import { element } from "./dom.js";

/** An arrow moves a tile that way, so the blank goes the other. */
const ARROWS: Record<string, string> = { ArrowUp: "D", ArrowDown: "U", ArrowLeft: "R", ArrowRight: "L" };
const PIXELS_IN_A_SWIPE = 24;

function cellOf({ target }: Event): number | undefined {
  const cell = (target as Element).closest<HTMLElement>("[data-cell]")?.dataset.cell;
  return cell === undefined ? undefined : Number(cell);
}

function letterOfSwipe(across: number, down: number): string {
  if (Math.abs(across) > Math.abs(down)) return across > 0 ? "L" : "R";
  return down > 0 ? "U" : "D";
}

/** Hears taps, swipes and arrow keys. `onPush` gets the blank's letter, and the cell where a swipe began. */
export function listen(onTap: (cell: number) => void, onPush: (letter: string, cell?: number) => void): void {
  const board = element("board", HTMLElement);
  let [touched, isHeard, tabbedTo]: [PointerEvent | undefined, boolean, EventTarget | null] = [undefined, false, null];

  addEventListener("keyup", (event): void => {
    if (event.key === "Tab") tabbedTo = event.target;
  });
  addEventListener("keydown", (event): void => {
    const [letter, target] = [ARROWS[event.key], event.target as Element];
    // A list keeps the arrows only for someone who came to it by the keyboard.
    const isTaken = target.matches("[type=text], [type=range], textarea") || (target.matches("select") && target === tabbedTo);
    isHeard = false;
    if (letter === undefined || isTaken || event.altKey || event.metaKey) return;
    event.preventDefault();
    onPush(letter);
  });
  addEventListener("pointerdown", (event): void => {
    [touched, isHeard, tabbedTo] = [board.contains(event.target as Node) ? event : undefined, false, null];
  });
  // A phone sends no click for a tap that follows a flick, so taps are heard here.
  addEventListener("pointerup", ({ x, y, button }): void => {
    if (!touched || button !== 0) return;
    const [across, down, cell] = [x - touched.x, y - touched.y, cellOf(touched)];
    [touched, isHeard] = [undefined, true];
    if (Math.hypot(across, down) >= PIXELS_IN_A_SWIPE) onPush(letterOfSwipe(across, down), cell);
    else if (cell !== undefined) onTap(cell);
  });
  // Keys and screen readers click without a pointer.
  board.addEventListener("click", (event): void => {
    const cell = cellOf(event);
    if (cell !== undefined && !isHeard) onTap(cell);
    isHeard = false;
  });
}
