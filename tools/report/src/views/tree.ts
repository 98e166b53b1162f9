import { entryOf, note, noteEntry } from "../address";
import type { CostTree } from "../data";
import { fill, h, type Child } from "../dom";
import { grouped } from "../format";
import { countsLabel, noContexts } from "../frames";
import { Tree } from "../outline";
import { countMatches, isSought, type Scene, type View } from "../scene";
import { costCell } from "../table";
import { isBottomUp, orderedTree, orderSwitch } from "./contexts";

/** How many children, and how many rows in all, are shown before "more". */
const SIBLINGS = 30;
const ROWS = 1000;
/** Deeper rows are indented no further. */
const INDENTS = 40;

class Expandable {
  private readonly tree: Tree;
  private readonly weights: number[];
  /** For each open row, how many of its children are shown. */
  private readonly open = new Map([[0, SIBLINGS]]);
  private readonly body = h("tbody");
  private shown: number[] = [];
  private room = Math.max(ROWS, Number(entryOf("more", "contexts")) || 0);
  private selected: number;

  constructor(
    private readonly scene: Scene,
    private readonly data: CostTree,
  ) {
    this.tree = new Tree(data, scene.slice.frames);
    this.weights = data.costs[scene.column].inclusive;
    this.selected = this.tree.find(scene.state.zoom);
    countMatches(scene, this.tree);
    if (scene.state.open) this.restore(scene.state.open);
    else this.openAtFirst();
    this.draw();
  }

  element(): HTMLElement {
    const titles = ["Inclusive", "Self", "Counts"].map((title) =>
      h("th", { class: "number" }, title),
    );
    const table = h(
      "table",
      {
        id: "contexts",
        class: "rows",
        style: "--numbers:3",
        role: "treegrid",
        tabindex: 0,
        "data-focus": true,
      },
      h("thead", {}, h("tr", {}, titles, h("th", { class: "wide" }, "Context"))),
      this.body,
    );
    table.onkeydown = (event) => this.press(event);
    return table;
  }

  /** Opens the way to what is sought, or else to the hot path, and to the selection. */
  private openAtFirst() {
    const { scene } = this;
    if (scene.search) {
      const found = this.tree.outermost((frame) => isSought(scene, frame));
      for (const row of found.sort((a, b) => this.weights[b] - this.weights[a]).slice(0, 20))
        this.reveal(row);
    } else if (this.selected === 0 && !isBottomUp(scene)) {
      this.reveal(scene.slice.tree?.costs[scene.column].hotPath.slice(0, 12).at(-1) ?? 0);
    }
    this.reveal(this.selected);
  }

  /** The address lists the open rows, as in `0.1.7-120`, where row 7 shows 120 children. */
  private restore(text: string) {
    for (const [row, count] of text.split(".").map((entry) => entry.split("-")))
      this.open.set(this.tree.find(row), Math.max(SIBLINGS, Number(count) || 0));
  }

  private remember() {
    const entries = [...this.open].map(([row, count]) =>
      count > SIBLINGS ? `${row}-${count}` : row,
    );
    note({ zoom: this.selected ? String(this.selected) : "", open: entries.join(".") });
    if (this.room > ROWS) noteEntry("more", "contexts", String(this.room));
  }

  private reveal(row: number) {
    for (const step of this.tree.path(row).slice(0, ROWS)) {
      const parent = this.tree.parent[step];
      const place = this.tree.children(parent, this.weights).indexOf(step);
      this.open.set(parent, Math.max(this.open.get(parent) ?? SIBLINGS, place + 1));
    }
  }

  private toggle(row: number) {
    if (!this.open.delete(row)) this.open.set(row, SIBLINGS);
  }

  private select(row: number) {
    this.selected = row;
    this.remember();
    this.draw();
    this.body.querySelector("[aria-selected]")?.scrollIntoView({ block: "nearest" });
  }

  private press(event: KeyboardEvent) {
    if (event.altKey || event.target !== event.currentTarget) return;
    if (event.key === "Enter") this.body.querySelector<HTMLElement>("[aria-selected] a")?.click();
    if (!event.key.startsWith("Arrow") || this.shown.length === 0) return;
    event.preventDefault();
    let row = this.selected || this.shown[0];
    const at = this.shown.indexOf(this.selected);
    if (event.key === "ArrowDown") row = this.shown[at + 1] ?? row;
    else if (event.key === "ArrowUp") row = this.shown[at - 1] ?? row;
    else if (this.open.has(row) === (event.key === "ArrowLeft")) this.toggle(row);
    else if (event.key === "ArrowLeft") row = this.tree.parent[row] || row;
    this.select(row);
  }

  /** Bottom-up, all cost arises in the outermost rows, and the others are their callers. */
  private self(row: number): number {
    if (!isBottomUp(this.scene)) return this.data.costs[this.scene.column].self[row];
    return this.data.depth[row] === 1 ? this.weights[row] : 0;
  }

  private line(row: number): HTMLElement {
    const { metric, slice, links } = this.scene;
    const frame = this.tree.frame(row);
    const isParent = this.tree.end[row] > row + 1;
    const counted = isBottomUp(this.scene) ? this.tree.frame(this.tree.path(row)[0]) : frame;
    const cost = (value: number) =>
      h("td", { class: "number", "data-value": value }, costCell(value, metric));
    const onclick = (event: Event) => {
      if ((event.target as Element).closest("a")) return;
      this.toggle(row);
      this.select(row);
    };
    return h(
      "tr",
      {
        onclick,
        "aria-level": this.data.depth[row],
        "aria-expanded": isParent && String(this.open.has(row)),
        "aria-selected": row === this.selected,
        "data-reveal": row === this.selected,
        class: this.scene.search && isSought(this.scene, frame) ? "found" : undefined,
      },
      cost(this.weights[row]),
      cost(this.self(row)),
      h("td", { class: "number faint" }, countsLabel(counted, this.data, row)),
      this.indented(this.data.depth[row], [
        h("span", { class: "twisty" }, isParent && (this.open.has(row) ? "▾" : "▸")),
        links.frame(frame, slice.frames),
      ]),
    );
  }

  private indented(depth: number, content: Child): HTMLElement {
    return h("td", { class: "wide", style: `--depth:${Math.min(depth, INDENTS)}` }, content);
  }

  private more(depth: number, label: string, widen: () => void): HTMLElement {
    const onclick = () => {
      widen();
      this.remember();
      this.draw();
    };
    return h(
      "tr",
      {},
      h("td", { colspan: 3 }),
      this.indented(depth, h("button", { class: "more", onclick }, label)),
    );
  }

  private draw() {
    const lines: HTMLElement[] = [];
    const pending: (number | HTMLElement)[] = [0];
    this.shown = [];
    for (let next; lines.length < this.room && (next = pending.pop()) !== undefined; ) {
      const row = next;
      if (typeof row !== "number") {
        lines.push(row);
        continue;
      }
      if (row > 0) {
        this.shown.push(row);
        lines.push(this.line(row));
      }
      const count = this.open.get(row);
      if (!count) continue;
      const children = this.tree.children(row, this.weights);
      if (children.length > count)
        pending.push(
          this.more(this.data.depth[row] + 1, `${grouped(children.length - count)} more`, () =>
            this.open.set(row, 4 * count),
          ),
        );
      for (const child of children.slice(0, count).reverse()) pending.push(child);
    }
    fill(this.body, lines, pending.length > 0 && this.more(1, "more", () => (this.room += ROWS)));
  }
}

export const tree: View = {
  id: "tree",
  title: "Tree",
  key: "5",
  switches: ["metric", "thread or tag", "system", "search"],
  async render(scene) {
    const data = await orderedTree(scene);
    if (!data) return noContexts();
    return [
      h("div", { class: "toolbar" }, orderSwitch(scene, data)),
      new Expandable(scene, data).element(),
    ];
  },
};
