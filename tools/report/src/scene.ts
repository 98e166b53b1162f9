// What a view is given: the address, resolved against the data.

import { current, type State } from "./address";
import type { Frame, Index, Metric, Slice } from "./data";
import type { Child } from "./dom";
import { hasPart, part } from "./parts";
import { searchFor, type Search } from "./search";

export interface Scene {
  index: Index;
  state: State;
  system: string;
  thread: string;
  slice: Slice;
  metric: Metric & { total: number };
  /** Where `metric` stands in the slice's `costs`. */
  column: number;
  /** Absent if nothing is sought. */
  search?: Search;
  /** How many different names it finds. */
  found?: number;
}

export type Switch = "metric" | "thread" | "system" | "search";

export interface View {
  id: string;
  title: string;
  /** The key that opens it. */
  key: string;
  /** The switches that have an effect on it. */
  switches: Switch[];
  /** The part without which it can only say how to record one. */
  needs?: string;
  /** The names that a search looks through, if not those of the slice's frames. */
  names?(scene: Scene): string[] | undefined | Promise<string[] | undefined>;
  render(scene: Scene): Child | Promise<Child>;
}

export function isSought(scene: Scene, ...frames: (Frame | undefined)[]): boolean {
  const { search } = scene;
  return !search || frames.some((frame) => frame && search(frame.name));
}

export async function resolve(view: View): Promise<Scene> {
  const state = current();
  const index = await part<Index>("index");
  const system = index.systems.find((name) => name === state.system) ?? index.system;
  const isThread = view.switches.includes("thread") && hasPart(`slice/${system}/${state.thread}`);
  const thread = isThread && state.thread ? state.thread : "all";
  const slice = await part<Slice>(`slice/${system}/${thread}`);
  const metrics = slice.metrics.map((metric) => metric.name);
  const column = metrics.indexOf(metrics.find((name) => name === state.metric) ?? index.metric);
  const scene = { index, state, system, thread, slice, column, metric: slice.metrics[column] };
  if (!state.search || !view.switches.includes("search")) return scene;
  const names = (await view.names?.(scene)) ?? slice.frames.map(({ name }) => name);
  const search = searchFor(state.search, names);
  return { ...scene, search, found: new Set(names.filter(search)).size };
}

/** Whether the address chooses a thread, which a view may not heed. */
export function hasChosenThread({ index, state }: Scene): boolean {
  return index.threads.some(({ id }) => String(id) === state.thread);
}
