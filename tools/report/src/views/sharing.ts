import type { Pipeline, Sharing, Traffic, Verdict } from "../data";
import { figures, h, hint, link, missing, section, svg, type Child } from "../dom";
import { clipped, counted, place, quantity, share } from "../format";
import { frameName, ownerOf, prunedHint } from "../frames";
import { optionalPart } from "../parts";
import type { View } from "../scene";
import { costColumn, countColumn, table } from "../table";

const [SIDE, MARGIN] = [480, 44];

const bytes = (value: number) => quantity(value, "bytes");
const patternOf = ({ pattern, confidence }: Verdict) =>
  pattern === "unknown" ? "" : `${pattern}, ${Math.round(100 * confidence)}% sure`;

function heatMap({ cells }: Traffic, threads: number): SVGElement {
  const step = SIDE / threads;
  const most = cells.reduce((most, cell) => Math.max(most, cell[2]), 0);
  const labelled = [...Array(threads).keys()].filter(
    (thread) => thread % Math.ceil(threads / 16) === 0,
  );
  const middle = (thread: number) => MARGIN + (thread + 0.5) * step;
  const square = (row: number, column: number, size: number) => ({
    x: MARGIN + column * step,
    y: MARGIN + row * step,
    width: size,
    height: size,
  });
  return svg(
    "svg",
    {
      id: "matrix",
      viewBox: `0 0 ${MARGIN + SIDE + 1} ${MARGIN + SIDE + 1}`,
      width: MARGIN + SIDE + 1,
    },
    svg("rect", { ...square(0, 0, SIDE), class: "ground" }),
    svg("text", { x: MARGIN + SIDE / 2, y: 12, class: "small" }, "read by thread"),
    svg(
      "text",
      { transform: `translate(12,${MARGIN + SIDE / 2}) rotate(-90)`, class: "small" },
      "written by thread",
    ),
    labelled.map((thread) => [
      svg("text", { x: middle(thread), y: MARGIN - 8 }, String(thread)),
      svg("text", { x: MARGIN - 14, y: middle(thread) + 4 }, String(thread)),
    ]),
    cells.map(([writer, reader, value]) =>
      svg(
        "g",
        { "data-cell": `[${writer},${reader},${value}]` },
        svg("title", {}, `${writer} → ${reader}: ${bytes(value)}`),
        svg("rect", {
          ...square(writer, reader, step),
          "fill-opacity": 0.12 + (0.88 * value) / most,
        }),
        step >= 52 && svg("text", { x: middle(reader), y: middle(writer) + 4 }, bytes(value)),
      ),
    ),
  );
}

function stage(
  title: string,
  threads: number[],
  remark: string | false,
  isMarked = false,
): HTMLElement {
  return h(
    "div",
    { class: isMarked ? "stage bottleneck" : "stage" },
    h("b", {}, title),
    h(
      "div",
      {},
      `thread${threads.length === 1 ? "" : "s"} `,
      h("span", {}, clipped(threads.join(", "), 40)),
    ),
    remark && h("div", { class: "faint" }, remark),
  );
}

function pipeline({ stages, bottleneck, speedUp }: Pipeline): Child {
  return section(
    `A pipeline of ${counted(stages.length, "stage")}`,
    h(
      "div",
      { class: "stages" },
      stages.map(({ threads, bytesToNext, nanosPerThread }, i) => [
        stage(
          `Stage ${i}`,
          threads,
          nanosPerThread > 0 && `${quantity(nanosPerThread, "nanoseconds")} each`,
          i === bottleneck,
        ),
        i + 1 < stages.length && h("div", { class: "flow" }, bytes(bytesToNext), h("div", {}, "⟶")),
      ]),
    ),
    speedUp !== undefined &&
      hint(
        `Stage ${bottleneck} is the bottleneck. Even stages could run ${speedUp.toFixed(2)} times as fast.`,
      ),
  );
}

function master({ thread, workers, bytesOut, bytesBack }: NonNullable<Sharing["master"]>): Child {
  return section(
    `A master of ${counted(workers.length, "worker")}`,
    h(
      "div",
      { class: "stages" },
      stage("Master", [thread], false),
      h(
        "div",
        { class: "flow" },
        h("div", {}, `${bytes(bytesOut)} ⟶`),
        h("div", {}, `⟵ ${bytes(bytesBack)}`),
      ),
      stage("Workers", workers, false),
    ),
  );
}

function partName({ frames }: Sharing, row: number): Child {
  const owner = ownerOf(frames[row], frames);
  return [frameName(frames[row]), owner && h("span", { class: "place" }, `in ${owner.name}`)];
}

function phases(data: Sharing): Child {
  type Phase = Sharing["phases"][number];
  return section(
    `${counted(data.phases.length, "phase")}, which differ`,
    table(
      data.phases,
      [
        costColumn("Read", (phase: Phase) => phase.bytes, {
          unit: "bytes",
          total: data.program.bytes,
        }),
        {
          title: "Pattern",
          value: patternOf,
          cell: (phase) => h("span", { title: phase.evidence }, patternOf(phase)),
        },
        {
          title: "In",
          wide: true,
          value: (phase) => data.frames[phase.frame].name,
          cell: (phase) => partName(data, phase.frame),
        },
      ],
      { id: "phases" },
    ),
  );
}

function scopeTable(data: Sharing, scopes: Traffic[], chosen: number): Child {
  const name = (row: number) =>
    row === 0 ? "whole program" : partName(data, data.loops[row - 1].frame);
  return table(
    [...scopes.keys()],
    [
      costColumn("Read", (row: number) => scopes[row].bytes, {
        unit: "bytes",
        total: data.program.bytes,
      }),
      {
        title: "Pattern",
        value: (row) => scopes[row].pattern,
        cell: (row) => patternOf(scopes[row]) && scopes[row].pattern,
      },
      {
        title: "In",
        wide: true,
        value: (row) => (row === 0 ? "" : data.frames[data.loops[row - 1].frame].name),
        cell: (row) =>
          link({ scope: String(row) }, h("span", { class: row === chosen && "chosen" }, name(row))),
      },
    ],
    { id: "scopes", limit: Math.max(12, chosen + 1) },
  );
}

function falseSharing(pairs: Sharing["falseSharing"]): Child {
  type Pair = (typeof pairs)[number];
  return section(
    "False sharing",
    table(
      pairs,
      [
        countColumn("Accesses", (pair: Pair) => pair.accesses),
        { title: "Threads", value: (pair) => clipped(pair.threads.join(", "), 30) },
        {
          title: "At",
          wide: true,
          value: (pair) => [...new Set(pair.lines.map(place))].join(" and "),
        },
      ],
      { id: "false-sharing", limit: 5, empty: "None was found." },
    ),
  );
}

export const sharing: View = {
  id: "sharing",
  title: "Sharing",
  key: "0",
  switches: [],
  needs: "sharing",
  async render({ state }) {
    const data = await optionalPart<Sharing>("sharing");
    if (!data)
      return missing(
        "To see which threads pass data to which, build in the sharing mode:",
        "bough-cc --bough-mode=sharing -O2 app.c -o app\nbough record -- ./app\nbough report",
      );
    const scopes = [data.program, ...data.loops];
    const chosen = Math.max(
      0,
      scopes.findIndex((_, row) => String(row) === state.scope),
    );
    const traffic = scopes[chosen];
    return [
      data.limitation && h("p", { class: "notice" }, data.limitation),
      h(
        "div",
        { class: "columns" },
        h(
          "div",
          { id: "traffic" },
          figures([
            ["communicated", `${data.exact ? "" : "about "}${bytes(traffic.bytes)}`],
            ["pattern", patternOf(traffic) || "unknown"],
            ["imbalance", share(traffic.imbalance, 1)],
          ]),
          !data.limitation && traffic.evidence && h("p", { id: "evidence" }, traffic.evidence),
          data.threads > 0 && heatMap(traffic, data.threads),
        ),
        h(
          "div",
          {},
          data.pipeline && pipeline(data.pipeline),
          data.master && master(data.master),
          data.phases.length > 0 && phases(data),
          section("Choose a loop", scopeTable(data, scopes, chosen)),
          prunedHint(data.loopCount - data.loops.length, "loop"),
          falseSharing(data.falseSharing),
        ),
      ),
    ];
  },
};
