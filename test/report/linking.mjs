// Every name is a link that leads somewhere, and the address keeps the whole view.

import assert from "node:assert/strict";
import { it } from "node:test";
import { bough, build, report, write } from "./commands.mjs";

const VIEWS = [
  ...["summary", "tables", "tables&by=loop", "callers", "tree", "tree&order=bottom-up", "graph"],
  ...["flame&zoom=1", "source", "threads", "memory", "sharing", "growth"],
  ...["cause", "function", "context", "gate"].map((by) => `diff&by=${by}`),
];

/**
 * Runs in the page. It opens each address and then each link there, and returns
 * the names that are not links, the links that are dead ends, and how many it tried.
 */
async function crawl(addresses) {
  const main = document.querySelector("main");
  const show = async (address) => {
    history.replaceState(null, "", address);
    dispatchEvent(new Event("hashchange"));
    // A timer would be held back for milliseconds each time.
    while (main.ariaBusy !== "false")
      await new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = resolve;
        port2.postMessage(0);
      });
  };
  const [plain, dead, targets] = [new Set(), [], new Set()];
  for (const address of addresses) {
    await show(address);
    for (const name of main.querySelectorAll(
      ".name:not(.placeholder), .thread, .lock, span[title^='/']",
    ))
      if (!name.closest("a")) plain.add(name.textContent);
    for (const link of main.querySelectorAll("a[href]")) targets.add(link.getAttribute("href"));
  }
  for (const target of targets) {
    await show(target);
    const asked = new URLSearchParams(target.slice(1));
    const heading = asked.get("function") ?? asked.get("lock");
    const line = main.querySelector("#listing [aria-selected] .faint")?.textContent;
    if (
      main.querySelector(":scope > .missing:only-child") ||
      document.querySelector("#matches:not([hidden])")?.textContent === "No match" ||
      (heading && heading !== main.querySelector("h1")?.textContent) ||
      (asked.has("file") && line !== (asked.get("line") ?? line ?? "some line"))
    )
      dead.push(target);
  }
  return { plain: [...plain], dead, tried: targets.size };
}

export default function (open) {
  async function assertLinked(file, settings, mayBePlain) {
    const page = await open(file);
    const addresses = settings.flatMap((setting) =>
      VIEWS.map((view) => `#view=${view}&${setting}`),
    );
    const { plain, dead, tried } = await page.page.evaluate(crawl, addresses);
    assert.ok(tried > 10);
    assert.deepEqual(dead, []);
    assert.deepEqual(
      plain.filter((text) => !mayBePlain?.test(text)),
      [],
    );
    await page.close();
  }

  // The page holds a system header only if a line of it has a cost.
  const IN_HEADER = /^\w+(\.h|\.tcc)?:\d+$/;

  it("links every name, thread, lock and line, wherever the switches stand", () =>
    assertLinked(
      report("--base", "store.bough", "store-changed.bough"),
      ["", "thread=1", "tag=set", "system=hide", "system=show&metric=calls"],
      IN_HEADER,
    ));

  it("links to no source that the page lacks", () =>
    assertLinked(report("--no-source", "store.bough"), [""], /:\d+$/));

  it("links the threads and lines of sharing, and the paths of growth", async () => {
    build("../sharing/Inputs/stages.c", "linked", "--bough-mode=sharing");
    const inputs = ["012", "0112", "01112"].map((stages) => {
      bough("record", "--param", `n=${stages.length}`, "-o", `${stages}.bough`, "./linked", stages);
      return `${stages}.bough`;
    });
    await assertLinked(report(inputs[1]), [""], IN_HEADER);
    // Each run has a thread of one number, so that number stands for no single thread.
    await assertLinked(report(...inputs), [""], RegExp(`^#\\d$|${IN_HEADER.source}`));
  });

  const scrollOf = (page, selector) =>
    page.page.locator(selector).evaluate((it) => Math.round(it.scrollTop));

  it("comes back to the open branches, the search and the scroll position", async () => {
    const stacks = [...Array(200).keys()].map((i) => `main;f${i};g${i};h${i} ${1000 - i}\n`);
    const page = await open(report(write("bushy.folded", stacks.join(""))), "#view=tree");
    await page.page.click("#contexts .more");
    await page.page.click("#contexts tr:has-text('f0') .twisty");
    await page.page.click("#contexts tr:has-text('f77') .twisty");
    await page.page
      .locator("#contexts a:has-text('g77')")
      .evaluate((it) => it.scrollIntoView({ block: "center" }));
    await page.settle();
    const rows = await page.texts("#contexts .name");
    const scroll = await scrollOf(page, "main");
    assert.ok(scroll > 0 && rows.includes("g77") && !rows.includes("g0"));
    await page.click("#contexts a:has-text('g77')");
    for (const comeBack of [() => page.back(), () => page.reload()]) {
      await comeBack();
      assert.deepEqual(await page.texts("#contexts .name"), rows);
      assert.equal(await scrollOf(page, "main"), scroll);
    }

    await page.tab("Tables");
    await page.navigate(() => page.page.fill("#search", "g1"));
    await page.page.click("th button:text-is('Function')");
    await page.choose("Modules");
    await page.choose("Functions");
    assert.equal(await page.text("[aria-sort=ascending]"), "Function");
    await page.click("#functions a:has-text('g170')");
    await page.back();
    assert.equal(await page.page.inputValue("#search"), "g1");
    assert.equal(await page.text("#matches"), "111 names");
    assert.ok((await scrollOf(page, "main")) > 0);
    await page.close();
  });

  it("comes back to the same depth of a flame graph", async () => {
    const stack = [...Array(200).keys()].map((i) => `f${i}`).join(";");
    const page = await open(report(write("tall.folded", `${stack} 1\n`)), "#view=flame");
    await page.page.locator("#flame").evaluate((it) => it.scrollTo(0, 1500));
    await page.settle();
    await page.tab("Summary");
    await page.back();
    assert.equal(await scrollOf(page, "#flame"), 1500);
    await page.close();
  });
}
