import { go } from "../address";
import type { CostTree, Frame } from "../data";
import { figures, h, legend, link, type Child } from "../dom";
import { flameGraph } from "../flamegraph";
import { grouped, mean, quantity, share } from "../format";
import { countsLabel, isScope, noContexts } from "../frames";
import { Tree } from "../outline";
import { countMatches, isSought, type Scene, type View } from "../scene";
import { isBottomUp, orderedTree, orderSwitch } from "./contexts";

const KINDS: [swatch: string, meaning: string][] = [
  ["function", "function"],
  ["loop", "loop"],
  ["system", "system header"],
  ["library", "library or kernel"],
  ["other", "placeholder"],
];

function swatchOf(frame: Frame): string {
  if (isScope(frame)) return "loop";
  if (frame.kind === "library" || frame.name === "[kernel]") return "library";
  return frame.kind === "placeholder" ? "other" : frame.system ? "system" : "function";
}

/** Functions get shades of one hue, the same for a name wherever it stands. */
function colourOf(frame: Frame, theme: (name: string) => string): string {
  if (swatchOf(frame) !== "function") return theme(swatchOf(frame));
  let hash = 0;
  for (let i = 0; i < frame.name.length; i++) hash = (hash * 31 + frame.name.charCodeAt(i)) % 9973;
  return `hsl(${105 + (hash % 60)} ${theme("function-tone")})`;
}

function details(scene: Scene, data: CostTree, tree: Tree, row: number): Child {
  const { metric, slice, links } = scene;
  const { self, inclusive } = data.costs[scene.column];
  const frame = tree.frame(row);
  const cost = (value: number) => `${quantity(value, metric.unit)}  ${share(value, metric.total)}`;
  // Bottom-up, the counts are those of the frame at the top.
  const counted = isBottomUp(scene) && row > 0 ? tree.frame(tree.path(row)[0]) : frame;
  const [calls, iterations] = [data.calls[row], data.iterations[row]];
  const times = slice.metrics.flatMap(({ name, unit }, column): [string, string][] =>
    unit === "nanoseconds" && name !== metric.name
      ? [[name, quantity(data.costs[column].inclusive[row], unit)]]
      : [],
  );
  const isCount = metric.name === "calls" || metric.name === "iterations";
  const runs = counted.kind === "loop" ? iterations : calls;
  return [
    h(
      "p",
      {},
      links.frame(frame, slice.frames),
      " ",
      h(
        "span",
        { class: "place" },
        links.place(frame),
        counted !== frame && [" on the way to ", links.frame(counted, slice.frames)],
      ),
    ),
    figures([
      [isCount ? `${metric.name} within` : metric.name, cost(inclusive[row])],
      ["self", !isBottomUp(scene) && cost(self[row])],
      ...times,
      [isScope(counted) ? "reached" : "calls", calls > 0 && grouped(calls)],
      ["iterations", iterations > 0 && grouped(iterations)],
      ["per entry", iterations > 0 && calls > 0 && mean(iterations / calls)],
      [
        counted.kind === "loop" ? "per iteration" : "per call",
        runs > 0 && metric.unit !== "count" && quantity(inclusive[row] / runs, metric.unit),
      ],
    ]),
  ];
}

export const flame: View = {
  id: "flame",
  title: "Flame graph",
  key: "2",
  switches: ["metric", "thread or tag", "system", "search"],
  async render(scene) {
    const data = await orderedTree(scene);
    if (!data) return noContexts();
    const { metric } = scene;
    const tree = new Tree(data, scene.slice.frames);
    const { inclusive } = data.costs[scene.column];
    const zoom = tree.find(scene.state.zoom);
    countMatches(scene, tree);
    const found =
      scene.search &&
      tree
        .outermost((frame) => isSought(scene, frame))
        .reduce((sum, row) => sum + inclusive[row], 0);
    return [
      h(
        "div",
        { class: "toolbar" },
        orderSwitch(scene, data),
        zoom > 0 && link({ zoom: "" }, "Zoom out"),
        found !== undefined &&
          h(
            "span",
            { id: "found" },
            `Found ${quantity(found, metric.unit)}, ${share(found, metric.total) || "0%"}`,
          ),
        legend(
          KINDS.filter(([swatch]) => scene.slice.frames.some((it) => swatchOf(it) === swatch)),
        ),
      ),
      flameGraph({
        tree,
        widths: inclusive,
        zoom,
        onZoom: (row) => go({ zoom: row === 0 ? "" : String(row) }),
        paint: (row, theme) => ({
          colour: colourOf(tree.frame(row), theme),
          faded: !isSought(scene, tree.frame(row)),
        }),
        caption: (row) =>
          [
            quantity(inclusive[row], metric.unit),
            !isBottomUp(scene) && countsLabel(tree.frame(row), data, row),
          ]
            .filter(Boolean)
            .join(" · "),
        details: (row) => details(scene, data, tree, row),
      }),
    ];
  },
};
