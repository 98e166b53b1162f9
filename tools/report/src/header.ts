// The tabs and switches above every view.

import { ANOTHER_TREE, go, href, note, type State } from "./address";
import { fill, h, type Child } from "./dom";
import { counted, grouped } from "./format";
import { showHelp, toggleTheme } from "./keyboard";
import { hasPart } from "./parts";
import { askedFor, type Scene, type Switch, type View } from "./scene";

const SYSTEM_FRAMES: Record<string, string> = {
  collapse: "collapsed",
  show: "shown",
  hide: "hidden",
};

/** Choosing an option sets the key `id` of the address, and those of `besides`. */
function select(
  id: keyof State,
  label: string,
  chosen: string,
  options: [value: string, label: string][],
  besides: State = {},
): Child {
  const onchange = (event: Event) =>
    go({ ...besides, [id]: (event.target as HTMLSelectElement).value });
  const items = options.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return options.length > 1 && h("label", {}, label, h("select", { id, onchange }, items));
}

const asOptions = (names: string[]) => names.map((name): [string, string] => [name, name]);

function switches(view: View, scene: Scene): Child {
  const { index, lives, slice, metric, thread, tag, system } = scene;
  const has = (name: Switch) => view.switches.includes(name);
  const threads = lives
    .filter(({ id }) => index.threads.includes(id))
    .map(({ id, label }): [string, string] => [String(id), label]);
  return [
    has("metric") &&
      select("metric", "Metric", metric.name, asOptions(slice.metrics.map(({ name }) => name))),
    has("thread or tag") && [
      select(
        "thread",
        "Thread",
        thread,
        [["all", `all ${grouped(index.threadCount)}`], ...threads],
        {
          ...ANOTHER_TREE,
          tag: "",
        },
      ),
      select("tag", "Tag", tag, [["", "all work"], ...asOptions(index.tags)], {
        ...ANOTHER_TREE,
        thread: "",
      }),
    ],
    has("system") &&
      select("system", "System frames", system, asOptions(index.systems), ANOTHER_TREE),
  ];
}

/** Says which of the user's choices have no effect on this view. */
function ignored(view: View, scene: Scene): string {
  const { index, state, metric } = scene;
  const asked = askedFor(index, state);
  return [
    asked.thread !== scene.thread && "This view is of all threads.",
    asked.tag !== scene.tag && "This view is of all tags.",
    asked.system !== scene.system && `Here system frames are ${SYSTEM_FRAMES[scene.system]}.`,
    metric.name !== index.metric &&
      !view.switches.includes("metric") &&
      "The switch of metrics does not apply here.",
  ]
    .filter(Boolean)
    .join(" ");
}

export class Header {
  private readonly title = h("span", { class: "title" });
  private readonly tabs = h("nav");
  private readonly switches = h("span", { class: "switches" });
  private readonly filters = h("span", { id: "filters", class: "alarm" });
  private readonly ignored = h("span", { id: "ignored", class: "alarm" });
  private readonly search = h("input", {
    id: "search",
    type: "search",
    placeholder: "Search  /",
    "aria-label": "Search, by name or regular expression",
    spellcheck: "false",
  });
  private readonly matches = h("span", { id: "matches", class: "faint", role: "status" });
  readonly element = h(
    "header",
    {},
    h(
      "div",
      { class: "bar" },
      h("strong", {}, "Bough"),
      this.title,
      this.filters,
      this.ignored,
      this.switches,
      this.search,
      this.matches,
      h("button", { id: "theme", title: "Light or dark", onclick: toggleTheme }, "◐"),
      h("button", { title: "Keys", onclick: showHelp }, "?"),
    ),
    this.tabs,
  );

  constructor(
    private readonly views: View[],
    redraw: () => void,
  ) {
    this.search.oninput = () => {
      note({ search: this.search.value, open: "", scroll: "" });
      redraw();
    };
    this.search.onkeydown = ({ key }) => {
      if (key !== "Enter" && key !== "Escape") return;
      this.search.blur();
      // Esc would empty the field only after this, and only while it has focus.
      if (key === "Escape") note({ search: "" });
      redraw();
    };
  }

  update(shown: View, scene: Scene): void {
    const { subject, base, filters } = scene.index;
    const warnings = subject.warnings.length + (base?.warnings.length ?? 0);
    document.title = `${shown.title} · ${subject.title} · Bough`;
    fill(this.title, subject.title);
    this.title.title = subject.title;
    fill(this.filters, filters && `Written with ${filters}`);
    fill(this.switches, switches(shown, scene));
    fill(this.ignored, ignored(shown, scene));
    this.search.hidden = !shown.switches.includes("search");
    this.matches.hidden = scene.found === undefined;
    fill(this.matches, scene.found?.size ? counted(scene.found.size, "name") : "No match");
    // Setting the same text again would move the caret.
    const { search = "" } = scene.state;
    if (this.search.value !== search) this.search.value = search;
    fill(
      this.tabs,
      this.views.map((view) =>
        h(
          "a",
          {
            href: href({ view: view.id }),
            title: `Key: ${view.key}`,
            "aria-current": view === shown,
            class:
              view.needs && !hasPart(view.needs.replace("*", scene.system)) ? "faint" : undefined,
          },
          view.title,
        ),
      ),
      warnings > 0 &&
        h(
          "a",
          { class: "alarm", href: href({ view: "summary" }) },
          warnings === 1 ? "1 warning" : `${warnings} warnings`,
        ),
    );
  }
}
