import { go } from "../address";
import { Presence, type Diff, type DiffTree, type Frame, type Gate } from "../data";
import { choices, figures, h, legend, link, missing, notice, type Child } from "../dom";
import { flameGraph, type Paint } from "../flamegraph";
import { relative, signed, transition } from "../format";
import { isScope, noContexts, prunedHint } from "../frames";
import type { Links } from "../links";
import { Tree } from "../outline";
import { optionalPart } from "../parts";
import { countMatches, isSought, type Scene, type View } from "../scene";
import {
  causeTable,
  contextChanges,
  contextDelta,
  diffColumn,
  functionChanges,
  moveList,
  totalChange,
} from "./changes";
import { gate, placeTable } from "./gate";

/** Each context takes the room of its costlier side, so nothing is out of sight. */
function widthsOf(tree: Tree, { before, after }: DiffTree["costs"][number]): Float64Array {
  const widths = new Float64Array(tree.size);
  for (let row = tree.size - 1; row >= 0; row--) {
    widths[row] += Math.max(before.self[row], after.self[row], 0);
    if (row > 0) widths[tree.parent[row]] += widths[row];
  }
  return widths;
}

function differentialFlame(
  scene: Scene,
  links: Links,
  diff: Diff,
  data: DiffTree,
  column: number,
): Child {
  const { name, unit } = diff.metrics[column];
  const tree = new Tree(data, diff.frames);
  const deltaOf = (row: number) => contextDelta(data, column, row, "inclusive");

  const causes = new Map(
    diff.metrics[column].causes?.map(({ row, delta }) => [row, Math.abs(delta[1] - delta[0])]),
  );
  const greatest = Math.max(1, ...causes.values());
  countMatches(scene, tree);

  const paint = (row: number, theme: (name: string) => string): Paint => {
    const [before, after, significant] = deltaOf(row);
    const presence = data.presence[row];
    const hatched = presence !== Presence.Both;
    const faded = !isSought(scene, tree.frame(row));
    if (!significant && !hatched) return { colour: theme("other"), faded };
    // What only passes a change on, or only follows from one, is paler than its cause.
    const strength = hatched
      ? 1
      : causes.has(row)
        ? 0.3 + (0.7 * (causes.get(row) ?? 0)) / greatest
        : 0.2 *
          Math.min(
            1,
            (1.5 * Math.abs(after - before)) / Math.max(Math.abs(before), Math.abs(after)),
          );
    const hue = theme(
      (hatched ? presence === Presence.New : after > before) ? "worse-fill" : "better-fill",
    );
    return { colour: `rgb(${hue} / ${0.25 + 0.75 * strength})`, hatched, faded };
  };

  const details = (row: number) => {
    const frame = tree.frame(row);
    const delta = deltaOf(row);
    const [before, after, significant] = delta;
    const [selfBefore, selfAfter] = contextDelta(data, column, row, "self");
    const count = ({ before, after }: DiffTree["calls"]) =>
      before[row] + after[row] > 0 && transition(before[row], after[row], "count");
    const noise = significant || data.frame[row] < 0 ? "" : ", within the noise";
    return [
      h(
        "p",
        {},
        links.frame(frame, diff.frames),
        " ",
        h("span", { class: "place" }, links.placeOf(frame)),
      ),
      figures([
        [
          name === "calls" || name === "iterations" ? `${name} within` : name,
          transition(before, after, unit),
        ],
        [
          "change",
          before !== after &&
            `${signed(after - before, unit)}  ${relative(delta, data.presence[row])}${noise}`,
        ],
        ["self", transition(selfBefore, selfAfter, unit)],
        [isScope(frame) ? "reached" : "calls", count(data.calls)],
        ["iterations", count(data.iterations)],
      ]),
    ];
  };

  return flameGraph({
    tree,
    widths: widthsOf(tree, data.costs[column]),
    zoom: tree.find(scene.state.zoom),
    onZoom: (row) => go({ zoom: row === 0 ? "" : String(row) }),
    paint,
    caption: (row) => {
      const delta = deltaOf(row);
      const isChanged = delta[2] || data.presence[row] !== Presence.Both;
      return isChanged
        ? `${relative(delta, data.presence[row])} · ${transition(delta[0], delta[1], unit)}`
        : "";
    },
    details,
  });
}

const CHOICES: Record<string, string> = {
  flame: "Flame graph",
  cause: "Causes",
  function: "Functions",
  context: "Contexts",
  gate: "Gate",
};

export const diff: View = {
  id: "diff",
  title: "Diff",
  key: "d",
  switches: ["metric", "system", "search"],
  needs: "diff/*",
  names: async ({ system }) =>
    (await optionalPart<Diff>(`diff/${system}`))?.frames.map(({ name }) => name),
  async render(scene) {
    const data = await optionalPart<Diff>(`diff/${scene.system}`);
    if (!data)
      return missing(
        "To see what a change did, record before and after it:",
        "bough record -o before.bough -- ./app\nbough record -o after.bough -- ./app\nbough report --base before.bough after.bough",
      );
    const column = diffColumn(scene, data);
    const metric = data.metrics[column];
    const links = scene.links.in(metric.name).comparing();
    const verdict = await optionalPart<Gate>("gate");
    const offered = Object.keys(CHOICES).filter((key) => key !== "gate" || verdict);
    const by = offered.find((key) => key === scene.state.by) ?? (data.tree ? "flame" : "function");
    const content = () => {
      const { total, places, placeCount = 0 } = metric;
      const listing = { links, keeps: (...frames: Frame[]) => isSought(scene, ...frames) };
      if (by === "gate" && verdict) return gate(scene, verdict, listing);
      if (by === "function") return functionChanges(scene, links, data, metric);
      if (!data.tree) return noContexts();
      if (by === "cause")
        return [
          places
            ? placeTable({ total, places, placeCount }, data.frames, listing)
            : causeTable(scene, links, data, metric),
          moveList(links, data),
        ];
      const draw = by === "context" ? contextChanges : differentialFlame;
      return draw(scene, links, data, data.tree, column);
    };
    return [
      h(
        "div",
        { class: "toolbar" },
        choices(
          CHOICES[by],
          offered.map((by) => [CHOICES[by], { by }]),
        ),
        totalChange(metric),
        h("span", { id: "base", class: "faint" }, `The base is ${scene.index.base?.title}`),
        by === "flame" && scene.state.zoom && link({ zoom: "" }, "Zoom out"),
        by !== "function" && by !== "gate" && prunedHint(data.tree?.omitted ?? 0, "context"),
        by === "flame" &&
          legend([
            ["worse", "more"],
            ["better", "less"],
            ["worse hatched", "new"],
            ["better hatched", "removed"],
            ["other", "same, or within the noise"],
          ]),
      ),
      metric.name !== scene.metric.name &&
        notice(
          `This compares ${metric.name}, as the two sides do not both have ${scene.metric.name}.`,
        ),
      by !== "gate" && data.remarks.map((text) => notice(`Note: ${text}`)),
      await content(),
    ];
  },
};
