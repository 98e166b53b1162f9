// All that decides what the page shows is in the fragment of its address.

const KEYS = [
  "view",
  "metric",
  "thread",
  "tag",
  "system",
  "search",
  "order",
  "zoom",
  "open",
  "function",
  "by",
  "nodes",
  "file",
  "line",
  "scope",
  "lock",
  "sort",
  "more",
  "scroll",
  "theme",
] as const;

export type State = Partial<Record<(typeof KEYS)[number], string>>;

/** Forgets the rows that the address names, as they mean nothing in another tree. */
export const ANOTHER_TREE: State = { zoom: "", open: "" };

export function current(): State {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, parameters.get(key) ?? undefined]));
}

/** The address after `change`, scrolled to the top. Another view keeps only the switches. */
export function href(change: State): string {
  const state = current();
  const { metric, thread, tag, system, search, theme } = state;
  const next: State = {
    ...(change.view ? { metric, thread, tag, system, search, theme } : { ...state, scroll: "" }),
    ...change,
  };
  const parameters = new URLSearchParams();
  for (const key of KEYS) if (next[key]) parameters.set(key, next[key]);
  return `#${parameters.toString()}`;
}

/** Shows another state, from which Back returns. */
export function go(change: State): void {
  location.hash = href(change);
}

/** Notes a change that its caller shows, without a step in the history. */
export function note(change: State): void {
  history.replaceState(null, "", href({ scroll: current().scroll, ...change }));
}

/** `sort` and `more` each have an entry for every table, as in `loops:Self,waits:For`. */
export function entryOf(key: "sort" | "more", table: string): string | undefined {
  const entries = current()[key]?.split(",") ?? [];
  return entries.find((entry) => entry.startsWith(`${table}:`))?.slice(table.length + 1);
}

export function noteEntry(key: "sort" | "more", table: string, value: string): void {
  const others =
    current()
      [key]?.split(",")
      .filter((entry) => !entry.startsWith(`${table}:`)) ?? [];
  note({ [key]: [...others, `${table}:${value}`].join(",") });
}
