import { Taquin } from "../src/index.js";
import { keepAddress } from "./address.js";
import { coach } from "./coach.js";
import { offerFiles } from "./files.js";
import { offerGame } from "./play.js";
import { Puzzle } from "./puzzle.js";
import { offerSettings } from "./settings.js";
import { offerSolution } from "./solution.js";
import { Store } from "./state.js";

/** Reading and shuffling have a worker of their own, so that they never wait for a search. */
const [store, reader, thinker] = [new Store(), new Taquin(), new Taquin()];
const puzzle = new Puzzle(store, reader);

offerGame(store, puzzle);
offerSolution(store, thinker, puzzle);
coach(store, thinker);
offerFiles(store);
keepAddress(store);
offerSettings(store, puzzle);
