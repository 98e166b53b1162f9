import type { Memory } from "../data";
import { figures, h, link, missing, section, type Child } from "../dom";
import { quantity } from "../format";
import { frameColumn, prunedHint } from "../frames";
import { optionalPart } from "../parts";
import { pathColumn, pathsIn } from "../paths";
import { isSought, type Scene, type View } from "../scene";
import { costColumn, countColumn, table } from "../table";

const METRICS = {
  allocated: "Allocated",
  allocations: "Allocations",
  peak: "At the peak",
  leaked: "Leaked",
};

function measured({ slice }: Scene) {
  return Object.entries(METRICS).flatMap(([name, title]) => {
    const column = slice.metrics.findIndex((metric) => metric.name === name);
    return column < 0
      ? []
      : [{ title, metric: slice.metrics[column], self: slice.flat.costs[column].self }];
  });
}

function allocators(scene: Scene): Child {
  const { frames } = scene.slice;
  const [first, ...others] = measured(scene);
  return table(
    [...frames.keys()].filter(
      (row) =>
        frames[row].owner === undefined && first.self[row] !== 0 && isSought(scene, frames[row]),
    ),
    [
      costColumn(first.title, (row: number) => first.self[row], first.metric),
      ...others.map(({ title, metric, self }) =>
        countColumn(title, (row: number) => self[row], metric.unit),
      ),
      frameColumn("Function", scene.links.in(first.metric.name), frames, (row) => frames[row]),
    ],
    {
      id: "allocators",
      sort: first.title,
      limit: 12,
      empty: scene.search ? undefined : "Nothing was allocated.",
    },
  );
}

function leakTable(scene: Scene, { leaks, frames }: Memory): Child {
  type Leak = (typeof leaks)[number];
  return table(
    leaks.filter(({ path }) => isSought(scene, ...path.map((frame) => frames[frame]))),
    [
      countColumn("Held", (leak: Leak) => leak.bytes, "bytes"),
      countColumn("Blocks", (leak) => leak.blocks),
      pathColumn("Allocated in", pathsIn(scene.links.in("leaked"), frames)),
    ],
    {
      id: "leaks",
      sort: "Held",
      limit: 12,
      empty: leaks.length === 0 ? "No block is known to be held." : undefined,
    },
  );
}

export const memory: View = {
  id: "memory",
  title: "Memory",
  key: "9",
  switches: ["thread or tag", "system", "search"],
  needs: "memory/*/all",
  async render(scene) {
    const data = await optionalPart<Memory>(`memory/${scene.suffix}`);
    if (!data)
      return missing(
        "To see what allocates and what leaks:",
        "bough record --with memory -- ./app\nbough report",
      );
    const metrics = measured(scene).map(({ metric }) => metric);
    return [
      figures(metrics.map(({ name, total, unit }) => [name, quantity(total, unit)])),
      h(
        "p",
        { class: "facts" },
        "As a flame graph:",
        metrics.map(({ name }) => link({ view: "flame", metric: name }, name)),
      ),
      section(
        "Still held at the end",
        leakTable(scene, data),
        prunedHint(data.count - data.leaks.length, "context"),
      ),
      section("Who allocates", allocators(scene)),
    ];
  },
};
