import type { Frame } from "../data";
import { choices, h, missing, type Child } from "../dom";
import { baseName, mean } from "../format";
import { frameColumn, ownerOf, prunedHint } from "../frames";
import { isSought, type Scene, type View } from "../scene";
import { costColumn, countColumn, table } from "../table";

const isFunction = ({ owner, kind }: Frame) => owner === undefined && kind !== "loop";

function rowsOf(scene: Scene, wanted: (frame: Frame, row: number) => boolean): number[] {
  const { frames, flat } = scene.slice;
  const { inclusive } = flat.costs[scene.column];
  const count = (row: number) => (frames[row].kind === "loop" ? flat.iterations : flat.calls)[row];
  return [...frames.keys()]
    .filter((row) => wanted(frames[row], row))
    .filter((row) => inclusive[row] !== 0 || !["placeholder", "library"].includes(frames[row].kind))
    .filter((row) => isSought(scene, frames[row], ownerOf(frames[row], frames)))
    .sort((a, b) => inclusive[b] - inclusive[a] || count(b) - count(a));
}

/** With a `limit`, a short table that leaves out the lesser columns. */
export function functionTable(scene: Scene, limit?: number): Child {
  const { slice, metric, column } = scene;
  const { self, inclusive } = slice.flat.costs[column];
  return table(
    rowsOf(scene, isFunction),
    [
      costColumn("Self", (row) => self[row], metric),
      !limit && costColumn("Inclusive", (row) => inclusive[row], metric),
      slice.flat.calls.some(Boolean) && countColumn("Calls", (row) => slice.flat.calls[row]),
      frameColumn("Function", scene.links, slice.frames, (row) => slice.frames[row]),
    ],
    { id: "functions", sort: "Self", limit },
  );
}

/** The loops and regions of the profile, or those of the function `owner`. */
export function loopTable(scene: Scene, limit?: number, owner?: number): Child {
  const { slice, metric, column } = scene;
  const { calls, iterations, costs } = slice.flat;
  const each = (row: number) => (calls[row] === 0 ? 0 : iterations[row] / calls[row]);
  return table(
    rowsOf(scene, (frame) => (owner === undefined ? frame.kind === "loop" : frame.owner === owner)),
    [
      costColumn("Inclusive", (row) => costs[column].inclusive[row], metric),
      !limit &&
        metric.name !== "calls" &&
        costColumn("Self", (row) => costs[column].self[row], metric),
      !limit && countColumn("Reached", (row) => calls[row]),
      !limit && countColumn("Iterations", (row) => iterations[row]),
      { title: "Per entry", value: each, cell: (row) => each(row) > 0 && mean(each(row)) },
      frameColumn("Loop", scene.links, slice.frames, (row) => slice.frames[row]),
    ],
    { id: "loops", sort: "Inclusive", limit },
  );
}

function moduleTable({ slice, metric, column, search }: Scene): Child {
  const { name, costs } = slice.modules;
  const { self, inclusive } = costs[column];
  const cell = (row: number) => [
    baseName(name[row]),
    " ",
    name[row].includes("/") && h("span", { class: "place" }, name[row]),
  ];
  return table(
    [...name.keys()].filter(
      (row) => (inclusive[row] !== 0 || name[row][0] !== "[") && (search?.(name[row]) ?? true),
    ),
    [
      costColumn("Self", (row) => self[row], metric),
      costColumn("Inclusive", (row) => inclusive[row], metric),
      { title: "Module", wide: true, value: (row) => name[row], cell },
    ],
    { id: "modules", sort: "Self" },
  );
}

function loops(scene: Scene): Child {
  return scene.slice.frames.some(({ kind }) => kind === "loop")
    ? loopTable(scene)
    : missing(
        "This profile holds no loop. Bough records every loop of the code that it builds:",
        "bough-cc -O2 app.c -o app\nbough record -- ./app\nbough report",
      );
}

export const tables: View = {
  id: "tables",
  title: "Tables",
  key: "3",
  switches: ["metric", "thread or tag", "system", "search"],
  names: ({ state, slice }) => (state.by === "module" ? slice.modules.name : undefined),
  render(scene) {
    const { by } = scene.state;
    const [chosen, content] =
      by === "loop"
        ? ["Loops", loops]
        : by === "module"
          ? ["Modules", moduleTable]
          : ["Functions", functionTable];
    return [
      h(
        "div",
        { class: "toolbar" },
        choices(chosen, [
          ["Functions", { by: "" }],
          ["Loops", { by: "loop" }],
          ["Modules", { by: "module" }],
        ]),
      ),
      content(scene),
      by !== "module" && prunedHint(scene.slice.flat.omitted, "row"),
    ];
  },
};
