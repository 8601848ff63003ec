import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { command, open, origin } from "./browser.js";

const FAR = "8 6 7/2 5 4/3 0 1";
const [NEAR_LINK, FAR_LINK] = ["#board=4,1,3/2,8,0/7,6,5", "#board=8,6,7/2,5,4/3,0,1"];
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };

async function downloaded(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return readFile(await download.path(), "utf8");
}

test("Solve answers the board that is typed, and a reload keeps the game and the place in the solution", async (t) => {
  const page = await open(t, NEAR_LINK);
  await page.tile(2).waitFor();
  await page.fill("#board-text", FAR);
  await page.click("#solve");
  await page.shows("result", "Optimal: 31 moves");
  for (let step = 0; step < 6; step++) await page.click("#forward");
  const board = await page.inputValue("#board-text");
  await page.reload();
  await page.shows("result", "Optimal: 31 moves");
  await page.shows("coach", "Step 7 of 31");
  await page.shows("counter", "6 moves");
  await page.holds(board);
});

test("a solution from a link is called optimal only if it is", async (t) => {
  const page = await open(t, "#board=1,2,3/4,0,6/7,5,8&solution=UDDR");
  await page.shows("result", "4 moves, not proved shortest");
});

test("a slide of several tiles is judged whole, and one made tile by tile is not called wasteful", async (t) => {
  const page = await open(t, NEAR_LINK);
  await page.shows("coach", "to go");
  await page.tile(2).click();
  await page.shows("coach", "That cost 2 extra moves");
  await page.goto(`${origin}/#board=1,2,3/4,5,6/0,7,8&metric=mtm`);
  await page.shows("coach", "1 move to go");
  await page.tile(7).click();
  await page.shows("coach", "Good move");
  await page.tile(8).click();
  await page.shows("coach", "a perfect game");
});

test("a refused goal is outlined, and leaves neither a distance nor a link", async (t) => {
  const page = await open(t, FAR_LINK);
  await page.shows("coach", "31 moves to go");
  await page.selectOption("#goal", "own");
  await page.fill("#own-goal", "1 2 3/4 5 6/7 9 0");
  await page.press("#own-goal", "Enter");
  await page.shows("coach", "Mend the goal");
  assert.deepEqual(await page.locator("[aria-invalid=true]").evaluateAll((all) => all.map((it) => it.id)), ["own-goal"]);
  await page.click("#link");
  await page.shows("link-note", "no link");
  await page.fill("#own-goal", "2 1 3/4 5 6/7 8 0");
  await page.press("#own-goal", "Enter");
  await page.locator("#goal-view").waitFor();
  await page.photograph("own-goal");
  assert.equal(await page.inputValue("#size"), "3x3");
  await page.click("#reshuffle");
  await page.shows("coach", "to go");
});

test("settings keep a typed board and are used to read it", async (t) => {
  const page = await open(t, FAR_LINK);
  await page.tile(8).waitFor();
  await page.fill("#board-text", "1 1 2/2 0 3");
  await page.press("#board-text", "Enter");
  await page.shows("board-error", "Twin tiles");
  await page.check("#twins");
  await page.shows("coach", "1 move to go");
  await page.uncheck("#twins");
  await page.fill("#board-text", "1 2 3 4 5 6 7 8 9 10 0 11");
  await page.selectOption("#size", "3x4");
  await page.holds("1 2 3 4/5 6 7 8/9 10 0 11");
  await page.selectOption("#size", "own");
  await page.fill("#own-size", "2x5");
  await page.press("#own-size", "Enter");
  await page.waitForFunction(() => document.querySelectorAll("#board .tile").length === 10);
});

test("a pasted grid may start or end with an empty cell", async (t) => {
  const page = await open(t, FAR_LINK);
  await page.tile(8).waitFor();
  for (const [grid, board] of [["\t1\t2\n3\t4\t5\n6\t7\t8\n", "0 1 2/3 4 5/6 7 8"], ["2,1,3\r\n4,5,6\r\n8,7,", "2 1 3/4 5 6/8 7 0"]]) {
    await page.locator("#board-text").evaluate((field, grid) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", grid);
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }, grid);
    await page.holds(board);
  }
});

test("arrows play after a list was used, and no move deletes the solution", async (t) => {
  const page = await open(t, FAR_LINK);
  await page.click("#solve");
  await page.shows("coach", "Step 1 of 31");
  const [, tile] = (await page.textContent("#coach")).match(/slide (\d)/);
  assert.deepEqual([await page.textContent("#board .marked"), await page.textContent("#moves [aria-current]")], [tile, tile]);
  await page.tile(tile).click();
  await page.shows("coach", "Step 2 of 31");
  await page.click("#restart");
  await page.focus("#size");
  await page.keyboard.press("ArrowLeft");
  await page.shows("counter", "1 move");
  assert.deepEqual([await page.inputValue("#size"), await page.locator("#moves li").count()], ["3x3", 31]);
});

test("a file's download has today's format, the names of bad rows, and what was solved before Cancel", async (t) => {
  const page = await open(t, FAR_LINK);
  await page.fill("#file-text", "name,board,length\nfar,8 6 7 2 5 4 3 0 1,30\nbroken,1 2 3 4 5 6 7 7 0,2\nnear,1 2 3 4 5 6 7 0 8,1");
  await page.click("#solve-file");
  await page.shows("file-error", "30");
  await page.selectOption("#format", "jsonl");
  const rows = (await downloaded(page)).trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(rows.map((it) => [it.name, it.status]), [["far", "optimal"], ["broken", "invalid"], ["near", "optimal"]]);
  await page.fill("#file-text", `${FAR}\n${command(["generate", "--size", "8", "--seed", "1", "--count", "9"])}`);
  await page.click("#solve-file");
  await page.shows("file-result", "1 board done");
  await page.click("#solve-file");
  await page.shows("file-result", "Stopped after 1 board");
  assert.equal(JSON.parse(await downloaded(page)).length, 31);
});

test("tables outlast a visit, serve every solver, and are built again if they are damaged", async (t) => {
  const page = await open(t, FAR_LINK);
  const solveAfresh = () =>
    page.evaluate(async () => {
      let hasBuilt = false;
      const solver = new (await import("/src/index.js")).Taquin();
      const { length } = await solver.solve("867254301", { onProgress: () => (hasBuilt = true) });
      return [length, hasBuilt];
    });
  await page.shows("coach", "31 moves to go");
  await page.reload();
  assert.deepEqual(await solveAfresh(), [31, false]);
  await page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("taquin"));
    const tables = () => database.transaction("tables", "readwrite").objectStore("tables");
    for (const stored of await done(tables().getAll())) {
      const bytes = new Uint8Array(await stored.table.arrayBuffer());
      bytes[bytes.length - 9] ^= 1;
      await done(tables().put({ ...stored, table: new Blob([bytes]) }));
    }
  });
  assert.deepEqual(await solveAfresh(), [31, true]);
});

test("on a phone tiles are swiped, and the board and the step buttons fit together and stay put", async (t) => {
  const page = await open(t, "#board=1,2,3,4/5,6,7,8/9,10,0,11/13,14,15,12", PHONE);
  await page.shows("coach", "2 moves to go");
  const places = () => Promise.all(["#board", "#forward"].map((it) => page.locator(it).boundingBox()));
  const [before, { x, y }] = [await places(), await page.tile(11).boundingBox()];
  await page.tap("#solve");
  await page.shows("coach", "Step 1 of 2: slide 11 left");
  await page.photograph("phone-solution");
  await page.mouse.move(x + 40, y + 30);
  await page.mouse.down();
  await page.mouse.move(x - 20, y + 30);
  await page.mouse.up();
  await page.shows("coach", "Step 2 of 2");
  assert.deepEqual(await places(), before);
  assert.ok(before[1].y + before[1].height <= PHONE.viewport.height, JSON.stringify(before));
});

test("the page says so if the solver cannot be loaded, and needs no AbortSignal.any", async (t) => {
  const page = await open(t, FAR_LINK);
  await page.addInitScript(() => delete AbortSignal.any);
  await page.reload();
  await page.shows("coach", "31 moves to go");
  await page.context().route("**/*.wasm", (route) => route.abort());
  await page.reload();
  await page.shows("coach", "could not be loaded");
});
