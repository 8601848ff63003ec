import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { built, command, open } from "./browser.js";

test("following the hints by touch wins a game in the fewest moves, on a dark phone", async (t) => {
  const page = await open(t, "#board=8,6,7/2,5,4/3,0,1", { viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" });
  await page.tap("#hint");
  for (let left = 31; left > 0; left--) {
    await page.shows("coach", new RegExp(`\\b${left} moves? to go`));
    if (left === 20) await page.photograph("phone-dark");
    await page.tap("#board .tile.marked");
  }
  await page.shows("coach", "Solved in 31 moves: a perfect game");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("the keyboard alone plays, arranges and loads a board", async (t) => {
  const page = await open(t, "#board=1,2,3/4,0,6/7,5,8");
  await page.shows("coach", "2 moves to go");
  await page.keyboard.press("ArrowDown");
  await page.shows("coach", "That cost 2 extra moves");
  for (const key of ["ArrowUp", "ArrowUp", "ArrowLeft"]) await page.keyboard.press(key);
  await page.shows("coach", "Solved in 4 moves. It can be done in 2. You wasted 2 moves.");
  await page.press("#arrange", "Enter");
  await page.locator(".tile:focus").waitFor();
  for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.shows("coach", "unsolvable now");
  assert.ok(page.url().endsWith("#board=2,1,3/4,5,6/7,8,0"), page.url());
  await page.fill("#board-text", "1 2 3/4 4 6/7 8 0");
  await page.keyboard.press("Enter");
  await page.shows("board-error", "Tile 4 appears twice");
});

test("a random 15-puzzle is solved from a cold load, and plays to the end", async (t) => {
  const started = Date.now();
  const page = await open(t, `#board=${command(["generate", "--seed", "5"]).trim().replaceAll(" ", ",")}`);
  await page.tile(15).waitFor();
  await page.click("#solve");
  await page.shows("result", "Optimal");
  t.diagnostic(`optimal after ${Date.now() - started} ms`);
  for (let step = 0; step < 25; step++) await page.click("#forward");
  await page.shows("coach", "Step 26 of");
  await page.photograph("desktop-light");
  await page.click("#play");
  await page.shows("coach", "which is optimal");
});

test("20 boards get the command's lengths, and a bad line is named as text", async (t) => {
  const boards = command(["generate", "--count", "20", "--seed", "1"]);
  const lengths = (text) => text.trim().split("\n").map((line) => JSON.parse(line)).map((it) => [it.status, it.length]);
  const page = await open(t, "");
  await page.selectOption("#format", "jsonl");
  await page.setInputFiles("#file", { name: "<img src=x>.txt", mimeType: "text/plain", buffer: Buffer.from(`${boards}1 2 3 4 5 6 7 7 0\n`) });
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const expected = lengths(command(["solve", "--format", "jsonl", "--heuristic", "6-6-3"], boards));
  assert.deepEqual(lengths(await readFile(await download.path(), "utf8")), [...expected, ["invalid", null]]);
  await page.shows("file-error", "<img src=x>.txt:21: ");
  assert.equal(await page.locator("img").count(), 0);
});

test("other goals and metrics come from a link, and a large board gets a bounded answer", async (t) => {
  const page = await open(t, "#board=5,1,7,3/9,2,11,4/13,6,15,8/0,10,14,12&goal=fringes&metric=mtm", { colorScheme: "dark" });
  await page.locator(".tile.classed").first().waitFor();
  await page.click("#solve");
  await page.shows("result", "Optimal");
  await page.photograph("desktop-dark");
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "light" });
  await page.selectOption("#goal", "blank-last");
  await page.selectOption("#metric", "stm");
  await page.selectOption("#size", "8x8");
  await page.tile(63).waitFor();
  await page.click("#solve");
  await page.shows("result", "not proved shortest");
  await page.photograph("phone-light");
});

test("the module is small, gives the command's seeded boards, and goes on after a call is cancelled", async (t) => {
  assert.ok(gzipSync(await built("/src/wasm/taquin_web_bg.wasm")).length < 1_200_000);
  const page = await open(t, "");
  const [board, cancelled, length] = await page.evaluate(async () => {
    const solver = new (await import("/src/index.js")).Taquin();
    const [board] = await solver.generate({ size: 7, seed: 3 });
    const endless = solver.solve(board, { signal: AbortSignal.timeout(300) }).catch((error) => error.name);
    return [board, await endless, (await solver.solve("123406758")).length];
  });
  assert.deepEqual([board.flat().join(" "), cancelled, length], [command(["generate", "--size", "7", "--seed", "3"]).trim(), "TimeoutError", 2]);
});
