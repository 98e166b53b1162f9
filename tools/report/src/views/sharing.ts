import { href } from "../address";
import type { Life, Pipeline, Sharing, Traffic, Verdict } from "../data";
import { figures, h, hint, joined, link, missing, notice, section, svg, type Child } from "../dom";
import { counted, place, quantity, share, time } from "../format";
import { frameColumn, frameName, prunedHint } from "../frames";
import type { Links } from "../links";
import { optionalPart } from "../parts";
import type { Scene, View } from "../scene";
import { costColumn, countColumn, table } from "../table";

const [SIDE, MARGIN] = [480, 44];

const bytes = (value: number) => quantity(value, "bytes");
const patternOf = ({ pattern, confidence }: Verdict) =>
  pattern === "unknown" ? "" : `${pattern}, ${Math.round(100 * confidence)}% sure`;

const linksOf = ({ links }: Scene): Links => links.in("communicated");

/** The thread with this number, unless several runs or processes each have one. */
function threadOf({ lives }: Scene, number: number): Life | undefined {
  const numbered = lives.filter((life) => life.number === number);
  return numbered.length === 1 ? numbered[0] : undefined;
}

/** In a long list, each thread has only the number that its name begins with. */
function threadList(scene: Scene, numbers: number[]): Child {
  const links = linksOf(scene);
  const name = (number: number) => {
    const life = threadOf(scene, number);
    if (life && numbers.length <= 2) return links.thread(life);
    const label = h("span", { class: "thread", title: life?.label }, `#${number}`);
    const address = life && links.addressOf(life);
    return address ? link(address, label) : label;
  };
  return joined(numbers.map(name), ", ");
}

function heatMap(scene: Scene, { cells }: Traffic, threads: number): SVGElement {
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
  const label = (thread: number, x: number, y: number) => {
    const life = threadOf(scene, thread);
    const address = life && linksOf(scene).addressOf(life);
    const text = svg("text", { x, y }, `#${thread}`);
    return svg("a", { href: address && href(address) }, svg("title", {}, life?.label), text);
  };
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
      label(thread, middle(thread), MARGIN - 8),
      label(thread, MARGIN - 15, middle(thread) + 4),
    ]),
    cells.map(([writer, reader, value]) =>
      svg(
        "g",
        { "data-cell": `[${writer},${reader},${value}]` },
        svg("title", {}, `#${writer} → #${reader}: ${bytes(value)}`),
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
  threads: Child,
  remark: string | false,
  isMarked = false,
): HTMLElement {
  return h(
    "div",
    { class: isMarked ? "stage bottleneck" : "stage" },
    h("b", {}, title),
    h("div", { class: "threads" }, threads),
    remark && h("div", { class: "faint" }, remark),
  );
}

function pipeline(scene: Scene, { stages, bottleneck, speedUp }: Pipeline): Child {
  return section(
    `A pipeline of ${counted(stages.length, "stage")}`,
    h(
      "div",
      { class: "stages" },
      stages.map(({ threads, bytesToNext, nanosPerThread }, i) => [
        stage(
          `Stage ${i}`,
          threadList(scene, threads),
          nanosPerThread > 0 && `${time(nanosPerThread)} each`,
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

function master(
  scene: Scene,
  { thread, workers, bytesOut, bytesBack }: NonNullable<Sharing["master"]>,
): Child {
  return section(
    `A master of ${counted(workers.length, "worker")}`,
    h(
      "div",
      { class: "stages" },
      stage("Master", threadList(scene, [thread]), false),
      h(
        "div",
        { class: "flow" },
        h("div", {}, `${bytes(bytesOut)} ⟶`),
        h("div", {}, `⟵ ${bytes(bytesBack)}`),
      ),
      stage("Workers", threadList(scene, workers), false),
    ),
  );
}

function phases(scene: Scene, data: Sharing): Child {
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
        frameColumn("In", linksOf(scene), data.frames, (phase) => data.frames[phase.frame]),
      ],
      { id: "phases" },
    ),
  );
}

function scopeTable(scene: Scene, data: Sharing, scopes: Traffic[], chosen: number): Child {
  const { frames, loops } = data;
  const cell = (row: number) => {
    const loop = row > 0 && frames[loops[row - 1].frame];
    const name = h(
      "span",
      { class: row === chosen && "chosen" },
      loop ? frameName(loop) : "whole program",
    );
    return [
      link({ scope: String(row) }, name),
      " ",
      loop && linksOf(scene).whereabouts(loop, frames),
    ];
  };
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
        value: (row) => (row === 0 ? "" : frames[loops[row - 1].frame].name),
        cell,
      },
    ],
    { id: "scopes", limit: Math.max(12, chosen + 1) },
  );
}

function falseSharing(scene: Scene, pairs: Sharing["falseSharing"]): Child {
  type Pair = (typeof pairs)[number];
  const linesOf = ({ lines: [first, second] }: Pair) =>
    first.file === second.file && first.line === second.line ? [first] : [first, second];
  return section(
    "False sharing",
    table(
      pairs,
      [
        countColumn("Accesses", (pair: Pair) => pair.accesses),
        {
          title: "Threads",
          wide: true,
          value: (pair) => pair.threads.join(", "),
          cell: (pair) => threadList(scene, pair.threads),
        },
        {
          title: "At",
          wide: true,
          value: (pair) => linesOf(pair).map(place).join(" and "),
          cell: (pair) =>
            joined(
              linesOf(pair).map((line) => linksOf(scene).place(line) || "an unknown line"),
              " and ",
            ),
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
  async render(scene) {
    const data = await optionalPart<Sharing>("sharing");
    if (!data)
      return missing(
        "To see which threads pass data to which, build in the sharing mode:",
        "bough-cc --bough-mode=sharing -O2 app.c -o app\nbough record -- ./app\nbough report",
      );
    const scopes = [data.program, ...data.loops];
    const chosen = Math.max(
      0,
      scopes.findIndex((_, row) => String(row) === scene.state.scope),
    );
    const traffic = scopes[chosen];
    return [
      data.limitation && notice(data.limitation),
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
          data.threads > 0 && heatMap(scene, traffic, data.threads),
        ),
        h(
          "div",
          {},
          data.pipeline && pipeline(scene, data.pipeline),
          data.master && master(scene, data.master),
          data.phases.length > 0 && phases(scene, data),
          section("Choose a loop", scopeTable(scene, data, scopes, chosen)),
          prunedHint(data.loopCount - data.loops.length, "loop"),
          falseSharing(scene, data.falseSharing),
        ),
      ),
    ];
  },
};
