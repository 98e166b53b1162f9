// The part of the view of threads that says who waited for what, and where.

import type { Awaited, Blocked, Life, Waits } from "../data";
import { command, figures, h, hint, joined, link, section, type Child } from "../dom";
import { counted, grouped, time } from "../format";
import { prunedHint } from "../frames";
import { pathColumn, pathsIn } from "../paths";
import type { Scene } from "../scene";
import { costColumn, countColumn, table } from "../table";

/** How many of an object's threads are named in its row. */
const MOST_NAMED = 2;

type Target = Pick<Awaited, "kind" | "object">;

const keyOf = ({ kind, object }: Target) => `${kind} ${object}`.trim();

function threadLink(
  { links, lives }: Scene,
  isIt: (life: Life) => boolean,
  otherwise: string,
): Child {
  const life = lives.find(isIt);
  return life ? links.in("waited").thread(life) : otherwise;
}

const byId = (scene: Scene, { id, tid }: Awaited["threads"][number]) =>
  threadLink(scene, (life) => life.id === id, String(tid));

const byTid = (scene: Scene, tid: number, pid: number) =>
  threadLink(scene, (life) => life.tid === tid && life.pid === pid, String(tid));

function targetLink({ objects }: Waits, target: Target): Child {
  const name = h("span", { class: "lock" }, keyOf(target));
  const isHeld = objects.some((it) => keyOf(it) === keyOf(target));
  return isHeld ? link({ view: "threads", lock: keyOf(target) }, name) : name;
}

function objectTable(scene: Scene, waits: Waits, objects: Awaited[], id: string): Child {
  const { links } = scene;
  const waiters = ({ threads, threadCount }: Awaited) => [
    joined(
      threads.slice(0, MOST_NAMED).map((thread) => byId(scene, thread)),
      ", ",
    ),
    threadCount > MOST_NAMED && ` and ${grouped(threadCount - MOST_NAMED)} more`,
  ];
  return table(
    objects,
    [
      countColumn("Waited", (row: Awaited) => row.nanos, "nanoseconds"),
      countColumn("Waits", (row) => row.waits),
      { title: "For", wide: true, value: keyOf, cell: (row) => targetLink(waits, row) },
      { title: "By", wide: true, value: (row) => row.threadCount, cell: waiters },
      pathColumn("Longest in", {
        links: links.in("waited"),
        frames: waits.frames,
        pathOf: ({ contexts }) => contexts[0].path.map((frame) => waits.frames[frame]),
      }),
    ],
    { id, sort: "Waited", limit: 10, empty: "No thread had to wait for one." },
  );
}

/** Locks come first, since a server's idle threads wait far longer than any lock is waited for. */
export function objectTables(scene: Scene, waits: Waits): Child {
  const locks = waits.objects.filter(({ isLock }) => isLock);
  const others = waits.objects.filter(({ isLock }) => !isLock);
  return [
    waits.cycles > 0 &&
      h(
        "p",
        { class: "warning" },
        `${counted(waits.cycles, "set")} of locks could deadlock, as they are taken in `,
        "conflicting orders. ",
        command("bough locks"),
        " has the details.",
      ),
    section("Waits for locks", objectTable(scene, waits, locks, "locks")),
    others.length > 0 && section("Other waits", objectTable(scene, waits, others, "waits")),
    prunedHint(waits.count - waits.objects.length, "object"),
  ];
}

/** The deadlocks, and the other threads that were waiting when the profile was taken. */
export function blockedThreads(scene: Scene, waits: Waits): Child {
  const list = (threads: Blocked[], id: string) =>
    table(
      threads,
      [
        countColumn("So far", (row: Blocked) => row.nanos, "nanoseconds"),
        {
          title: "Thread",
          wide: true,
          value: (row) => String(row.tid),
          cell: ({ tid, pid }) => byTid(scene, tid, pid),
        },
        {
          title: "Waits for",
          wide: true,
          value: keyOf,
          cell: ({ kind, object, holder, pid }) =>
            kind === "join" && holder !== 0
              ? ["the end of ", byTid(scene, holder, pid)]
              : [
                  targetLink(waits, { kind, object }),
                  holder !== 0 && [", held by ", byTid(scene, holder, pid)],
                ],
        },
        pathColumn("In", pathsIn(scene.links.in("waited"), waits.frames)),
      ],
      { id, limit: 10 },
    );
  return [
    waits.deadlocks.map(({ threads }, i) =>
      section(
        h("span", { class: "alarm" }, `Deadlock of ${counted(threads.length, "thread")}`),
        list(threads, `deadlock${i}`),
      ),
    ),
    waits.waiting.length > 0 &&
      section(
        "Still waiting",
        list(waits.waiting, "waiting"),
        prunedHint(waits.waitingCount - waits.waiting.length, "thread"),
      ),
  ];
}

/** The waits for the object that the address names, if it names one. */
export function objectDetails(scene: Scene, { objects, frames }: Waits): Child {
  const chosen = objects.find((it) => keyOf(it) === scene.state.lock);
  if (!chosen) return false;
  const waited = costColumn("Waited", (row: { nanos: number }) => row.nanos, {
    unit: "nanoseconds",
    total: chosen.nanos,
  });
  const rest = (count: number, shown: number) =>
    count > shown && hint(`These are the longest of ${grouped(count)}.`);
  return [
    h("h1", {}, keyOf(chosen)),
    h("p", { class: "facts" }, link({ view: "threads" }, "All threads and waits")),
    figures([
      ["waited", time(chosen.nanos)],
      ["waits", grouped(chosen.waits)],
    ]),
    section(
      "Who waited",
      table<Awaited["threads"][number]>(
        chosen.threads,
        [
          waited,
          {
            title: "Thread",
            wide: true,
            value: ({ id }) => id,
            cell: (thread) => byId(scene, thread),
          },
        ],
        { id: "waiters", limit: 12, empty: "The profile does not say." },
      ),
      rest(chosen.threadCount, chosen.threads.length),
    ),
    section(
      "Where",
      table<Awaited["contexts"][number]>(
        chosen.contexts,
        [waited, pathColumn("Context", pathsIn(scene.links.in("waited"), frames))],
        { id: "waiting-contexts", limit: 12 },
      ),
      rest(chosen.contextCount, chosen.contexts.length),
    ),
  ];
}
