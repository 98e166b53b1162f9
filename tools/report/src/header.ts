// The tabs and switches above every view.

import { go, href, note } from "./address";
import { fill, h, type Child } from "./dom";
import { counted, grouped } from "./format";
import { showHelp, toggleTheme } from "./keyboard";
import { hasPart } from "./parts";
import { hasChosenThread, type Scene, type Switch, type View } from "./scene";

function select(
  id: Switch,
  label: string,
  chosen: string,
  options: [value: string, label: string][],
): Child {
  // Another thread or treatment of system frames is another tree.
  const onchange = (event: Event) =>
    go({ [id]: (event.target as HTMLSelectElement).value, ...(id !== "metric" && { zoom: "" }) });
  const items = options.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return options.length > 1 && h("label", {}, label, h("select", { id, onchange }, items));
}

function switches(view: View, scene: Scene): Child {
  const { index, slice, metric, thread, system } = scene;
  const has = (name: Switch) => view.switches.includes(name);
  const threads = index.threads.map(({ id, label }): [string, string] => [String(id), label]);
  return [
    !has("thread") &&
      hasChosenThread(scene) &&
      h("span", { id: "all-threads", class: "alarm" }, "This view is of all threads"),
    has("metric") &&
      select(
        "metric",
        "Metric",
        metric.name,
        slice.metrics.map(({ name }) => [name, name]),
      ),
    has("thread") &&
      select("thread", "Thread", thread, [
        ["all", `all ${grouped(index.threadCount)}`],
        ...threads,
      ]),
    has("system") &&
      select(
        "system",
        "System frames",
        system,
        index.systems.map((name) => [name, name]),
      ),
  ];
}

export class Header {
  private readonly title = h("span", { class: "title" });
  private readonly tabs = h("nav");
  private readonly switches = h("span", { class: "switches" });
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
      note({ search: this.search.value });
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
    const { subject, base } = scene.index;
    const warnings = subject.warnings.length + (base?.warnings.length ?? 0);
    document.title = `${shown.title} · ${subject.title} · Bough`;
    fill(this.title, subject.title);
    fill(this.switches, switches(shown, scene));
    this.search.hidden = !shown.switches.includes("search");
    this.matches.hidden = scene.found === undefined;
    fill(this.matches, scene.found ? counted(scene.found, "name") : "No match");
    if (document.activeElement !== this.search) this.search.value = scene.state.search ?? "";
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
