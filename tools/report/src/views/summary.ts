import type { Advice, Diff, Subject } from "../data";
import { figures, h, hint, link, section, type Child } from "../dom";
import { counted, grouped, place, quantity, share } from "../format";
import { countsLabel, frameName, isScope, placeLink } from "../frames";
import { Tree } from "../outline";
import { optionalPart } from "../parts";
import type { Scene, View } from "../scene";
import { costColumn, table } from "../table";
import { causeTable, diffColumn, totalChange } from "./changes";
import { collapsedHint } from "./contexts";
import { functionTable, loopTable } from "./tables";

function warnings({ index: { subject, base, threads, threadCount }, slice }: Scene): Child {
  const pruned = [
    slice.tree?.omitted &&
      `${grouped(slice.tree.omitted)} of ${counted(slice.tree.contexts, "context")}`,
    slice.flat.omitted && `${grouped(slice.flat.omitted)} functions and loops`,
    slice.graph.omitted && `${counted(slice.graph.omitted, "edge")} of the call graph`,
  ].filter(Boolean);
  return [
    subject.warnings.map((text) => h("p", { class: "warning" }, text)),
    base?.warnings.map((text) => h("p", { class: "warning" }, `In the base: ${text}`)),
    pruned.length > 0 &&
      h(
        "p",
        { class: "notice", id: "pruned" },
        `To keep the page small, what costs least was pruned: ${pruned.join(", ")}. `,
        "The figures that remain are those of the whole profile.",
      ),
    threadCount > Math.max(threads.length, 1) &&
      h(
        "p",
        { class: "notice" },
        `The thread switch has the ${threads.length} heaviest of ${grouped(threadCount)}.`,
      ),
  ];
}

function facts({ facts }: Subject): Child {
  const items = facts.map(({ name, value }) =>
    h("span", {}, h("span", { class: "faint" }, `${name} `), value),
  );
  return h("p", { class: "facts" }, items);
}

function hotPath({ slice, column, metric }: Scene): Child {
  if (!slice.tree) return false;
  const counts = slice.tree;
  const { hotPath, inclusive, self } = slice.tree.costs[column];
  const tree = new Tree(slice.tree, slice.frames);
  // A long path loses its middle, as its end is the answer.
  const rows = hotPath.length > 24 ? [...hotPath.slice(0, 8), ...hotPath.slice(-16)] : hotPath;
  const name = (row: number) => {
    const frame = tree.frame(row);
    return [
      link({ view: "flame", zoom: String(row) }, isScope(frame) && "\u2003", frameName(frame)),
      h("span", { class: "place" }, countsLabel(frame, counts, row) || place(frame)),
    ];
  };
  return section(
    "Hot path",
    table(
      rows,
      [
        costColumn("Inclusive", (row) => inclusive[row], metric),
        {
          title: "Self",
          value: (row) => self[row],
          cell: (row) => self[row] !== 0 && quantity(self[row], metric.unit),
        },
        { title: "Context", wide: true, value: (row) => tree.frame(row).name, cell: name },
      ],
      { id: "hot", empty: "No context has any cost." },
    ),
    rows.length < hotPath.length &&
      hint(`${counted(hotPath.length - rows.length, "step")} after the eighth not shown.`),
  );
}

function changes(scene: Scene, diff: Diff): Child {
  // A count shows a change that is too small for the samples.
  const chosen = diff.metrics[diffColumn(scene, diff)];
  const metric = [chosen, ...diff.metrics].find(({ causeCount }) => causeCount) ?? chosen;
  return section(
    link({ view: "diff", metric: metric.name }, `What changed, in ${metric.name}`),
    h(
      "p",
      { class: "totals" },
      diff.metrics.filter(({ name }) => name !== "samples").map(totalChange),
    ),
    scene.thread !== "all" && hint("The comparison is of all threads."),
    diff.tree && causeTable(scene, diff, metric, 5),
  );
}

function advice(scene: Scene, { findings, frames }: Advice): Child {
  const shown = findings.slice(0, 4).map((finding) =>
    h(
      "div",
      { class: "finding" },
      h(
        "p",
        { class: "facts" },
        finding.path.slice(-1).map((frame) => frameName(frames[frame])),
        placeLink(finding),
        h("span", { class: "faint" }, `could save about ${share(finding.share, 1)}`),
      ),
      h("p", {}, finding.evidence),
      h("p", { class: "faint" }, finding.remedy),
    ),
  );
  return section(
    "What to try",
    (scene.thread !== "all" || scene.metric.name !== "cpu") &&
      hint("Advice is about the CPU time of all threads."),
    shown,
    findings.length > shown.length && hint("`bough advise` has more."),
  );
}

export const summary: View = {
  id: "summary",
  title: "Summary",
  key: "1",
  switches: ["metric", "thread", "system"],
  async render(scene) {
    const { index, slice } = scene;
    const diff = await optionalPart<Diff>(`diff/${scene.system}`);
    const findings = await optionalPart<Advice>("advice");
    // The instruction mix would crowd out the rest.
    const others = slice.metrics.filter((it) => it !== scene.metric && !it.name.startsWith("ops-"));
    return [
      h(
        "div",
        { class: "totals", id: "totals" },
        figures(
          [scene.metric, ...others].map(({ name, unit, total }) => [name, quantity(total, unit)]),
        ),
        facts(index.subject),
      ),
      warnings(scene),
      collapsedHint(scene),
      diff && changes(scene, diff),
      h(
        "div",
        { class: "columns" },
        h("div", {}, hotPath(scene), findings && advice(scene, findings)),
        h(
          "div",
          {},
          section(link({ view: "tables" }, "Heaviest functions"), functionTable(scene, 8)),
          slice.frames.some(({ kind }) => kind === "loop") &&
            section(link({ view: "tables", by: "loop" }, "Heaviest loops"), loopTable(scene, 6)),
        ),
      ),
    ];
  },
};
