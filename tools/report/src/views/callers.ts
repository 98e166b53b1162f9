import { figures, h, hint, link, notice, section, type Child } from "../dom";
import { grouped, place, quantity, share } from "../format";
import { frameColumn, isScope, prunedHint } from "../frames";
import type { Scene, View } from "../scene";
import { exactly } from "../search";
import { costColumn, countColumn, table } from "../table";
import { loopTable } from "./tables";

function overlapNotice(): Child {
  return notice(
    "These add up to more than 100%, as the function is recursive: ",
    "an inner call is also a part of the call that began the recursion.",
  );
}

function edgeTable(scene: Scene, row: number, side: "caller" | "callee"): Child {
  const { graph, flat, frames } = scene.slice;
  const { inclusive } = graph.costs[scene.column];
  const near = side === "caller" ? graph.callee : graph.caller;
  const edges = [...near.keys()]
    .filter((edge) => near[edge] === row)
    .sort((a, b) => graph.calls[b] - graph.calls[a]);
  const omitted = flat[`${side}s`][row] - edges.length;
  const whole = { unit: scene.metric.unit, total: flat.costs[scene.column].inclusive[row] };
  return section(
    side === "caller" ? "Called by" : "Calls",
    table(
      edges,
      [
        costColumn("Inclusive", (edge) => inclusive[edge], whole),
        graph.calls.some(Boolean) && countColumn("Calls", (edge) => graph.calls[edge]),
        frameColumn("Function", scene.links, frames, (edge) => frames[graph[side][edge]]),
      ],
      {
        id: `${side}s`,
        sort: "Inclusive",
        limit: 20,
        empty: omitted > 0 ? "" : `It has no ${side}.`,
      },
    ),
    prunedHint(omitted, side),
    edges.reduce((sum, edge) => sum + inclusive[edge], 0) > whole.total && overlapNotice(),
  );
}

function siteTable(scene: Scene, row: number): Child {
  const { graph, flat, frames } = scene.slice;
  const { files, file, line, edge, calls, costs } = graph.sites;
  const { inclusive, estimated } = costs[scene.column];
  const sites = [...edge.keys()]
    .filter((site) => graph.callee[edge[site]] === row)
    .sort((a, b) => calls[b] - calls[a]);
  if (sites.length === 0) return false;
  const whole = { unit: scene.metric.unit, total: flat.costs[scene.column].inclusive[row] };
  const where = (site: number) => ({ file: files[file[site]], line: line[site] });
  return section(
    "Calling lines",
    table(
      sites,
      [
        costColumn("Inclusive", (site) => inclusive[site], whole),
        countColumn("Calls", (site) => calls[site]),
        {
          title: "Line",
          value: (site) => (line[site] > 0 ? place(where(site)) : "unknown"),
          cell: (site) => [
            line[site] > 0 ? scene.links.place(where(site)) : "unknown",
            estimated[site] > 0 && h("span", { class: "faint" }, " (the cost is an estimate)"),
          ],
        },
        frameColumn("Caller", scene.links, frames, (site) => frames[graph.caller[edge[site]]]),
      ],
      { id: "sites", sort: "Inclusive", limit: 20 },
    ),
  );
}

function heaviestFunction({ slice: { frames, flat }, column }: Scene): number {
  const { self } = flat.costs[column];
  const functions = [...frames.keys()].filter((row) => frames[row].kind === "function");
  return functions.reduce((best, row) => (self[row] > self[best] ? row : best), functions[0] ?? -1);
}

/** With other system frames in sight, a function's name may be longer or shorter. */
function absence({ state, slice: { frames }, links }: Scene): Child {
  const stem = (name: string) => name.split(/[ (<#]/)[0];
  const sought = state.function;
  const alike = frames.filter((it) => sought && !isScope(it) && stem(it.name) === stem(sought));
  return [
    hint(
      sought
        ? `With the switches as they stand, the page has no ${sought}. `
        : "No function has any cost. ",
      link({ view: "tables" }, "Choose another."),
    ),
    alike.length > 0 &&
      section(
        "Functions of a like name",
        table(alike, [frameColumn("Function", links, frames, (it) => it)], { id: "alike" }),
      ),
  ];
}

export const callers: View = {
  id: "callers",
  title: "Callers",
  key: "4",
  switches: ["metric", "thread or tag", "system"],
  render(scene) {
    const { slice, metric, state } = scene;
    const row = state.function
      ? slice.frames.findIndex(({ name, owner }) => name === state.function && owner === undefined)
      : heaviestFunction(scene);
    if (row < 0) return absence(scene);
    const frame = slice.frames[row];
    const { self, inclusive } = slice.flat.costs[scene.column];
    const calls = slice.flat.calls[row];
    const cost = (value: number) =>
      `${quantity(value, metric.unit)}  ${share(value, metric.total)}`;
    return [
      h("h1", {}, frame.name),
      h(
        "p",
        { class: "facts" },
        scene.links.place(frame),
        slice.tree &&
          link({ view: "flame", search: exactly(frame.name) }, "Find in the flame graph"),
      ),
      frame.fullName && h("p", { class: "signature", title: frame.fullName }, frame.fullName),
      figures([
        ["inclusive", cost(inclusive[row])],
        ["self", cost(self[row])],
        ["calls", calls > 0 && grouped(calls)],
        [
          "per call",
          calls > 0 && metric.unit !== "count" && quantity(inclusive[row] / calls, metric.unit),
        ],
      ]),
      h(
        "div",
        { class: "columns" },
        edgeTable(scene, row, "caller"),
        edgeTable(scene, row, "callee"),
      ),
      siteTable(scene, row),
      hint("The shares above are of this function's inclusive cost."),
      slice.frames.some(({ owner }) => owner === row) &&
        section("Its loops", loopTable(scene, undefined, row)),
    ];
  },
};
