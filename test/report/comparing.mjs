// Diffs and growth curves, held against the commands' JSON.

import assert from "node:assert/strict";
import { it } from "node:test";
import { bough, build, json, report, write } from "./commands.mjs";
import { sameRows } from "./expect.mjs";

export default function (open) {
  it("shows what a change did", async () => {
    build("Inputs/orders.cpp", "changed", "-DCHANGED");
    bough("record", "-o", "new.bough", "./changed", "6000");
    const page = await open(report("--metric", "calls", "--base", "old.bough", "new.bough"));
    const ask = (by) => json("diff", "--metric", "calls", "--by", by, "old.bough", "new.bough");
    const { causes, functions, total } = ask("cause");
    assert.match(
      await page.text("[data-metric=calls]"),
      RegExp(`${total.before} → ${total.after}`),
    );
    sameRows(
      (await page.rows("causes")).map((it) => [it.Context, it.Before, it.After]),
      causes.map((it) => [it.name, it.before, it.after]),
    );

    await page.click("#causes a:has-text('archive')");
    assert.match(await page.text("#details"), /^archive.*4 → 0.*removed/);
    const isChanged = (it) => it.self.significant || it.inclusive.significant;
    for (const [title, column, id, rows] of [
      ["Functions", "Function", "changed-functions", functions],
      ["Contexts", "Context", "changed-contexts", ask("context").contexts],
    ]) {
      await page.choose(title);
      sameRows(
        (await page.rows(id))
          .filter((it) => it.Change || it.Self)
          .map((it) => [it[column], it.Before, it.After, it.Self]),
        rows
          .filter(isChanged)
          .map((it) => [it.name, it.inclusive.before, it.inclusive.after, it.self.change]),
      );
    }
    await page.close();
  });

  it("gives new and removed contexts room in the flame graph", async () => {
    const before = write("before.folded", "x 50\na 25\nb 25\n");
    const after = write("after.folded", "a 25\nb 50\ny 125\n");
    const page = await open(report("--base", before, after), "#view=diff");
    const seen = [];
    for (const key of ["ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight"]) {
      await page.page.keyboard.press(key);
      seen.push([await page.text("#details .name"), (await page.figures("#details")).change]);
    }
    sameRows(seen, [
      ["y", "+125  new"],
      ["x", "-50  removed"],
      ["b", "+25  +100%"],
      ["a", undefined],
    ]);
    await page.close();
  });

  it("draws growth curves where runs have a parameter", async () => {
    const inputs = [50, 100, 200, 400].map((n) => {
      bough("record", "--param", `n=${n}`, "-o", `${n}.bough`, "./orders", String(n));
      return `${n}.bough`;
    });
    const page = await open(report(...inputs));
    await page.tab("Growth");
    const drawn = await page.page
      .locator("#curves figure")
      .evaluateAll((all) =>
        all.map((it) => [
          it.querySelector(".name").textContent,
          it.querySelector("b").textContent,
          [...it.querySelectorAll("circle")].map((dot) => Number(dot.dataset.value)),
        ]),
      );
    sameRows(
      drawn,
      json("growth", ...inputs)
        .contexts.filter((it) => it.growth !== "constant")
        .map((it) => [it.name, it.growth.replace("^2", "²"), it.values]),
    );
    await page.close();
  });
}
