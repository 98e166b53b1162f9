// The heat maps and the stages of a pipeline, held against the commands' JSON.

import assert from "node:assert/strict";
import { it } from "node:test";
import { bough, build, json, report } from "./commands.mjs";
import { sameRows } from "./expect.mjs";

const cellsOf = (matrix) =>
  matrix
    .flatMap((row, writer) => row.map((bytes, reader) => [writer, reader, bytes]))
    .filter((cell) => cell[2]);

export default function (open) {
  it("draws the matrix of the program and of a loop, and the stages", async () => {
    build("../sharing/Inputs/stages.c", "stages", "--bough-mode=sharing");
    bough("record", "-o", "stages.bough", "./stages", "01123");
    const page = await open(report("stages.bough"));
    await page.tab("Sharing");
    const drawn = () =>
      page.page
        .locator("[data-cell]")
        .evaluateAll((all) => all.map((it) => JSON.parse(it.dataset.cell)));

    const { matrix, contexts } = json("sharing", "stages.bough");
    const { pattern, pipeline } = json("patterns", "stages.bough");
    sameRows(await drawn(), cellsOf(matrix));
    assert.match((await page.figures("#traffic")).pattern, RegExp(`^${pattern}`));
    const numbered = json("threads", "stages.bough").threads;
    const nameOf = (number) => {
      const { tid, name, routine } = numbered.find((it) => it.number === number);
      return `#${number} ${tid} ${name}: ${routine}`;
    };
    assert.deepEqual(
      await page.texts(".stage .threads"),
      pipeline.stages.map(({ threads }) => threads.map(nameOf).join(", ")),
    );
    await page.click(".stage a >> nth=-1");
    const last = pipeline.stages.at(-1).threads.at(-1);
    assert.equal(await page.text("#thread option:checked"), nameOf(last));
    await page.back();

    for (const loop of contexts.filter(({ kind }) => kind === "loop")) {
      await page.click(`#scopes a:has-text("${loop.name}")`);
      sameRows(await drawn(), cellsOf(loop.matrix));
    }
    assert.ok(await page.state("scope"));
    await page.close();
  });

  it("shows a pipeline whose last stage adds into a global", async () => {
    build("../sharing/Inputs/total.c", "total", "--bough-mode=sharing", "-O2");
    bough("record", "-o", "total.bough", "./total");
    const page = await open(report("total.bough"));
    await page.tab("Sharing");
    assert.match((await page.figures("#traffic")).pattern, /^pipeline/);
    assert.equal(
      await page.page.locator("#evidence").textContent(),
      json("patterns", "total.bough").evidence,
    );
    assert.deepEqual(
      (await page.texts(".stage .threads")).map((it) => it[1]),
      [..."1234"],
    );
    await page.close();
  });

  it("lists the phases that the command finds", async () => {
    const source = "../../lib/sharing/training/Inputs/mixed/advect-and-project.c";
    build(source, "mixed", "--bough-mode=sharing", "-O2", "-lm");
    bough("record", "-o", "mixed.bough", "./mixed", "advect-and-project", "8", "64", "1");
    const page = await open(report("mixed.bough"));
    await page.tab("Sharing");
    const rows = await page.page.locator("#phases tbody tr").allTextContents();
    const { phases } = json("patterns", "mixed.bough");
    assert.equal(phases.length, 2);
    phases.forEach(({ name, pattern }, i) => assert.match(rows[i], RegExp(`${pattern}.*${name}`)));
    await page.close();
  });
}
