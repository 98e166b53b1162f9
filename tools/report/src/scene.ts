// What a view is given: the address, resolved against the data.

import { current, type State } from "./address";
import type { Frame, Index, Metric, Slice } from "./data";
import type { Child } from "./dom";
import { hasPart, part } from "./parts";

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
  search?: (text: string) => boolean;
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
  render(scene: Scene): Child | Promise<Child>;
}

/** C++ names are full of special characters, so a text also finds itself. */
function searcher(text: string): (name: string) => boolean {
  const literal = (name: string) => name.toLowerCase().includes(text.toLowerCase());
  try {
    const pattern = new RegExp(text, "i");
    return (name) => pattern.test(name) || literal(name);
  } catch {
    return literal;
  }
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
  const names = slice.metrics.map((metric) => metric.name);
  const column = names.indexOf(names.find((name) => name === state.metric) ?? index.metric);
  const search =
    state.search && view.switches.includes("search") ? searcher(state.search) : undefined;
  return { index, state, system, thread, slice, column, metric: slice.metrics[column], search };
}
