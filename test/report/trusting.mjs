// Where a figure on the page could mislead: searches, switches and comparisons.

import assert from "node:assert/strict";
import { it } from "node:test";
import { bough, build, json, report, write } from "./commands.mjs";
import { sameRows } from "./expect.mjs";

export default function (open) {
  it("finds a name as it is written, and says how many it finds", async () => {
    const file = write("names.folded", "main;[libc.so.6] 33\nmain;solve 17\ndomain 50\n");
    const page = await open(report(file), "#view=flame&search=[libc.so.6]");
    assert.match(await page.text("#found"), /^Found 33,/);
    assert.equal(await page.text("#matches"), "1 name");
    await page.visit("#view=flame&search=[libm.so.6]");
    assert.equal(await page.text("#matches"), "No match");
    await page.visit("#view=flame&search=main");
    assert.equal(await page.text("#matches"), "2 names");
    await page.visit("#view=callers&function=main");
    await page.click("a:text-is('Find in the flame graph')");
    assert.match(await page.text("#found"), /^Found 50,/);
    await page.close();
  });

  it("has the heaviest function in the call graph, however deep it lies", async () => {
    const callers = [...Array(40).keys()].map((i) => `f${i}`).join(";");
    const page = await open(report(write("deep.folded", `${callers};leaf 9\n`)), "#view=graph");
    const names = await page.page.locator(".node title").allTextContents();
    assert.equal(names.length, 24);
    assert.ok(names.includes("leaf"));
    await page.close();
  });

  it("keeps the order and the length of each table in the address", async () => {
    const stacks = [...Array(30).keys()].map((i) => `up${i};hub;down${i} ${i + 1}\n`).join("");
    const page = await open(report(write("hub.folded", stacks)), "#view=callers&function=hub");
    await page.page.click("#callers th button:text-is('Function')");
    await page.page.click("#callees th button:text-is('Inclusive')");
    await page.page.click("#callees .more");
    await page.page.reload();
    await page.settle();
    const shown = (id) => page.page.locator(`#${id} .name`).allTextContents();
    const [callers, callees] = [await shown("callers"), await shown("callees")];
    assert.deepEqual([callers.length, callers[0]], [20, "up0"]);
    assert.deepEqual([callees.length, callees[0]], [30, "down0"]);
    await page.close();
  });

  it("says so where the callers of a recursive function overlap", async () => {
    const file = write("mutual.folded", "main;even;odd;even;leaf 40\nmain;even 60\n");
    const page = await open(report(file), "#view=callers&function=even");
    const [even] = json("callers", "even", file).functions;
    sameRows(
      (await page.rows("callers")).map((it) => [it.Function, it.Inclusive]),
      even.callers.map((it) => [it.name, it.inclusive]),
    );
    assert.match(await page.text("#callers ~ .notice"), /more than 100%.*recursive/);
    await page.visit("#view=callers&function=leaf");
    assert.deepEqual(await page.texts(".notice"), []);
    await page.close();
  });

  it("colours the cause of a change more strongly than its callers", async () => {
    const stacks = (weight) => `main;middle;cause ${weight}\n`;
    const [before, after] = [write("less.folded", stacks(100)), write("more.folded", stacks(300))];
    const page = await open(report("--base", before, after), "#view=diff");
    // The opacity of each pixel of a column near the right edge, from the top.
    const opacities = await page.page.locator("canvas").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(canvas.width - 40, 0, 1, canvas.height);
      return [...data].filter((_, i) => i % 4 === 3);
    });
    const [caller, cause] = [2, 3].map((depth) => opacities[21 * depth + 10]);
    assert.ok(cause > 2 * caller && caller > 0, `${cause} and ${caller}`);
    assert.match(await page.text(".legend"), /same, or within the noise/);
    await page.close();
  });

  it("counts only the matches that a view shows", async () => {
    const page = await open(report("store.bough"), "#view=memory&search=hash");
    assert.equal(await page.text("#matches"), "No match");
    await page.tab("Tables");
    assert.equal(await page.text("#matches"), "1 name");
    await page.close();
  });

  it("names the base of a diff, and the metric that stands in for one it lacks", async () => {
    const base = write("base.folded", "main;gone 5\n");
    const page = await open(report("--base", base, "old.bough"), "#view=diff&metric=iterations");
    assert.match(await page.text("#base"), /^The base is base.folded/);
    assert.match(await page.text("main .notice"), /do not both have iterations/);
    await page.choose("Contexts");
    const rows = await page.rows("changed-contexts");
    assert.ok(rows.length > 0 && rows.every((row) => row.Before || row.After));
    await page.close();
  });

  it("draws a wait that has not ended", async () => {
    build("Inputs/stuck.c", "stuck");
    bough("record", "--with", "locks", "-o", "stuck.bough", "./stuck");
    const page = await open(report("stuck.bough"), "#view=threads");
    assert.equal(
      await page.page.locator("#timeline tr:has-text('wait_at_gate') .lane .worse").count(),
      1,
    );
    const [blocked] = json("locks", "stuck.bough").waiting;
    const [thread, holder] = await page.texts("#waiting .thread");
    assert.equal(thread, `${blocked.tid} stuck: wait_at_gate`);
    assert.equal(holder, `${blocked.holder} stuck: main`);
    await page.close();
  });

  it("invents no times for threads that have none", async () => {
    const sample = (tid) =>
      `${"app".padStart(16)}       ${tid} cycles:u: \n\t          401000 main (/app)\n\n`;
    const page = await open(report(write("timeless.txt", sample(7) + sample(8))), "#view=threads");
    assert.deepEqual(await page.page.locator("#timeline th").allTextContents(), ["Thread"]);
    assert.match(await page.text("main"), /does not say when its threads ran/);
    await page.close();
  });
}
