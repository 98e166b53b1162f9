// Imported profiles that are odd, deep or large.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { inflateSync } from "node:zlib";
import { json, report, write } from "./commands.mjs";
import { sameRows } from "./expect.mjs";

const NAMES = [
  "</script><b>x",
  'a" color="red',
  'operator""_km',
  "=1+1",
  "esc\x1b[31m",
  "<img src=x onerror=alert(1)>",
  "a&view=graph#%zz",
  "__proto__",
];

async function visitEveryTab(page, check = () => {}) {
  for (const title of await page.page.locator("nav a[title]").allTextContents()) {
    await page.tab(title);
    assert.notEqual(await page.text("main"), "", title);
    await check(title);
  }
}

export default function (open) {
  it("keeps names as text", async () => {
    const lines = (weight) => NAMES.map((name, i) => `main;${name} ${weight * (i + 1)}\n`).join("");
    const file = report("--base", write("was.folded", lines(1)), write("<i>.folded", lines(2)));
    const page = await open(file, "#view=tables");
    sameRows(
      (await page.rows("functions")).map((it) => it.Function),
      ["main", ...NAMES],
    );
    for (const name of NAMES) {
      await page.navigate(() => page.page.getByTitle(name, { exact: true }).click());
      assert.equal(await page.text("h1"), name);
      await page.tab("Tables");
    }
    await visitEveryTab(page, async () => {
      assert.equal(await page.page.locator("img, [color], [onerror], b:text-is('x')").count(), 0);
    });
    await page.close();
  });

  it("says how to record what a profile lacks, and what was skipped", async () => {
    const page = await open(report(write("plain.folded", "A title\nmain;f 3\n")));
    assert.match(await page.text(".warning"), /skipped/);
    const lacking = await page.page.locator("nav a.faint").allTextContents();
    assert.ok(lacking.includes("Diff") && lacking.includes("Growth"));
    for (const title of lacking) {
      await page.tab(title);
      assert.match(await page.text(".missing pre"), /bough record/);
    }
    await page.close();
  });

  it("shows a call graph that has no contexts", async () => {
    const text = "events: Ir\nfn=main\n1 5\ncfn=f\ncalls=3 1\n1 30\nfn=f\n1 30\n";
    const graph = write("callgrind.out", `# callgrind format\n${text}`);
    const page = await open(report("--base", graph, graph), "#view=callers&function=f");
    assert.deepEqual(await page.rows("callers"), [{ Inclusive: 30, Calls: 3, Function: "main" }]);
    await page.tab("Flame graph");
    assert.match(await page.text(".missing"), /no calling contexts/);
    await visitEveryTab(page);
    await page.close();
  });

  it("keeps Java's overloads apart", async () => {
    const file = fileURLToPath(new URL("../formats/Inputs/sample.jfr-json", import.meta.url));
    const page = await open(report(file), "#view=tables");
    const names = (await page.rows("functions")).map((it) => it.Function);
    assert.equal(new Set(names.filter((name) => name.startsWith("a/B.f ("))).size, 2);
    await page.close();
  });

  it("shows a stack of 100,000 frames", async () => {
    const stack = Array.from({ length: 100_000 }, (_, i) => `f${i % 50}`).join(";");
    const deep = write("deep.folded", `${stack} 7\n`);
    const page = await open(report("--base", deep, deep), "#view=flame&zoom=70000");
    assert.match(await page.text("#details"), /^f49.*7 {2}100.0%/);
    await visitEveryTab(page);
    await page.close();
  });

  it("prunes a large profile, says so, and keeps its figures", async () => {
    const lines = Array.from(
      { length: 120_000 },
      (_, i) => `main;a${i % 400};b${Math.floor(i / 400)} ${1 + ((i * i) % 997)}\n`,
    );
    const large = write("large.folded", lines.join(""));
    const file = report(large);
    assert.ok(statSync(file).size < 10e6);
    const page = await open(file);
    assert.match(await page.text("#pruned"), /40,401 of 120,401 contexts/);
    await page.tab("Tables");
    sameRows(
      (await page.rows("functions")).map((it) => [it.Function, it.Self, it.Inclusive]),
      json("top", large).functions.map((it) => [it.name, it.self, it.inclusive]),
    );

    // With what stands for the pruned ones, children make up their parent.
    for (const [name, part] of [
      ["slice", ({ tree }) => tree],
      ["bottom-up", (tree) => tree],
    ]) {
      const packed = await page.text(`[id='${name}/collapse/all']`);
      const { depth, frame, costs } = part(JSON.parse(inflateSync(Buffer.from(packed, "base64"))));
      const { self, inclusive } = costs[0];
      const sums = [...self];
      const path = [];
      depth.forEach((level, row) => {
        path[level] = row;
        if (level > 0) sums[path[level - 1]] += inclusive[row];
      });
      assert.ok(frame.lastIndexOf(-1) > 0);
      assert.ok(sums.every((sum, row) => sum === inclusive[row]));
    }
    await page.close();
  });
}
