// Source, advice, threads and memory, held against the commands' JSON.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { bough, build, json, report } from "./commands.mjs";
import { sameRows } from "./expect.mjs";

const ask = (...words) => json(...words, "measured.bough");

export default function (open) {
  let page;
  before(async () => {
    build("Inputs/orders.cpp", "counted", "--bough-mode=lines");
    bough("record", "--with", "memory,locks", "-o", "measured.bough", "./counted", "6000");
    page = await open(report("measured.bough"));
  });
  after(() => page.close());

  it("gives the advice of the command", async () => {
    sameRows(
      await page.page.locator(".finding p:nth-child(2)").allTextContents(),
      ask("advise")
        .findings.slice(0, 4)
        .map((it) => it.evidence),
    );
  });

  it("annotates the source, as text", async () => {
    await page.visit("#view=callers&function=checkout&metric=executions");
    await page.click(".facts a:has-text('orders.cpp')");
    assert.match(await page.text("[aria-selected]"), /void checkout\(int items\).*20 calls/);
    assert.match(await page.text("#listing"), /<\/script><b>not bold<\/b>/);
    const expected = new Map();
    for (const { file, lines } of ask("annotate").functions)
      for (const { line, executions } of file.endsWith("orders.cpp") ? lines : [])
        if (executions) expected.set(line, (expected.get(line) ?? 0) + executions);
    sameRows(
      (await page.rows("listing"))
        .filter((it) => it.Executions)
        .map((it) => [it.Line, it.Executions]),
      [...expected],
    );
  });

  it("leaves the source out if asked to", async () => {
    const bare = await open(report("--no-source", "measured.bough"), "#view=source");
    assert.match(await bare.text(".missing"), /--no-source/);
    assert.equal(await bare.page.locator("#source").count(), 0);
    await bare.close();
  });

  it("puts threads on a timeline, with their waits", async () => {
    await page.tab("Threads");
    sameRows(
      (await page.rows("timeline")).map((it) => [parseInt(it.Thread), it.CPU, it.Waited]),
      ask("threads").threads.map((it) => [it.tid, it.cpu, it.waited]),
    );
    sameRows(
      [...(await page.rows("locks")), ...(await page.rows("waits"))].map((it) => [
        it.Waited,
        it.Waits,
      ]),
      ask("locks").locks.map((it) => [it.waited, it.waits]),
    );
    await page.click("#timeline tr:last-child a");
    assert.equal(await page.page.inputValue("#thread"), "2");
  });

  it("shows what allocates and what leaks", async () => {
    await page.visit("#view=memory");
    sameRows(
      (await page.rows("leaks")).map((it) => [it.Held, it.Blocks]),
      ask("leaks").leaks.map((it) => [it.bytes, it.blocks]),
    );
    sameRows(
      (await page.rows("allocators")).map((it) => [it.Function, it.Allocated]),
      ask("top", "--metric", "allocated")
        .functions.filter((it) => it.self)
        .map((it) => [it.name, it.self]),
    );
  });
}
