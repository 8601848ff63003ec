// Playwright drives only its own build of Firefox, so this goes through Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { origin, program } from "./browser.js";

test("in Firefox a typed board is solved and played, a reload keeps it and its tables, and a file is answered", async (t) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: program("firefox-esr", "firefox") });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const shows = (id, text) => page.waitForFunction((id, text) => document.getElementById(id).textContent.includes(text), {}, id, text);
  await page.goto(`${origin}/#board=4,1,3/2,8,0/7,6,5`);
  await shows("coach", "to go");
  await page.click('#board .tile[aria-label^="2,"]');
  await shows("coach", "That cost 2 extra moves");

  await page.$eval("#board-text", (field) => field.select());
  await page.type("#board-text", "8 6 7/2 5 4/3 0 1");
  await page.click("#solve");
  await shows("result", "Optimal: 31 moves");
  await page.click("#board .marked");
  await shows("coach", "Step 2 of 31");
  await page.reload();
  await shows("coach", "Step 2 of 31");
  const hasBuilt = await page.evaluate(async () => {
    let hasBuilt = false;
    await new (await import("/src/index.js")).Taquin().solve("867254301", { onProgress: () => (hasBuilt = true) });
    return hasBuilt;
  });
  assert.equal(hasBuilt, false);

  await page.type("#file-text", "1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 7 7 0");
  await page.click("#solve-file");
  await shows("file-result", "1 optimal, 1 invalid");
});
