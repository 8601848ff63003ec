import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, before } from "node:test";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm", ".weights": "application/octet-stream" };
export const built = (path) => readFile(new URL(`../dist${path === "/" ? "/index.html" : path}`, import.meta.url));
export const command = (words, input) => execFileSync(process.env.TAQUIN_BIN, words, { input, encoding: "utf8", stdio: "pipe" });
export const program = (...names) => execSync(names.map((name) => `command -v ${name}`).join(" || "), { encoding: "utf8" }).trim();
export let origin;
let server, browser;

before(async () => {
  server = createServer((request, response) =>
    built(request.url).then(
      (body) => response.writeHead(200, { "content-type": TYPES[extname(request.url) || ".html"] }).end(body),
      () => response.writeHead(404).end(),
    ),
  );
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  origin = `http://127.0.0.1:${server.address().port}`;
  browser = await chromium.launch({ executablePath: program("chromium", "google-chrome"), ignoreDefaultArgs: ["--disable-ipc-flooding-protection"] });
});

after(async () => {
  await browser.close();
  server.close();
});

/** Opens the page. The test fails if it throws, or asks any other host for anything. */
export async function open(t, fragment, options = {}) {
  const [page, faults] = [await browser.newPage({ viewport: { width: 1200, height: 860 }, ...options }), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().includes(origin) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${origin}/${fragment}`);
  page.shows = (id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();
  page.photograph = (name) => page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true, animations: "disabled" });
  page.tile = (number) => page.locator(`#board .tile[aria-label^="${number},"]`);
  page.holds = (text) => page.waitForFunction((text) => document.getElementById("board-text").value === text, text);
  return page;
}
