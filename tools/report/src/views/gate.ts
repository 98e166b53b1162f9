// The verdict of `bough check`, and the places that account for a change in cost.

import {
  Presence,
  type CostJudgement,
  type Delta,
  type Explanation,
  type Frame,
  type Gate,
  type Judgement,
  type Place,
  type Regression,
} from "../data";
import { command, h, hint, notice, section, type Child } from "../dom";
import {
  counted,
  decimal,
  finely,
  grouped,
  quantity,
  relative,
  signed,
  transition,
} from "../format";
import { frameColumn } from "../frames";
import type { Links } from "../links";
import { pathColumn, pathsIn } from "../paths";
import { linksToAll, type Scene } from "../scene";
import { table } from "../table";
import { tinted } from "./changes";

export interface Listing {
  links: Links;
  limit?: number;
  /** Whether a row with these frames is to be listed. */
  keeps?: (...frames: Frame[]) => boolean;
}

function reasonOf(place: Place, links: Links, frames: Frame[]): Child {
  const { presence, reason, callee, count, path } = place;
  if (presence !== Presence.Both) return presence === Presence.New ? "new" : "removed";
  if (reason === "code") return "own code";
  const other = callee >= 0 && callee !== path.at(-1) && links.frame(frames[callee], frames);
  if (reason === "inside") return ["inside ", other];
  return [
    reason,
    reason === "calls" && other && [" of ", other],
    ` ${transition(count[0], count[1], "count")}`,
  ];
}

export function placeTable(
  { total, places, placeCount }: Explanation,
  frames: Frame[],
  { links, limit, keeps }: Listing,
  id = "places",
): Child {
  const paths = pathsIn<Place>(links, frames);
  const deltaOf = ({ change }: Place): Delta => [total[0], total[0] + change, 1];
  const frameOf = ({ path }: Place) => frames[path[path.length - 1]];
  return [
    table(
      places.filter((place) => keeps?.(...paths.pathOf(place)) ?? true),
      [
        {
          title: "Change",
          value: (place) => place.change,
          cell: (place) => tinted(deltaOf(place), signed(place.change, "count")),
        },
        {
          title: "Of total",
          value: (place) => place.change,
          cell: (place) => finely(deltaOf(place)),
        },
        {
          title: "At",
          value: (place) => frameOf(place).file ?? "",
          cell: (place) => links.placeOf(frameOf(place)),
        },
        pathColumn("Place", paths),
        {
          title: "Why",
          wide: true,
          value: (place) => place.reason,
          cell: (place) => reasonOf(place, links, frames),
        },
      ],
      {
        id,
        limit,
        empty: places.length > 0 ? undefined : "No place has a change of note.",
      },
    ),
    placeCount > places.length && hint(`These are the greatest of ${grouped(placeCount)}.`),
  ];
}

function benchmarkTable(
  { parts, partCount }: CostJudgement,
  frames: Frame[],
  { links, limit, keeps }: Listing,
): Child {
  type Part = (typeof parts)[number];
  const side = (title: string, at: 0 | 1) => ({
    title,
    value: ({ total }: Part) => total[at],
    cell: ({ total }: Part) => grouped(total[at]),
  });
  return [
    table(
      parts.filter(({ frame }) => keeps?.(frames[frame]) ?? true),
      [
        side("Before", 0),
        side("After", 1),
        {
          title: "Relative",
          value: ({ total }) => total[1] / (total[0] || Number.MIN_VALUE),
          cell: ({ total, presence, failed }) =>
            tinted(total, finely(total, presence) + (failed ? ", fails" : "")),
        },
        frameColumn("Benchmark", links, frames, ({ frame }) => frames[frame]),
      ],
      { id: "benchmarks", limit },
    ),
    partCount > parts.length && hint(`These are the first of ${grouped(partCount)}.`),
    !limit &&
      parts.map(
        (part, i) =>
          part.places.length > 0 &&
          section(
            frames[part.frame].name,
            placeTable(part, frames, { links, keeps }, `places${i}`),
          ),
      ),
  ];
}

function regressionTable(
  { regressions, regressionCount, frames }: Judgement,
  { links, limit, keeps }: Listing,
): Child {
  const paths = pathsIn<Regression>(links, frames);
  const side = (title: string, at: 0 | 1) => ({
    title,
    value: ({ delta }: Regression) => delta[at],
    cell: ({ delta, unit }: Regression) => quantity(delta[at], unit),
  });
  return [
    table(
      regressions.filter((row) => keeps?.(...paths.pathOf(row)) ?? true),
      [
        side("Before", 0),
        side("After", 1),
        {
          title: "Relative",
          value: ({ delta }) => delta[1] / (delta[0] || Number.MIN_VALUE),
          cell: ({ delta, presence }) => tinted(delta, relative(delta, presence)),
        },
        {
          title: "Metric",
          value: ({ metric }) => metric,
          cell: ({ metric, inclusive }) => [metric, inclusive && ", with its callees"],
        },
        pathColumn("Context", paths),
      ],
      { id: "regressions", limit },
    ),
    regressionCount > regressions.length &&
      hint(`These are the greatest of ${grouped(regressionCount)}.`),
  ];
}

function verdictOf({ cost, metrics, threshold, floor, regressionCount: count }: Judgement): string {
  const allowed = `+${decimal(100 * threshold)}%`;
  if (!cost)
    return `${count ? counted(count, "regression") : "No regression"} in ${metrics.join(" or ")} beyond ${allowed} and +${grouped(floor)}`;
  const opening = count ? "Regression" : "No regression";
  if (cost.perIteration)
    return `${opening}: ${count ? grouped(count) : "none"} of ${counted(cost.partCount, "benchmark")} rose by more than ${allowed} in cost`;
  const [before, after, significant] = cost.total;
  const isNoise = !significant && after > before * (1 + threshold);
  return `${opening}: cost ${grouped(before)} → ${grouped(after)} (${finely(cost.total)}), ${isNoise ? "which is within the noise" : `with ${allowed} allowed`}`;
}

export async function gate(
  scene: Scene,
  data: Gate,
  listing: Omit<Listing, "links">,
): Promise<Child> {
  if ("refusal" in data)
    return h(
      "p",
      { id: "verdict", class: "warning" },
      `The gate gives no verdict: ${data.refusal}`,
    );
  const { cost, frames, regressionCount, remarks, warnings } = data;
  // The gate always collapses system frames.
  const { systems, filters } = scene.index;
  const links = await linksToAll(
    scene,
    systems.find((name) => name === "collapse"),
  );
  const rows = { ...listing, links: links.in(data.metrics[0]).comparing() };
  return [
    h("p", { id: "verdict", class: regressionCount ? "worse" : "better" }, verdictOf(data)),
    hint(
      "This is the verdict of ",
      command(`bough check ${filters}`.trim()),
      ` with no ${filters && "other "}options. No switch changes it.`,
    ),
    cost
      ? (cost.perIteration ? benchmarkTable : placeTable)(cost, frames, rows)
      : regressionCount > 0 && regressionTable(data, rows),
    [...warnings, ...remarks].map((text) => notice(`Note: ${text}`)),
  ];
}
