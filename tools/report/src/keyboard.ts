import { ANOTHER_TREE, current, go } from "./address";
import { h } from "./dom";
import type { View } from "./scene";
import { scrollByPage } from "./scrolling";

export function toggleTheme(): void {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  go({ theme, scroll: current().scroll });
}

/** Moves one of the page's switches on to its next position. */
function cycle(id: string): void {
  const select = document.getElementById(id);
  if (!(select instanceof HTMLSelectElement)) return;
  select.selectedIndex = (select.selectedIndex + 1) % select.length;
  select.dispatchEvent(new Event("change"));
}

export function showHelp(): void {
  document.querySelector("dialog")?.showModal();
}

const ACTIONS: [key: string, meaning: string, action: () => void][] = [
  ["/", "Search, by name or regular expression", () => document.getElementById("search")?.focus()],
  ["m", "Next metric", () => cycle("metric")],
  ["t", "Next thread", () => cycle("thread")],
  ["s", "Collapse, show or hide system frames", () => cycle("system")],
  [
    "b",
    "Top-down or bottom-up",
    () => go({ order: current().order ? "" : "bottom-up", ...ANOTHER_TREE }),
  ],
  ["n", "Light or dark", toggleTheme],
  ["?", "This list", showHelp],
];

/** Listens to the keys, and returns the dialog that lists them. */
export function installKeys(views: View[], main: HTMLElement): HTMLElement {
  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    // A switch would take these keys as a leap through its options.
    if (/^Page(Up|Down)$/.test(event.key) && (event.target as Element).closest("header")) {
      event.preventDefault();
      scrollByPage(main, event.key === "PageDown" ? 1 : -1);
    }
    if (event.target instanceof HTMLInputElement) return;
    const view = views.find(({ key }) => key === event.key);
    const action = view
      ? () => go({ view: view.id })
      : ACTIONS.find(([key]) => key === event.key)?.[2];
    if (!action) return;
    event.preventDefault();
    action();
  });

  const list = (keys: string[][]) =>
    h(
      "dl",
      {},
      keys.map(([key, meaning]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, meaning)]),
    );
  return h(
    "dialog",
    { onclick: (event) => (event.currentTarget as HTMLDialogElement).close() },
    list(views.map(({ key, title }) => [key, title])),
    list([
      ...ACTIONS.map(([key, meaning]) => [key, meaning]),
      ["← ↑ ↓ →", "Move in a flame graph or the tree"],
      ["PgUp PgDn", "Scroll"],
      ["Enter", "Zoom in; in the tree, show callers"],
      ["Esc", "Zoom out"],
    ]),
  );
}
