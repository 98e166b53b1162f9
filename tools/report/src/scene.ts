// What a view is given: the address, resolved against the data.

import { current, type State } from "./address";
import type { Frame, Index, Life, Lines, Metric, Slice, Threads } from "./data";
import type { Child } from "./dom";
import { Links } from "./links";
import type { Tree } from "./outline";
import { optionalPart, part } from "./parts";
import { searchFor, type Search } from "./search";

/** Where the switches stand that choose a slice. */
export interface Setting {
  system: string;
  /** The id of a thread, or empty for all. */
  thread: string;
  /** The name of a tag, or empty for all. At most one of the two is chosen. */
  tag: string;
}

/** Its setting is what the view shows, which is less than the address may ask for. */
export interface Scene extends Setting {
  index: Index;
  lives: Life[];
  state: State;
  /** Ends the names of the parts that depend on the setting, as in `slice/hide/all`. */
  suffix: string;
  slice: Slice;
  metric: Metric & { total: number };
  /** Where `metric` stands in the slice's `costs`. */
  column: number;
  /** These lead to the slice and the metric that are shown. */
  links: Links;
  /** Absent if nothing is sought. */
  search?: Search;
  /** The names that it has found, as the view asked it about what it shows. */
  found?: Set<string>;
}

export type Switch = "metric" | "thread or tag" | "system" | "search";

export interface View {
  id: string;
  title: string;
  /** The key that opens it. */
  key: string;
  /** The switches that have an effect on it. The header says which others are ignored. */
  switches: Switch[];
  /** The part without which it can only say how to record one. `*` is the system switch. */
  needs?: string;
  /** The names that a search looks through, if not those of the slice's frames. */
  names?(scene: Scene): string[] | undefined | Promise<string[] | undefined>;
  render(scene: Scene): Child | Promise<Child>;
}

export function isSought(scene: Scene, ...frames: (Frame | undefined)[]): boolean {
  const { search } = scene;
  return !search || frames.filter((frame) => frame && search(frame.name)).length > 0;
}

/** Has the search count its matches in a tree, of which only a part is drawn. */
export function countMatches({ search }: Scene, tree: Tree): void {
  if (search) for (let row = 1; row < tree.size; row++) search(tree.frame(row).name);
}

/** What the address asks for, as far as the page has it. */
export function askedFor(index: Index, state: State): Setting {
  const thread = index.threads.map(String).find((id) => id === state.thread) ?? "";
  return {
    system: index.systems.find((name) => name === state.system) ?? index.system,
    thread,
    tag: index.tags.find((name) => !thread && name === state.tag) ?? "",
  };
}

function suffixOf(index: Index, { system, thread, tag }: Setting): string {
  return `${system}/${tag ? `tag${index.tags.indexOf(tag)}` : thread || "all"}`;
}

async function linksTo(index: Index, setting: Setting): Promise<Links> {
  const slice = await part<Slice>(`slice/${suffixOf(index, setting)}`);
  const system = setting.system === index.system ? "" : setting.system;
  return new Links(index, slice.frames, await optionalPart<Lines>("lines"), { ...setting, system });
}

/** The links for figures that are of all threads and tags, whichever is chosen. */
export function linksToAll({ index, system: shown }: Scene, system = shown): Promise<Links> {
  return linksTo(index, { system, thread: "", tag: "" });
}

export async function resolve(view: View): Promise<Scene> {
  const state = current();
  const index = await part<Index>("index");
  const setting = {
    ...askedFor(index, state),
    ...(!view.switches.includes("thread or tag") && { thread: "", tag: "" }),
    ...(!view.switches.includes("system") && { system: index.system }),
  };
  const suffix = suffixOf(index, setting);
  const slice = await part<Slice>(`slice/${suffix}`);
  const metrics = slice.metrics.map((metric) => metric.name);
  const column = metrics.indexOf(metrics.find((name) => name === state.metric) ?? index.metric);
  const scene = {
    ...setting,
    index,
    lives: (await optionalPart<Threads>("threads"))?.lives ?? [],
    state,
    suffix,
    slice,
    column,
    metric: slice.metrics[column],
    links: await linksTo(index, setting),
  };
  if (!state.search || !view.switches.includes("search")) return scene;
  const names = (await view.names?.(scene)) ?? slice.frames.map(({ name }) => name);
  const matches = searchFor(state.search, names);
  const found = new Set<string>();
  const search = (name: string) => {
    if (matches(name)) found.add(name);
    return found.has(name);
  };
  return { ...scene, search, found };
}
