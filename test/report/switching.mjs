// A choice of thread, tag, metric or system frames applies to a view, or the view
// says that it does not.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { bough, build, json, report } from "./commands.mjs";
import { sameRows } from "./expect.mjs";

const ask = (...words) => json(...words, "store.bough");

export default function (open) {
  let page, threads;
  before(async () => {
    page = await open(report("store.bough"));
    ({ threads } = ask("threads"));
  });
  after(() => page.close());

  const functions = async () =>
    (await page.rows("functions")).filter((it) => it.Self).map((it) => [it.Function, it.Self]);
  const top = (...words) =>
    ask("top", ...words)
      .functions.filter((it) => it.self)
      .map((it) => [it.name, it.self]);

  it("shows the memory of the chosen thread, and links to the same figure", async () => {
    for (const [thread, { tid }] of threads.entries())
      for (const system of ["collapse", "hide"]) {
        await page.visit(`#view=memory&thread=${thread}&system=${system}`);
        sameRows(
          (await page.rows("leaks")).map((it) => [it["Allocated in"], it.Held, it.Blocks]),
          ask("leaks", "--thread", String(tid), "--system", system).leaks.map((it) => [
            it.path.at(-1),
            it.bytes,
            it.blocks,
          ]),
        );
      }
    for (const [thread, held] of [
      ["0", "16.0 MiB"],
      ["1", "24 B"],
      ["all", "16.0 MiB"],
    ]) {
      await page.visit(`#view=memory&thread=${thread}`);
      await page.click("#leaks a:has-text('keep')");
      assert.ok((await page.figures("main")).self.startsWith(held));
    }
  });

  it("has the calling lines of the chosen thread", async () => {
    for (const filters of [[], ["--thread", String(threads[1].tid)]]) {
      await page.visit(
        `#view=callers&function=hash&metric=cost&thread=${filters.length ? 1 : "all"}`,
      );
      const [hash] = ask("callers", "hash", "--metric", "cost", ...filters).functions;
      sameRows(
        (await page.rows("sites")).map((it) => [it.Caller, it.Line, it.Calls, it.Inclusive]),
        hash.callers.flatMap(({ name, sites }) =>
          sites.map((it) => [name, `store.cpp:${it.line}`, it.calls, it.cost]),
        ),
      );
    }
  });

  it("lists the tags, and shows the work under each", async () => {
    await page.visit("#metric=calls");
    const tags = ["get", "set", "<flush>"];
    sameRows(
      (await page.rows("tags")).map((it) => [it.Tag, it["In all threads"]]),
      tags.map((tag) => [tag, ask("top", "--metric", "calls", "--tag", tag).total]),
    );
    await page.click("#tags a:has-text('get')");
    await page.tab("Tables");
    sameRows(await functions(), top("--metric", "calls", "--tag", "get"));
    await page.select("thread", "0");
    assert.equal(await page.page.inputValue("#tag"), "");
  });

  it("keeps a function's name when its namesake is switched away", async () => {
    build("Inputs/namesakes.cpp", "namesakes");
    bough("record", "-o", "namesakes.bough", "./namesakes");
    const other = await open(report("namesakes.bough"), "#view=callers&function=step(int)");
    assert.match((await other.texts("#thread option")).at(-1), /: count$/);
    await other.select("thread", "1");
    assert.equal(await other.text("h1"), "step(int)");
    assert.equal((await other.figures("main")).calls, "7");
    await other.close();
  });

  it("shows the functions of libraries and the kernel", async () => {
    await page.visit("#view=tables&metric=cpu");
    sameRows(await functions(), top("--metric", "cpu"));
    await page.visit("#view=callers&function=flush&metric=cpu");
    const [flush] = ask("callers", "flush", "--metric", "cpu").functions;
    const callees = (await page.rows("callees")).map((it) => [it.Function, it.Inclusive, it.Calls]);
    sameRows(
      callees,
      flush.callees.map((it) => [it.name, it.inclusive, it.calls ?? 0]),
    );
    assert.equal(callees.find(([name]) => name === "read")[2], 3000);
    await page.tab("Flame graph");
    assert.match(await page.text(".legend"), /library or kernel/);
  });

  it("says whose the waits are", async () => {
    await page.visit("#view=threads");
    const names = await page.texts("#timeline .thread");
    assert.deepEqual(
      threads.map((it) => it.routine),
      ["main", "reader"],
    );
    assert.deepEqual(
      names,
      threads.map((it) => `${it.tid} ${it.name}: ${it.routine}`),
    );
    assert.deepEqual(await page.texts("#locks .thread"), [names[1]]);
    await page.click("#locks a:has-text('table_lock')");
    const lock = ask("locks").locks.find((it) => it.object === "table_lock");
    assert.deepEqual(
      (await page.rows("waiters")).map((it) => it.Waited),
      [lock.waited],
    );
    sameRows(
      (await page.rows("waiting-contexts")).map((it) => [it.Context, it.Waited]),
      lock.contexts.map((it) => [it.path.at(-1), it.waited]),
    );
    await page.click("#waiters a");
    assert.deepEqual((await page.texts("#thread option")).slice(1), names);
    assert.equal(await page.text("#thread option:checked"), names[1]);
  });

  it("has each switch in a view, or says that the view ignores it", async () => {
    const views = await page.texts("nav a[title]");
    for (const [id, value, remark] of [
      ["thread", "1", /all threads/],
      ["tag", "get", /all tags/],
      ["metric", "iterations", /metrics does not apply/],
      ["system", "hide", /system frames are collapsed/],
    ]) {
      await page.visit(`#${id}=${value}`);
      for (const view of views) {
        await page.tab(view);
        if (await page.page.locator(`select#${id}`).count()) {
          assert.equal(await page.page.inputValue(`#${id}`), value, view);
          assert.equal(await page.text("#ignored"), "", view);
        } else assert.match(await page.text("#ignored"), remark, view);
      }
    }
    await page.visit("#view=source&metric=calls");
    assert.match(await page.text("main .notice"), /calls is not known by line/);
  });
}
