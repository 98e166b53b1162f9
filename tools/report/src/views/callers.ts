import { figures, h, hint, link, section, type Child } from "../dom";
import { baseName, grouped, quantity, share } from "../format";
import { frameColumn, placeLink, prunedHint } from "../frames";
import type { Scene, View } from "../scene";
import { exactly } from "../search";
import { costColumn, countColumn, table } from "../table";
import { loopTable } from "./tables";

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
        frameColumn("Function", frames, (edge) => frames[graph[side][edge]]),
      ],
      {
        id: `${side}s`,
        sort: "Inclusive",
        limit: 20,
        empty: omitted > 0 ? "" : `It has no ${side}.`,
      },
    ),
    prunedHint(omitted, side),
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
  const place = (site: number) =>
    line[site] > 0 ? `${baseName(files[file[site]])}:${line[site]}` : "unknown";
  return section(
    "Calling lines",
    table(
      sites,
      [
        costColumn("Inclusive", (site) => inclusive[site], whole),
        countColumn("Calls", (site) => calls[site]),
        frameColumn("Caller", frames, (site) => frames[graph.caller[edge[site]]]),
        {
          title: "Line",
          value: place,
          cell: (site) => [
            line[site] > 0
              ? link(
                  { view: "source", file: files[file[site]], line: String(line[site]) },
                  place(site),
                )
              : place(site),
            estimated[site] > 0 && h("span", { class: "faint" }, " (the cost is an estimate)"),
          ],
        },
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

export const callers: View = {
  id: "callers",
  title: "Callers",
  key: "4",
  switches: ["metric", "thread", "system"],
  render(scene) {
    const { slice, metric, state } = scene;
    const row = state.function
      ? slice.frames.findIndex(({ name }) => name === state.function)
      : heaviestFunction(scene);
    if (row < 0)
      return hint(
        `${state.function ?? "A function"} is not among the frames that the switches above leave. `,
        link({ view: "tables" }, "Choose another."),
      );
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
        placeLink(frame),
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
      hint(
        "Shares are of this function's inclusive cost. A recursive call is also part of the call that began the recursion, so they can add up to more than 100%.",
      ),
      slice.frames.some(({ owner }) => owner === row) &&
        section("Its loops", loopTable(scene, undefined, row)),
    ];
  },
};
