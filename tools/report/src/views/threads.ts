import type { Life, Threads, Waits } from "../data";
import { h, hint, legend, missing, type Child } from "../dom";
import { counted, grouped, share, time } from "../format";
import { optionalPart } from "../parts";
import type { Scene, View } from "../scene";
import { countColumn, table } from "../table";
import { blockedThreads, objectDetails, objectTables } from "./waits";

function lane(life: Life, duration: number): HTMLElement {
  const span = (kind: string, start: number, nanos: number, what: string) =>
    h("i", {
      class: kind,
      style: `left:${(100 * start) / duration}%;width:${(100 * nanos) / duration}%`,
      title: `${life.label}, ${what}: ${time(nanos)}, from ${time(start)}`,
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

function timeline({ links, lives }: Scene, hasWaits: boolean): Child {
  const duration = Math.max(...lives.map(({ end }) => end));
  const hasCpu = lives.some(({ cpu }) => cpu > 0);
  return table(
    lives,
    [
      {
        title: "Thread",
        wide: true,
        value: (life) => life.label,
        cell: (life) => links.thread(life),
      },
      hasCpu && countColumn("CPU", (life) => life.cpu, "nanoseconds"),
      hasCpu &&
        duration > 0 && {
          title: "Busy",
          value: (life) => life.utilisation,
          cell: (life) => share(life.utilisation, 1),
        },
      hasWaits && countColumn("Waited", (life) => life.waited, "nanoseconds"),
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

export const threads: View = {
  id: "threads",
  title: "Threads",
  key: "8",
  switches: ["system"],
  needs: "threads",
  async render(scene) {
    const data = await optionalPart<Threads>("threads");
    const commands = "bough record --with locks -- ./app\nbough report";
    if (!data)
      return missing(
        "This profile does not tell threads apart. To record them, with their waits:",
        commands,
      );
    const waits = await optionalPart<Waits>(`waits/${scene.system}`);
    const details = waits && objectDetails(scene, waits);
    if (details) return details;
    return [
      h(
        "div",
        { class: "toolbar" },
        hint(
          counted(data.count, "thread"),
          data.count > data.lives.length &&
            `, of which these are the first ${grouped(data.lives.length)}`,
        ),
        waits && hint("Each shows its last long waits."),
        waits &&
          legend([
            ["function", "alive"],
            ["worse", "waits for a lock"],
            ["better", "waits for something else"],
          ]),
      ),
      data.lives.every(({ end }) => end === 0) &&
        hint("This profile does not say when its threads ran."),
      timeline(scene, waits !== undefined),
      waits
        ? [blockedThreads(scene, waits), objectTables(scene, waits)]
        : missing("To see when and for what threads wait:", commands),
    ];
  },
};
