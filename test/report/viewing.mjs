// The views of one recorded profile, held against the commands' JSON.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { json, report } from "./commands.mjs";
import { sameRows } from "./expect.mjs";

const ask = (...words) => json(...words, "old.bough");

export default function (open, browser) {
  let file, page;
  before(async () => (page = await open((file = report("old.bough")))));
  after(() => page.close());

  async function assertFunctions(...filters) {
    sameRows(
      (await page.rows("functions")).map((it) => [it.Function, it.Self, it.Inclusive, it.Calls]),
      ask("top", ...filters)
        .functions.filter(({ kind, inclusive }) => (kind ?? "function") === "function" || inclusive)
        .map((it) => [it.name, it.self, it.inclusive, it.calls ?? 0]),
    );
  }

  it("answers first", async () => {
    assert.match(await page.text("#totals"), /\.\/orders 6000.*exit status 0/);
    await page.select("metric", "iterations");
    const { path, total } = ask("hot", "--metric", "iterations");
    assert.equal((await page.figures("#totals")).iterations, total.toLocaleString("en-US"));
    assert.deepEqual(
      (await page.rows("hot")).map((it) => [it.Context, it.Inclusive, it.Self]),
      path.map((it) => [it.name, it.inclusive, it.self]),
    );
    await page.click("#hot tr:last-child a");
    const details = await page.figures("#details");
    assert.deepEqual([details.reached, details["per entry"]], ["6,000", "6,000"]);
  });

  it("has the tables of the commands", async () => {
    await page.visit("#view=tables");
    await page.select("metric", "calls");
    await assertFunctions("--metric", "calls");
    await page.select("metric", "cpu");
    await assertFunctions("--metric", "cpu");
    await page.choose("Loops");
    sameRows(
      (await page.rows("loops")).map((it) => [
        it.Loop,
        it.Inclusive,
        it.Self,
        it.Reached,
        it.Iterations,
      ]),
      ask("loops", "--metric", "cpu").loops.map((it) => [
        it.name,
        it.inclusive,
        it.self,
        it.calls,
        it.iterations,
      ]),
    );
    await page.choose("Modules");
    sameRows(
      (await page.rows("modules")).map((it) => [it.Module, it.Self, it.Inclusive]),
      ask("top", "--by", "module", "--metric", "cpu").modules.map((it) => [
        it.name,
        it.self,
        it.inclusive,
      ]),
    );
  });

  it("switches threads and system frames", async () => {
    await page.visit("#view=tables&metric=calls");
    const { tid } = ask("info").threads[1];
    await page.select("thread", { index: 2 });
    await assertFunctions("--metric", "calls", "--thread", String(tid));
    await page.select("thread", "all");
    await page.select("system", "hide");
    await assertFunctions("--metric", "calls", "--system", "hide");
    await page.select("system", "show");
    sameRows(
      (await page.rows("functions")).map((it) => [it.Self, it.Inclusive]).filter(([self]) => self),
      ask("top", "--metric", "calls", "--system", "show")
        .functions.map((it) => [it.self, it.inclusive])
        .filter(([self]) => self),
    );
  });

  it("sorts and searches, and keeps both in the address", async () => {
    await page.visit("#view=tables&metric=calls");
    await page.navigate(() => page.page.fill("#search", "^(price|depth|serve)$"));
    const names = async () => (await page.rows("functions")).map((it) => it.Function);
    assert.deepEqual(await names(), ["price", "depth", "serve"]);
    await page.page.click("th button:text-is('Function')");
    await page.page.click("th button:text-is('Function')");
    await page.page.reload();
    await page.settle();
    assert.deepEqual(await names(), ["serve", "price", "depth"]);
  });

  it("walks up and down the calls, and back", async () => {
    await page.visit("#view=tables&metric=calls");
    await page.click("#functions a:has-text('price')");
    await page.click("#callers a:has-text('checkout')");
    const [checkout] = ask("callers", "--metric", "calls", "checkout").functions;
    for (const side of ["callers", "callees"])
      sameRows(
        (await page.rows(side)).map((it) => [it.Function, it.Inclusive, it.Calls]),
        checkout[side].map((it) => [it.name, it.inclusive, it.calls]),
      );
    await page.back();
    assert.equal(await page.text("h1"), "price");
  });

  it("expands the whole tree by keyboard", async () => {
    await page.visit("#metric=calls");
    await page.press("5");
    const { contexts } = ask("tree", "--metric", "calls");
    for (let i = 0; i <= contexts.length; i++)
      for (const key of ["ArrowDown", "ArrowRight"]) await page.page.keyboard.press(key);
    sameRows(
      (await page.rows("contexts"))
        .filter((it) => it.Inclusive)
        .map((it) => [it.Context.replace(/^▾/, ""), it.Inclusive]),
      contexts.filter((it) => it.inclusive).map((it) => [it.name, it.inclusive]),
    );
  });

  it("gives each function its own self cost in the bottom-up tree", async () => {
    await page.visit("#view=tree&order=bottom-up&metric=calls");
    const outermost = await page.rows("contexts");
    sameRows(
      outermost.filter((it) => it.Self).map((it) => [it.Context.replace(/^▸/, ""), it.Self]),
      ask("top", "--metric", "calls")
        .functions.filter((it) => it.self)
        .map((it) => [it.name, it.self]),
    );
    await page.page.click("#contexts tbody td");
    const [heaviest, caller] = await page.rows("contexts");
    assert.deepEqual([heaviest.Self, caller.Self], [heaviest.Inclusive, 0]);
  });

  it("has the figures of the tree in the flame graph", async () => {
    await page.visit("#view=flame&metric=iterations");
    const { contexts } = ask("tree", "--metric", "iterations");
    const number = (text) => Number(text.split(" ")[0].replaceAll(",", ""));
    const shown = [];
    for (let row = 1; row <= contexts.length; row++) {
      await page.visit(`#view=flame&metric=iterations&zoom=${row}`);
      const { "iterations within": iterations, self } = await page.figures("#details");
      shown.push([await page.text("#details .name"), number(iterations), number(self)]);
    }
    sameRows(
      shown.filter(([name, inclusive]) => inclusive && name !== "all"),
      contexts.filter((it) => it.inclusive).map((it) => [it.name, it.inclusive, it.self]),
    );
  });

  it("zooms the flame graph by mouse and keyboard", async () => {
    await page.visit("#view=flame&metric=calls");
    await page.click("canvas", { position: { x: 30, y: 50 } });
    assert.match(await page.text("#details"), /^loop@orders.cpp:37.*per entry10.0/);
    await page.page.keyboard.press("ArrowDown");
    await page.press("Enter");
    const link = await open(file, await page.page.evaluate(() => location.hash));
    assert.match(await link.text("#details"), /^checkout/);
    assert.equal((await link.figures("#details")).calls, "20");
    await link.close();
    await page.press("Escape");
    assert.equal(await page.state("zoom"), null);
  });

  it("searches the flame graph, and turns it over", async () => {
    await page.visit("#view=flame&metric=calls");
    const picture = () => page.page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
    const plain = await picture();
    await page.page.keyboard.press("/");
    await page.navigate(() => page.page.keyboard.insertText("check.*|price"));
    assert.match(await page.text("#found"), /^Found 421,/);
    assert.notEqual(await picture(), plain);
    await page.press("Escape");
    assert.equal(await page.state("search"), null);
    await page.press("b");
    await page.click("canvas", { position: { x: 30, y: 30 } });
    assert.match(await page.text("#details"), /^price.*calls401$/);
    await page.page.locator("#flame").press("ArrowDown");
    assert.match(
      await page.text("#details"),
      /^loop@orders.cpp:17.*on the way to price.*calls400$/,
    );
  });

  it("marks the critical path in the call graph", async () => {
    await page.visit("#metric=calls");
    await page.tab("Call graph");
    const { functions, critical_path: path } = ask("graph", "--metric", "calls");
    assert.deepEqual(
      await page.page.locator(".node.critical title").allTextContents(),
      path.map((id) => functions.find((it) => it.id === id).name),
    );
    assert.equal(await page.page.locator(".edge.critical").count(), path.length - 1);
    const total = ask("top", "--metric", "calls").total;
    const percent = (value) => `${((100 * value) / total).toFixed(1)}%`;
    const shares = await page.texts(".node .small");
    for (const [i, name] of (await page.texts(".node title")).entries()) {
      const { self, inclusive } = functions.find((it) => it.name === name);
      assert.equal(shares[i], `${percent(inclusive)} · self ${percent(self)}`, name);
    }
    await page.click(".node:has-text('depth')");
    assert.equal(await page.text("h1"), "depth");
  });

  const skip = browser === "firefox" && "Playwright cannot set Firefox's colour scheme";
  it("follows the system's theme until told otherwise", { skip }, async () => {
    const dark = await open(file, "", { colorScheme: "dark" });
    const background = () =>
      dark.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.notEqual(await background(), "rgb(255, 255, 255)");
    await dark.press("n");
    assert.equal(await background(), "rgb(255, 255, 255)");
    await dark.close();
  });

  it("survives an address that names nothing", async () => {
    for (const view of [
      "summary",
      "flame",
      "tree",
      "callers",
      "graph",
      "tables",
      "threads",
      "none",
    ]) {
      await page.visit(
        `#view=${view}&metric=x&thread=99&system=x&tag=x&zoom=1e9&open=x.-1.1e9-x&scroll=x&lock=x&function=x&search=(&by=x`,
      );
      assert.notEqual(await page.text("main"), "");
    }
  });
}
