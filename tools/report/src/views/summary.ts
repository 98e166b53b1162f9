import type { Advice, Diff, DiffMetric, Gate, Slice, Subject, Tags } from "../data";
import { command, figures, h, hint, link, notice, section, type Child } from "../dom";
import { counted, grouped, quantity, share } from "../format";
import { countsLabel, frameName, isScope } from "../frames";
import type { Links } from "../links";
import { Tree } from "../outline";
import { optionalPart, part } from "../parts";
import { linksToAll, type Scene, type View } from "../scene";
import { costColumn, table } from "../table";
import { causeTable, diffColumn, totalChange } from "./changes";
import { collapsedHint } from "./contexts";
import { gate } from "./gate";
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
      notice(`The thread switch has the ${threads.length} heaviest of ${grouped(threadCount)}.`),
  ];
}

function facts({ facts }: Subject): Child {
  const items = facts.map(({ name, value }) =>
    h("span", {}, h("span", { class: "faint" }, `${name} `), value),
  );
  return h("p", { class: "facts" }, items);
}

function hotPath({ slice, column, metric, links }: Scene): Child {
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
      " ",
      h("span", { class: "place" }, countsLabel(frame, counts, row) || links.place(frame)),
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

function changes(scene: Scene, links: Links, diff: Diff): Child {
  // A count shows a change that is too small for the samples.
  const chosen = diff.metrics[diffColumn(scene, diff)];
  const weightOf = ({ causes, total }: DiffMetric) =>
    Math.max(0, ...(causes ?? []).map(({ delta }) => Math.abs(delta[1] - delta[0]))) /
    Math.max(total[0], total[1], 1);
  const ofWork = diff.metrics.filter(({ name }) => ["cost", "calls", "iterations"].includes(name));
  const metric = chosen.causeCount
    ? chosen
    : ofWork.reduce((best, it) => (weightOf(it) > weightOf(best) ? it : best), chosen);
  return section(
    link({ view: "diff", metric: metric.name }, `What changed, in ${metric.name}`),
    h(
      "p",
      { class: "totals" },
      diff.metrics.filter(({ name }) => name !== "samples").map(totalChange),
    ),
    hint(
      `The base is ${scene.index.base?.title}.`,
      scene.system === "collapse" &&
        scene.index.systems.length > 1 &&
        " A comparison also counts the calls among system headers.",
    ),
    (scene.thread || scene.tag) && notice("The comparison is of all threads and tags."),
    diff.remarks.map((text) => notice(`Note: ${text}`)),
    // For cost, the gate has listed the places.
    diff.tree && !metric.places && causeTable(scene, links.in(metric.name), diff, metric, 5),
  );
}

function tagTable({ index, metric, column, tag }: Scene, { tags }: Tags, total: number): Child {
  const name = (row: number) =>
    link(
      { view: "flame", tag: index.tags[row], thread: "" },
      h("span", { class: index.tags[row] === tag && "chosen" }, index.tags[row]),
    );
  return section(
    "Tags",
    table(
      [...tags.keys()],
      [
        costColumn("In all threads", (row) => tags[row].totals[column], { ...metric, total }),
        { title: "Tag", wide: true, value: (row) => index.tags[row], cell: name },
      ],
      { id: "tags", sort: "In all threads", limit: 6 },
    ),
    index.tagCount > tags.length && hint(`These are the heaviest of ${grouped(index.tagCount)}.`),
  );
}

async function advice(scene: Scene, { findings, frames }: Advice): Promise<Child> {
  const shown = findings.slice(0, 4).map(async (finding) => {
    const frame = frames.at(finding.path.at(-1) ?? frames.length);
    // Advice sees system frames, which the other figures may not.
    const links = (await linksToAll(scene, frame?.system ? "show" : undefined)).in("cpu");
    return h(
      "div",
      { class: "finding" },
      h(
        "p",
        { class: "facts" },
        frame && links.frame(frame, frames),
        links.place(finding),
        h("span", { class: "faint" }, `could save about ${share(finding.share, 1)}`),
      ),
      h("p", {}, finding.evidence),
      h("p", { class: "faint" }, finding.remedy),
    );
  });
  const { thread, tag, metric, system, index } = scene;
  return section(
    "What to try",
    (thread || tag || metric.name !== "cpu" || system !== index.system) &&
      notice("Advice is about all the CPU time, whatever the switches above say."),
    await Promise.all(shown),
    findings.length > shown.length && hint(command("bough advise"), " has more."),
  );
}

export const summary: View = {
  id: "summary",
  title: "Summary",
  key: "1",
  switches: ["metric", "thread or tag", "system"],
  async render(scene) {
    const { index, slice } = scene;
    const diff = await optionalPart<Diff>(`diff/${scene.system}`);
    const verdict = await optionalPart<Gate>("gate");
    const compared = diff && (await linksToAll(scene)).comparing();
    const findings = await optionalPart<Advice>("advice");
    const tags = await optionalPart<Tags>(`tags/${scene.system}`);
    const all = tags && (await part<Slice>(`slice/${scene.system}/all`));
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
      compared && [
        verdict &&
          section(
            link({ view: "diff", by: "gate" }, "The gate"),
            await gate(scene, verdict, { limit: 5 }),
          ),
        changes(scene, compared, diff),
      ],
      h(
        "div",
        { class: "columns" },
        h("div", {}, hotPath(scene), findings && (await advice(scene, findings))),
        h(
          "div",
          {},
          all && tagTable(scene, tags, all.metrics[scene.column].total),
          section(link({ view: "tables" }, "Heaviest functions"), functionTable(scene, 8)),
          slice.frames.some(({ kind }) => kind === "loop") &&
            section(link({ view: "tables", by: "loop" }, "Heaviest loops"), loopTable(scene, 6)),
        ),
      ),
    ];
  },
};
