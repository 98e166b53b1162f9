// Whatever the size of the window, everything can be read or scrolled to.

import assert from "node:assert/strict";
import { it } from "node:test";
import { bough, report, write } from "./commands.mjs";

const VIEWS = [
  "summary",
  "tables",
  "callers",
  "tree",
  "source",
  "threads",
  "memory",
  "diff&by=cause",
];

/** Runs in the page: the texts that are cut off, or squeezed into a sliver. */
function unreadable() {
  const isCut = (element) => {
    const { right } = element.getBoundingClientRect();
    for (let box = element.parentElement; box.tagName !== "MAIN"; box = box.parentElement)
      if (
        getComputedStyle(box).overflowX === "hidden" &&
        right > box.getBoundingClientRect().right + 1
      )
        return true;
    return element.textContent.length < 40 && element.getClientRects().length > 2;
  };
  return [...document.querySelectorAll("main :is(.name, .thread, code, td.number, .note)")]
    .filter((element) => !element.closest(".rest") && isCut(element))
    .map((element) => element.textContent);
}

export default function (open) {
  let compared;
  const comparison = () => (compared ??= report("--base", "store.bough", "store-changed.bough"));

  for (const width of [400, 640, 1280])
    it(`cuts off no name, code or count at ${width} pixels`, async () => {
      const page = await open(comparison(), "", { viewport: { width, height: 700 } });
      for (const view of VIEWS) {
        await page.visit(`#view=${view}&system=show`);
        assert.deepEqual(await page.page.evaluate(unreadable), [], view);
        assert.equal(
          await page.page.evaluate(() => document.documentElement.scrollWidth),
          width,
          view,
        );
      }
      await page.visit("#view=tables");
      const name = await page.page.locator("#functions td.wide").first().boundingBox();
      assert.ok(name.width >= 300 && name.x + name.width <= width, JSON.stringify(name));
      await page.close();
    });

  it("shows the frames that tell two paths apart", async () => {
    const shared = [...Array(20).keys()].map((i) => `a_rather_long_name_${i}`).join(";");
    const stacks = (weight) =>
      ["parse", "print"].map((it) => `main;${it};${shared};leaf ${weight}\n`).join("");
    const file = report(
      "--base",
      write("near.folded", stacks(10)),
      write("far.folded", stacks(90)),
    );
    const page = await open(file, "#view=diff&by=context&search=leaf", {
      viewport: { width: 400, height: 700 },
    });
    const uncut = await page.texts("#changed-contexts .path > :first-child");
    assert.deepEqual(uncut.map((text) => text.replaceAll("\u00a0", " ").trim()).sort(), [
      "leaf ‹ (20 more) ‹ parse",
      "leaf ‹ (20 more) ‹ print",
    ]);
    await page.close();
  });

  it("scrolls every view by keyboard", async () => {
    const page = await open(comparison(), "", { viewport: { width: 1280, height: 230 } });
    const positions = () =>
      [...document.querySelectorAll("main, main *")].map((it) => it.scrollTop).join();
    for (const view of [...VIEWS, "flame", "diff", "graph"]) {
      await page.visit(`#view=${view}&metric=calls&system=show&line=1&scroll=0-0`);
      const before = await page.page.evaluate(positions);
      await page.page.keyboard.press("PageDown");
      await page.page.waitForFunction(() => !location.hash.includes("scroll=0-0"));
      assert.notEqual(await page.page.evaluate(positions), before, view);
    }
    await page.visit("#view=tables");
    await page.page.focus("#metric");
    await page.page.keyboard.press("PageDown");
    assert.ok(await page.page.locator("main").evaluate((main) => main.scrollTop > 0));
    assert.equal(await page.page.inputValue("#metric"), "cost");
    await page.close();
  });

  it("labels the axes of a growth curve", async () => {
    const inputs = [10, 20, 40].map((n) => {
      bough("record", "--param", `orders=${n}`, "-o", `axis${n}.bough`, "./orders", String(n));
      return `axis${n}.bough`;
    });
    const page = await open(report(...inputs), "#view=growth");
    assert.deepEqual(await page.texts("figure:first-child .chart text"), [
      ...["0", "1,600"],
      ...["0", "20", "40"],
      ...["orders", "iterations"],
    ]);
    await page.close();
  });
}
