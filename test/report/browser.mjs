// Opens reports in a headless browser, which may neither complain nor ask for anything.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

const require = createRequire(new URL("../../tools/report/package.json", import.meta.url));

const BROWSERS = {
  chromium: { programs: ["chromium"], args: ["--disable-gpu", "--disable-quic"] },
  // This channel drives an ordinary Firefox, and not Playwright's own build.
  firefox: { programs: ["firefox-esr", "firefox"], channel: "moz-firefox" },
};

export function launch(name = "chromium") {
  const { programs, ...options } = BROWSERS[name];
  const variable = name.toUpperCase();
  const folders = process.env.PATH.split(delimiter);
  const candidates = programs.flatMap((program) => folders.map((folder) => join(folder, program)));
  const executablePath = process.env[variable] ?? candidates.find(existsSync);
  assert.ok(executablePath, `put ${name} on the PATH, or set ${variable}`);
  return require("playwright-core")[name].launch({ ...options, executablePath, timeout: 300_000 });
}

export class Report {
  static async open(browser, file, address = "", options = {}) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
    const url = pathToFileURL(file).href;
    const report = new Report(page);
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => report.faults.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => report.faults.push(`error: ${error.message}`));
    page.on("request", (request) => {
      if (request.url().split("#")[0] !== url) report.faults.push(`request: ${request.url()}`);
    });
    await page.goto(url + address);
    await report.settle();
    return report;
  }

  constructor(page) {
    this.page = page;
    this.faults = [];
  }

  /** Waits until the page has drawn what its address says. */
  async settle() {
    await this.page.evaluate(async () => {
      const main = document.querySelector("main");
      const frame = () => new Promise(requestAnimationFrame);
      do await frame();
      while (main.ariaBusy !== "false");
      await frame();
    });
    assert.deepEqual(this.faults, []);
  }

  /** Runs `action`, and waits for the view that it leads to. */
  async navigate(action) {
    const drawn = await this.page.getAttribute("main", "data-drawn");
    await action();
    await this.page.locator(`main:not([data-drawn="${drawn}"])`).waitFor();
    await this.settle();
  }

  visit(address) {
    const show = (hash) => {
      history.pushState(null, "", hash);
      dispatchEvent(new Event("hashchange"));
    };
    return this.navigate(() => this.page.evaluate(show, address));
  }

  click(selector, options) {
    return this.navigate(() => this.page.locator(selector).first().click(options));
  }

  tab(title) {
    return this.click(`nav a:text-is("${title}")`);
  }

  choose(label) {
    return this.click(`.choices a:text-is("${label}")`);
  }

  press(key) {
    return this.navigate(() => this.page.keyboard.press(key));
  }

  select(id, option) {
    return this.navigate(() => this.page.selectOption(`#${id}`, option));
  }

  back() {
    return this.navigate(() => this.page.evaluate(() => history.back()));
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  text(selector) {
    return this.page.locator(selector).first().textContent();
  }

  state(key) {
    return this.page.evaluate((name) => new URLSearchParams(location.hash.slice(1)).get(name), key);
  }

  /** The exact values of all rows of a table, by the titles of its columns. */
  rows(id) {
    return this.page.locator(`#${id}`).evaluate((table) => {
      for (let more; (more = table.querySelector(":scope > .more:not([hidden])")); ) more.click();
      const titles = [...table.querySelectorAll("th")].map((cell) => cell.textContent);
      const valueOf = ({ className, dataset, textContent }) =>
        className === "number" ? Number(dataset.value) : (dataset.value ?? textContent);
      return [...table.querySelectorAll("tbody tr")].map((row) =>
        Object.fromEntries([...row.cells].map((cell, i) => [titles[i], valueOf(cell)])),
      );
    });
  }

  /** The labelled figures within `selector`, as they are written. */
  figures(selector) {
    return this.page
      .locator(`${selector} .figures > div`)
      .evaluateAll((all) =>
        Object.fromEntries(all.map((it) => [it.firstChild.textContent, it.lastChild.textContent])),
      );
  }

  async close() {
    assert.deepEqual(this.faults, []);
    await this.page.close();
  }
}
