// The tables of a diff.

import {
  Presence,
  type Cause,
  type Delta,
  type Diff,
  type DiffMetric,
  type DiffTree,
} from "../data";
import { h, hint, section, type Child } from "../dom";
import { grouped, quantity, relative, signed, transition } from "../format";
import { frameColumn, prunedHint } from "../frames";
import type { Links } from "../links";
import { Tree } from "../outline";
import { DEEPEST, pathColumn, pathsIn } from "../paths";
import { isSought, type Scene } from "../scene";
import { table, type Column } from "../table";

/** The metric of the page if both sides have it, and else one that they have. */
export function diffColumn({ metric }: Scene, { metrics, defaultMetric }: Diff): number {
  const names = metrics.map(({ name }) => name);
  return names.indexOf(names.includes(metric.name) ? metric.name : defaultMetric);
}

export function contextDelta(
  tree: DiffTree,
  column: number,
  row: number,
  kind: "self" | "inclusive",
): Delta {
  const { before, after, significant, selfSignificant } = tree.costs[column];
  return [
    before[kind][row],
    after[kind][row],
    (kind === "self" ? selfSignificant : significant)[row],
  ];
}

export function tinted([before, after, significant]: Delta, text: string): HTMLElement {
  return h("span", { class: significant ? (after > before ? "worse" : "better") : "faint" }, text);
}

export function totalChange({ name, unit, total }: DiffMetric): HTMLElement {
  const [before, after, significant] = total;
  const verdict =
    before === after ? "unchanged" : relative(total) + (significant ? "" : ", within the noise");
  return h(
    "span",
    { "data-metric": name },
    h("b", {}, name),
    ` ${transition(before, after, unit)} `,
    tinted(total, verdict),
  );
}

function changeColumn<Row>(title: string, deltaOf: (row: Row) => Delta, unit: string): Column<Row> {
  const change = (row: Row) => deltaOf(row)[1] - deltaOf(row)[0];
  return {
    title,
    value: change,
    cell: (row) => change(row) !== 0 && tinted(deltaOf(row), signed(change(row), unit)),
  };
}

export function deltaColumns<Row>(
  deltaOf: (row: Row) => Delta,
  presenceOf: (row: Row) => Presence,
  unit: string,
): Column<Row>[] {
  return [
    {
      title: "Before",
      value: (row) => deltaOf(row)[0],
      cell: (row) => `${quantity(deltaOf(row)[0], unit)} →`,
    },
    {
      title: "After",
      value: (row) => deltaOf(row)[1],
      cell: (row) => quantity(deltaOf(row)[1], unit),
    },
    changeColumn("Change", deltaOf, unit),
    {
      title: "Relative",
      value: (row) => deltaOf(row)[1] / (deltaOf(row)[0] || Number.MIN_VALUE),
      cell: (row) => tinted(deltaOf(row), relative(deltaOf(row), presenceOf(row))),
    },
  ];
}

function bySize<Row>(rows: Row[], deltaOf: (row: Row) => Delta): Row[] {
  const size = ([before, after, significant]: Delta) => significant * Math.abs(after - before);
  return rows.sort((a, b) => size(deltaOf(b)) - size(deltaOf(a)));
}

/** What is new or removed is no change in a metric of which it has nothing. */
function isWorthListing(inclusive: Delta, self: Delta, presence: Presence): boolean {
  const [before, after, significant] = inclusive;
  return significant + self[2] > 0 || (presence !== Presence.Both && before !== after);
}

function unchanged(scene: Scene, { unit }: DiffMetric): string {
  if (scene.search) return "Nothing matches.";
  return unit === "nanoseconds"
    ? "No difference beyond the noise. Counts may show one: switch the metric."
    : "No difference.";
}

function reason({ kind, row, path }: Cause, { tree, frames }: Diff): string {
  if (kind === "self") return "own cost";
  if (kind === "spread") return "spread over callees";
  if (kind !== "executed") return kind;
  const count = frames[path[path.length - 1]].kind === "loop" ? "iterations" : "calls";
  return tree && row >= 0
    ? `${count} ${transition(tree[count].before[row], tree[count].after[row], "count")}`
    : count;
}

export function causeTable(
  scene: Scene,
  links: Links,
  diff: Diff,
  metric: DiffMetric,
  limit?: number,
): Child {
  const { causes = [], causeCount = 0 } = metric;
  const paths = pathsIn<Cause>(links, diff.frames);
  const presenceOf = ({ kind }: Cause) =>
    kind === "new" ? Presence.New : kind === "removed" ? Presence.Removed : Presence.Both;
  return [
    table(
      causes.filter((cause) => isSought(scene, ...paths.pathOf(cause))),
      [
        ...deltaColumns((cause: Cause) => cause.delta, presenceOf, metric.unit),
        { title: "Why", value: (cause) => reason(cause, diff) },
        pathColumn("Context", {
          ...paths,
          linkOf: ({ row }, name) =>
            row >= 0 && links.to({ view: "diff", zoom: String(row) }, name),
        }),
      ],
      { id: "causes", limit, empty: unchanged(scene, metric) },
    ),
    !limit &&
      causeCount > causes.length &&
      hint(`These are the greatest of ${grouped(causeCount)}.`),
  ];
}

export function moveList(links: Links, { moves, moveCount, frames }: Diff): Child {
  const column = (title: string, side: "from" | "to") =>
    pathColumn<Diff["moves"][number]>(title, {
      links,
      frames,
      pathOf: (move) => move[side].map((frame) => frames[frame]),
    });
  return (
    moves.length > 0 &&
    section(
      "Moved or renamed",
      table(
        moves,
        [
          { title: "How", value: ({ renamed }) => (renamed ? "renamed" : "moved") },
          column("From", "from"),
          column("To", "to"),
        ],
        { id: "moves", limit: 10 },
      ),
      moveCount > moves.length && hint(`These are the first of ${grouped(moveCount)}.`),
    )
  );
}

export function functionChanges(
  scene: Scene,
  links: Links,
  { frames }: Diff,
  metric: DiffMetric,
): Child {
  const rows = metric.functions.filter(
    ({ frame, self, inclusive, presence }) =>
      isWorthListing(inclusive, self, presence) && isSought(scene, frames[frame]),
  );
  type Row = (typeof rows)[number];
  return [
    table(
      bySize(
        bySize(rows, (row) => row.inclusive),
        (row) => row.self,
      ),
      [
        ...deltaColumns(
          (row: Row) => row.inclusive,
          (row) => row.presence,
          metric.unit,
        ),
        changeColumn("Self", (row) => row.self, metric.unit),
        rows.some(({ calls }) => calls[0] || calls[1]) && {
          title: "Calls",
          value: ({ calls }) => calls[1] - calls[0],
          cell: ({ calls }) => transition(calls[0], calls[1], "count"),
        },
        frameColumn("Function", links, frames, (row) => frames[row.frame]),
      ],
      { id: "changed-functions", empty: unchanged(scene, metric) },
    ),
    prunedHint(metric.omittedFunctions, "function"),
  ];
}

export function contextChanges(
  scene: Scene,
  links: Links,
  diff: Diff,
  data: DiffTree,
  column: number,
): Child {
  const metric = diff.metrics[column];
  const tree = new Tree(data, diff.frames);
  const inclusive = (row: number) => contextDelta(data, column, row, "inclusive");
  const self = (row: number) => contextDelta(data, column, row, "self");
  const rows = [...data.frame.keys()].filter(
    (row) =>
      data.frame[row] >= 0 &&
      isWorthListing(inclusive(row), self(row), data.presence[row]) &&
      isSought(scene, tree.frame(row)),
  );
  return table(
    bySize(rows, inclusive),
    [
      ...deltaColumns(inclusive, (row) => data.presence[row], metric.unit),
      changeColumn("Self", self, metric.unit),
      {
        ...pathColumn<number>("Context", {
          links,
          frames: diff.frames,
          pathOf: (row) => tree.path(row, DEEPEST).map((step) => tree.frame(step)),
          linkOf: (row, name) => links.to({ view: "diff", zoom: String(row) }, name),
        }),
        value: (row) => tree.frame(row).name,
      },
    ],
    { id: "changed-contexts", empty: unchanged(scene, metric) },
  );
}
