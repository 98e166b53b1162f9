// Cost and the gate's verdict, held against `bough check` and `bough diff`.

import assert from "node:assert/strict";
import { it } from "node:test";
import { bough, build, json, report, write } from "./commands.mjs";
import { sameRows } from "./expect.mjs";

const placesOf = ({ dearer, cheaper }) => [...dearer, ...cheaper].map((it) => [it.name, it.change]);

/** The first line that the command prints, with the page's arrow. */
const verdictOf = (...inputs) =>
  bough("check", ...inputs)
    .split("\n")[0]
    .replace("->", "→");

export default function (open) {
  const shownPlaces = async (page) =>
    (await page.rows("places")).map((it) => [it.Place, it.Change]);

  it("opens on cost, with the verdict and the places of a regression", async () => {
    const inputs = ["store.bough", "store-changed.bough"];
    const page = await open(report("--base", ...inputs));
    assert.equal(await page.page.inputValue("#metric"), "cost");
    assert.match(await page.text("#verdict"), /^Regression/);
    assert.equal(await page.text("#verdict"), verdictOf(...inputs));
    await page.click("h2 a:text-is('The gate')");
    sameRows(await shownPlaces(page), placesOf(json("check", ...inputs)));
    await page.choose("Causes");
    sameRows(await shownPlaces(page), placesOf(json("diff", ...inputs)));
    await page.click("#places a:has-text('store.cpp') >> nth=0");
    assert.match(await page.text("[aria-selected]"), /round < Rounds/);
    await page.close();
  });

  it("says which filters the page and its verdict are subject to", async () => {
    const inputs = ["store.bough", "store-changed.bough"];
    const page = await open(report("--focus", "keep", "--base", ...inputs));
    assert.match(await page.text("#filters"), /--focus keep/);
    assert.equal(await page.text("#verdict"), verdictOf("--focus", "keep", ...inputs));
    assert.equal(await page.text("#verdict + .hint code"), "bough check --focus keep");
    await page.close();
  });

  it("passes what became cheaper, against a baseline", async () => {
    bough("baseline", "store-changed.bough", "-o", "baseline.bough");
    const page = await open(report("--base", "baseline.bough", "store.bough"));
    assert.match(await page.text("#verdict"), /^No regression/);
    assert.equal(await page.text("#verdict"), verdictOf("baseline.bough", "store.bough"));
    await page.close();
  });

  it("judges counts where there is no cost", async () => {
    bough("record", "-o", "small.bough", "./orders", "100");
    const inputs = ["small.bough", "old.bough"];
    const page = await open(report("--base", ...inputs), "#view=diff&by=gate");
    assert.ok(verdictOf(...inputs).startsWith(await page.text("#verdict")));
    sameRows(
      (await page.rows("regressions")).map((it) => [it.Context, it.Metric, it.Before, it.After]),
      json("check", ...inputs).regressions.map((it) => [it.name, it.metric, it.before, it.after]),
    );
    await page.close();
  });

  it("gives no verdict on a run that crashed, or on samples alone", async () => {
    build("Inputs/orders.cpp", "crashing");
    assert.throws(() => bough("record", "-o", "crashed.bough", "./crashing"));
    const page = await open(report("--base", "old.bough", "crashed.bough"));
    assert.match(await page.text("#verdict"), /^The gate gives no verdict: this profile: /);
    await page.close();

    const sampled = write("sampled.folded", "main 5\n");
    const other = await open(report("--base", sampled, sampled));
    assert.deepEqual(await other.texts("#verdict"), []);
    await other.close();
  });
}
