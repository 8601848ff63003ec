import { type Form, type State, type Store, USUAL_FORM } from "./state.js";

const MILLISECONDS_BEFORE_A_RETRY = 2000;

/** What an address asks for. None of it is trusted until the solver has read it. */
export interface Link {
  form: Form;
  turns: string[];
  wasHelped: boolean;
  isCoached: boolean;
  wantsHint: boolean;
  /** The turns before the solution on show, and its letters. */
  route?: { turns: string[]; letters: string };
}

/** A turn of several tiles is a letter and their count. */
function written(turns: readonly string[]): string {
  return turns.map((turn): string => (turn.length > 1 ? `${turn.charAt(0)}${turn.length}` : turn)).join("");
}

function turnsIn(text: string | null): string[] {
  return (text?.match(/[UDLR]\d{0,2}/g) ?? []).map((turn): string => turn.charAt(0).repeat(Number(turn.slice(1)) || 1));
}

/** The part of an address that stands for the game and its solution. */
export function fragment({ game, route, wasHelped, isCoached, wantsHint }: State): string | undefined {
  if (!game) return undefined;
  const fields = {
    board: game.startText.replaceAll(" ", ","),
    goal: game.rules.goal !== USUAL_FORM.goal && game.rules.goal,
    metric: game.rules.metric !== USUAL_FORM.metric && game.rules.metric,
    twins: game.rules.twins && "1",
    moves: written(game.turns),
    helped: wasHelped && "1",
    coach: !isCoached && "off",
    hints: wantsHint && "on",
    solution: route?.letters,
    after: written(route?.from.turns ?? []),
  };
  const link = new URLSearchParams(Object.entries(fields).filter((field): field is [string, string] => Boolean(field[1])));
  return `#${link.toString().replaceAll("%2C", ",").replaceAll("%2F", "/")}`;
}

export function readLink(namedGoals: string[]): Link {
  const link = new URLSearchParams(location.hash.slice(1));
  const [goal, letters] = [link.get("goal") ?? USUAL_FORM.goal, turnsIn(link.get("solution")).join("")];
  const form: Form = {
    ...USUAL_FORM,
    ...(namedGoals.includes(goal) ? { goal } : { goal: "own", ownGoal: goal }),
    board: link.get("board") || undefined,
    metric: link.get("metric") === "mtm" ? "mtm" : "stm",
    twins: link.has("twins"),
  };
  const route = letters ? { turns: turnsIn(link.get("after")), letters } : undefined;
  const [wasHelped, isCoached, wantsHint] = [link.has("helped"), !link.has("coach"), link.has("hints")];
  return { form, turns: turnsIn(link.get("moves")), wasHelped, isCoached, wantsHint, route };
}

/** Each new game gets an entry in the history, so that Back returns to the one before it. */
export function keepAddress(store: Store): void {
  let [puzzleInAddress, retry]: [string | undefined, number | undefined] = [undefined, undefined];
  const write = (): void => {
    const { game, isPlaying } = store.state;
    const [address, puzzle] = [fragment(store.state), game && `${game.startText} to ${game.rules.goal}`];
    clearTimeout(retry);
    // Browsers limit how often an address may change, so it waits for a solution to stop playing.
    if (isPlaying) return;
    if (address && address !== location.hash) {
      const isNewGame = puzzleInAddress !== undefined && puzzle !== puzzleInAddress;
      try {
        history[isNewGame ? "pushState" : "replaceState"](null, "", address);
      } catch {
        // Past that limit Safari throws, and Chromium does nothing.
      }
    }
    if (!address || address === location.hash) puzzleInAddress = puzzle;
    else retry = setTimeout(write, MILLISECONDS_BEFORE_A_RETRY);
  };
  store.watch(write);
}
