/** The page's element with this id, which must be of this kind. */
export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/** Shows text as text, never as markup. Text that stays is left alone, or a screen reader would say it again. */
export function say(id: string, text: string): void {
  const found = element(id, HTMLElement);
  if (found.textContent !== text) found.textContent = text;
}

export function button(id: string, action: () => unknown): HTMLButtonElement {
  const found = element(id, HTMLButtonElement);
  found.addEventListener("click", action);
  return found;
}

/** A button that starts some work and then cancels it. The second click of a double one does neither. */
export function startOrCancelButton(id: string, action: () => unknown): HTMLButtonElement {
  const found = element(id, HTMLButtonElement);
  found.addEventListener("click", ({ detail: clicks }): unknown => clicks < 2 && action());
  return found;
}

/** The library's remedies, and what they come to on this page. */
const REMEDIES: [RegExp, string][] = [
  [/allow twins if/, "tick “Twin tiles” if"],
  [/give the size/, "choose it under “Size”"],
  [/give the layout.*/, "write each board as its rows"],
  [/ in the encoding in use; give the encoding/, "; open the file, and paste its boards here"],
];

export function inPageWords(message: string): string {
  return REMEDIES.reduce((text, [remedy, words]): string => text.replace(remedy, words), message);
}

/** An error as a sentence. Cancelling is no error. */
export function explain(error: unknown): string {
  if (!(error instanceof Error) || error.name === "AbortError") return "";
  const message = inPageWords(error.message.replace(/^(board 0|goal): /, ""));
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** The share of the tables that is built, while some are not. */
export function unlessDone(share: number): number | undefined {
  return share < 1 ? share : undefined;
}
