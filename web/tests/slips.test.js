import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { command, open, origin } from "./browser.js";

const [NEAR, NEAR_LINK] = ["1 2 3/4 0 6/7 5 8", "#board=1,2,3/4,0,6/7,5,8"];
const tileCount = (page, count) => page.waitForFunction((count) => document.querySelectorAll("#board .tile").length === count, count);

test("Back returns to the game before a shuffle, and a reload keeps the coach and the hints", async (t) => {
  const page = await open(t, NEAR_LINK);
  await page.tile(2).click();
  await page.click("#shuffle");
  await page.shows("counter", "0 moves");
  await page.goBack();
  await page.holds("1 0 3/4 2 6/7 5 8");
  await page.uncheck("#coached");
  await page.click("#hint");
  await page.shows("coach", "Now slide 2 up");
  await page.reload();
  await page.shows("coach", "Now slide 2 up");
  assert.equal(await page.isChecked("#coached"), false);
});

test("the address catches up after more moves than the browser lets it follow", async (t) => {
  const page = await open(t, NEAR_LINK);
  await page.uncheck("#coached");
  await page.tile(2).waitFor();
  for (let round = 0; round < 120; round++) for (const key of ["ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  await page.waitForFunction(() => location.hash.includes("UD".repeat(120)));
});

test("a typed board outlasts a tap, and hides the solution of the one before it", async (t) => {
  const page = await open(t, NEAR_LINK);
  await page.dblclick("#solve");
  await page.shows("result", "Optimal: 2 moves");
  await page.fill("#board-text", "1 2 3/4 4 6/7 8 0");
  assert.deepEqual([await page.isDisabled("#play"), await page.textContent("#result")], [true, ""]);
  await page.press("#board-text", "Enter");
  await page.shows("board-error", "twice");
  await page.tile(2).click();
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.inputValue("#board-text"), "1 2 3/4 4 6/7 8 0");
  await page.fill("#board-text", "");
  await page.focus("#board");
  await page.holds(NEAR);
  await page.click("#solve");
  await page.click("#play");
  await page.shows("coach", "Solved");
  assert.ok(await page.isDisabled("#solve"));
});

test("a new size outlasts a quick change of metric, drops a picked tile, and is never solved already", async (t) => {
  const page = await open(t, NEAR_LINK);
  await page.click("#arrange");
  await page.tile(1).click();
  await page.evaluate(() => {
    for (const [id, value] of [["size", "2x3"], ["metric", "mtm"]]) {
      Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("change"));
    }
  });
  await tileCount(page, 6);
  assert.deepEqual([await page.inputValue("#metric"), await page.locator(".marked").count()], ["mtm", 0]);
  await page.goto(`${origin}/#board=0,1/3,2`);
  await tileCount(page, 4);
  for (let shuffle = 0; shuffle < 30; shuffle++) {
    await page.click("#shuffle");
    assert.notEqual(await page.inputValue("#board-text"), "1 2/3 0");
  }
});

test("the Board field reads a framed grid", async (t) => {
  const page = await open(t, "#board=0,1/3,2");
  await tileCount(page, 4);
  await page.locator("#board-text").evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", ["", "| 1 | 2 | 3 |\n", "| 4 |   | 6 |\n", "| 7 | 5 | 8 |\n", ""].join("+---+---+---+\n"));
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await page.holds(NEAR);
});

test("a dropped file is read under Size, listed board by board, and solved again by Solve all", async (t) => {
  const [page, path] = [await open(t, "#board=1,2,3/4,0,5"), join(tmpdir(), `taquin-${process.pid}.txt`)];
  await page.tile(5).waitFor();
  await writeFile(path, "1 2 3 0 4 5\n");
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data: { items: [], files: [path], dragOperationsMask: 1 } });
  }
  await page.shows("file-result", ".txt, for the goal blank-last on 2x3");
  await page.click("#solve-file");
  await page.shows("file-rows", "Board 1: 2 moves, optimal");
  await page.selectOption("#size", "4x4");
  await page.click("#solve-file");
  await page.shows("file-error", "choose it under “Size”");
  await page.fill("#file-text", command(["generate", "--goal", "blank-first", "--count", "6", "--seed", "2"]));
  await page.click("#solve-file");
  await page.shows("file-error", "blank-first");
  await page.photograph("file");
});

test("storage that is forbidden or full costs only time", async (t) => {
  for (const method of ["IDBFactory.prototype.open", "IDBObjectStore.prototype.put"]) {
    const page = await open(t, "");
    await page.addInitScript(`${method} = () => { throw new DOMException("no room", "QuotaExceededError"); }`);
    await page.goto(`${origin}/index.html#board=8,6,7/2,5,4/3,0,1`);
    await page.shows("coach", "31 moves to go");
  }
});

test("on a short phone and on its side, the goal, a large board and the buttons are all on the screen", async (t) => {
  for (const [name, width, height, least] of [["short", 375, 553, 220], ["side", 667, 331, 300]]) {
    const page = await open(t, "#board=5,1,7,3/9,2,11,4/13,6,15,8/0,10,14,12&goal=rows", { viewport: { width, height }, hasTouch: true });
    await page.tile(13).tap();
    await page.shows("counter", "1 move");
    await page.photograph(`phone-${name}`);
    const boxes = await Promise.all(["#board", "#goal-board", "#forward"].map((it) => page.locator(it).boundingBox()));
    assert.ok(boxes[0].width >= least && boxes.every((box) => box.y + box.height <= height), JSON.stringify(boxes));
  }
});
