import type { Contention, Life, Threads } from "../data";
import { h, hint, legend, link, missing, section, type Child } from "../dom";
import { counted, grouped, quantity, share } from "../format";
import { pathColumn, prunedHint } from "../frames";
import { optionalPart } from "../parts";
import type { Scene, View } from "../scene";
import { countColumn, table } from "../table";

const time = (nanos: number) => quantity(nanos, "nanoseconds");

function lane(life: Life, duration: number): HTMLElement {
  const span = (kind: string, start: number, nanos: number, what: string) =>
    h("i", {
      class: kind,
      style: `left:${(100 * start) / duration}%;width:${(100 * nanos) / duration}%`,
      title: `${what}: ${time(nanos)}, from ${time(start)}`,
    });
  return h(
    "div",
    { class: "lane" },
    span("function", life.start, life.end - life.start, "alive"),
    life.waits.map(({ kind, start, nanos }) =>
      span(/mutex|lock/.test(kind) ? "worse" : "better", start, nanos, kind),
    ),
  );
}

function timeline({ index }: Scene, { lives, frames, contention }: Threads): Child {
  const duration = Math.max(...lives.map(({ end }) => end));
  const hasCpu = lives.some(({ cpu }) => cpu > 0);
  const name = (life: Life) => {
    const label = [
      life.summed > 0 ? `${grouped(life.summed)} ended` : String(life.tid),
      h(
        "span",
        { class: "place" },
        life.routine === undefined ? life.name : frames[life.routine].name.slice(0, 40),
      ),
    ];
    return index.threads.some(({ id }) => id === life.id)
      ? link({ view: "flame", thread: String(life.id) }, label)
      : label;
  };
  return table(
    lives,
    [
      { title: "Thread", value: (life) => String(life.tid), cell: name },
      hasCpu && countColumn("CPU", (life) => life.cpu, "nanoseconds"),
      hasCpu &&
        duration > 0 && {
          title: "Busy",
          value: (life) => life.utilisation,
          cell: (life) => share(life.utilisation, 1),
        },
      contention !== undefined && countColumn("Waited", (life) => life.waited, "nanoseconds"),
      duration > 0 && {
        title: `From 0 to ${time(duration)}`,
        wide: true,
        value: (life) => life.start,
        cell: (life) => lane(life, duration),
      },
    ],
    { id: "timeline", limit: 24 },
  );
}

function waits({ objects, count, frames, deadlocks, cycles }: Contention): Child {
  type Row = (typeof objects)[number];
  const warn = (number: number, noun: string) =>
    number > 0 &&
    h("p", { class: "warning" }, `${counted(number, noun)}: \`bough locks\` has the details.`);
  return section(
    "What was waited for",
    warn(deadlocks, "deadlock"),
    warn(cycles, "conflicting lock order"),
    table(
      objects,
      [
        countColumn("Waited", (row: Row) => row.nanos, "nanoseconds"),
        countColumn("Waits", (row) => row.waits),
        { title: "For", value: (row) => `${row.kind} ${row.object}`.trim() },
        pathColumn("Longest in", frames),
      ],
      { id: "waits", sort: "Waited", limit: 20, empty: "No thread had to wait." },
    ),
    prunedHint(count - objects.length, "object"),
  );
}

export const threads: View = {
  id: "threads",
  title: "Threads",
  key: "8",
  switches: [],
  needs: "threads",
  async render(scene) {
    const data = await optionalPart<Threads>("threads");
    const commands = "bough record --with locks -- ./app\nbough report";
    if (!data)
      return missing(
        "This profile does not tell threads apart. To record them, with their waits:",
        commands,
      );
    return [
      h(
        "div",
        { class: "toolbar" },
        hint(
          counted(data.count, "thread"),
          data.count > data.lives.length &&
            `, of which these are the first ${grouped(data.lives.length)}`,
        ),
        data.contention && hint("Each shows its last long waits."),
        data.contention &&
          legend([
            ["function", "alive"],
            ["worse", "waits for a lock"],
            ["better", "waits for something else"],
          ]),
      ),
      data.lives.every(({ end }) => end === 0) &&
        hint("This profile does not say when its threads ran."),
      timeline(scene, data),
      data.contention
        ? waits(data.contention)
        : missing("To see when and for what threads wait:", commands),
    ];
  },
};
