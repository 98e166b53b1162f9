// A flame graph on a canvas, with the outermost frames at the top. The canvas is
// only as large as the window, and scrolls over a tree of any depth.

import { fill, h, type Child } from "./dom";
import { spellings } from "./format";
import type { Tree } from "./outline";
import { restoreScroll } from "./scrolling";

export interface Paint {
  colour: string;
  hatched?: boolean;
  faded?: boolean;
}

export interface Model {
  tree: Tree;
  /** A row is at least as wide as its children together. */
  widths: ArrayLike<number>;
  zoom: number;
  onZoom: (row: number) => void;
  /** `theme` gives the value of a CSS variable. */
  paint: (row: number, theme: (name: string) => string) => Paint;
  /** Follows the name where there is room. */
  caption: (row: number) => string;
  details: (row: number) => Child;
}

interface Box {
  row: number;
  x: number;
  width: number;
}

const ROW_HEIGHT = 21;
const GAP = "   ";
const NARROWEST = 0.5;

function layOut({ tree, widths, zoom }: Model, width: number): Box[][] {
  const levels = [0, ...tree.path(zoom)].map((row) => [{ row, x: 0, width }]);
  const scale = widths[zoom] > 0 ? width / widths[zoom] : 0;
  for (;;) {
    const level: Box[] = [];
    for (const parent of levels[levels.length - 1]) {
      let x = parent.x;
      for (const row of tree.children(parent.row, widths)) {
        const box = { row, x, width: Math.min(widths[row] * scale, parent.x + parent.width - x) };
        if (box.width < NARROWEST) break;
        level.push(box);
        x += box.width;
      }
    }
    if (level.length === 0) return levels;
    levels.push(level);
  }
}

/** As much of a name and its caption as fits. Namespaces are the first to go. */
function fitted(
  pen: CanvasRenderingContext2D,
  name: string,
  caption: string,
  room: number,
): [string, string] {
  const fits = (text: string) => text.length < room && pen.measureText(text).width <= room;
  const names = spellings(name);
  const withCaption = names
    .slice(0, Math.max(1, names.length - 1))
    .find((text) => fits(text + GAP + caption));
  if (withCaption) return [withCaption, caption];
  const alone = names.find(fits);
  if (alone) return [alone, ""];
  let text = names[names.length - 1].slice(0, room / 4);
  while (text && !fits(`${text}…`)) text = text.slice(0, Math.floor(0.9 * text.length));
  return [text.length > 1 ? `${text}…` : "", ""];
}

class FlameGraph {
  private readonly canvas = h("canvas");
  private readonly extent = h("div", {}, this.canvas);
  private readonly scroller = h(
    "div",
    {
      class: "flame",
      id: "flame",
      tabindex: 0,
      role: "application",
      "aria-label": "Flame graph",
      "data-scroller": true,
    },
    this.extent,
  );
  private readonly details = h("div", { class: "details", id: "details", "aria-live": "polite" });
  readonly elements = [this.scroller, this.details];
  private levels: Box[][] = [];
  private selected: number;

  constructor(private readonly model: Model) {
    this.selected = model.zoom;
    fill(this.details, model.details(model.zoom));
    new ResizeObserver(() => this.resize()).observe(this.scroller);
    this.scroller.onscroll = () => this.draw();
    this.scroller.onkeydown = (event) => this.press(event);
    this.canvas.onmousemove = (event) => this.select(this.rowAt(event) ?? this.selected);
    this.canvas.onmouseleave = () => this.select(model.zoom);
    this.canvas.onclick = (event) => {
      const row = this.rowAt(event);
      if (row !== undefined) model.onZoom(row);
    };
  }

  private resize() {
    const { clientWidth, clientHeight } = this.scroller;
    if (clientWidth === 0) return;
    const isFirst = this.levels.length === 0;
    this.levels = layOut(this.model, clientWidth);
    this.extent.style.height = `${this.levels.length * ROW_HEIGHT}px`;
    this.canvas.style.width = `${clientWidth}px`;
    this.canvas.width = clientWidth * devicePixelRatio;
    this.canvas.height = Math.min(clientHeight, this.levels.length * ROW_HEIGHT) * devicePixelRatio;
    if (isFirst && !restoreScroll(this.scroller))
      this.scroller.scrollTop = (this.depth(this.model.zoom) - 8) * ROW_HEIGHT;
    this.draw();
  }

  private depth(row: number): number {
    return this.model.tree.outline.depth[row];
  }

  private rowAt({ offsetX, offsetY }: MouseEvent): number | undefined {
    const level = this.levels.at(Math.floor((offsetY + this.scroller.scrollTop) / ROW_HEIGHT));
    return level?.find(({ x, width }) => x <= offsetX && offsetX < x + width)?.row;
  }

  private select(row: number) {
    if (row === this.selected) return;
    this.selected = row;
    fill(this.details, this.model.details(row));
    this.draw();
  }

  private neighbour(key: string): Box | undefined {
    const depth = this.depth(this.selected);
    const at = this.levels[depth].findIndex(({ row }) => row === this.selected);
    const { parent } = this.model.tree;
    if (key === "ArrowLeft") return this.levels[depth][at - 1];
    if (key === "ArrowRight") return this.levels[depth][at + 1];
    if (key === "ArrowUp")
      return this.levels[depth - 1]?.find(({ row }) => row === parent[this.selected]);
    return this.levels[depth + 1]?.find(({ row }) => parent[row] === this.selected);
  }

  private press(event: KeyboardEvent) {
    if (event.altKey || event.ctrlKey || event.metaKey || this.levels.length === 0) return;
    if (event.key === "Enter") this.model.onZoom(this.selected);
    else if (event.key === "Escape") this.model.onZoom(0);
    else if (event.key.startsWith("Arrow")) {
      event.preventDefault();
      this.select(this.neighbour(event.key)?.row ?? this.selected);
      const top = this.depth(this.selected) * ROW_HEIGHT;
      const least = top + ROW_HEIGHT - this.scroller.clientHeight;
      this.scroller.scrollTop = Math.min(top, Math.max(least, this.scroller.scrollTop));
    }
  }

  private draw() {
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    const style = getComputedStyle(this.canvas);
    const values = new Map<string, string>();
    const theme = (name: string) => {
      if (!values.has(name)) values.set(name, style.getPropertyValue(`--${name}`).trim());
      return values.get(name) ?? "";
    };
    const { scrollTop, clientWidth, clientHeight } = this.scroller;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, clientWidth, clientHeight);
    pen.font = `12px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    const last = Math.min(this.levels.length, (scrollTop + clientHeight) / ROW_HEIGHT);
    for (let depth = Math.floor(scrollTop / ROW_HEIGHT); depth < last; depth++)
      for (const box of this.levels[depth])
        this.drawBox(pen, box, depth * ROW_HEIGHT - scrollTop, theme);
  }

  private drawBox(
    pen: CanvasRenderingContext2D,
    box: Box,
    y: number,
    theme: (name: string) => string,
  ) {
    const { row, x } = box;
    const frame = this.model.tree.frame(row);
    const { colour, hatched, faded } = this.model.paint(row, theme);
    const width = box.width > 2 ? box.width - 1 : box.width;
    const height = ROW_HEIGHT - 1;
    const isAbove = this.depth(row) < this.depth(this.model.zoom);
    const isLoop = frame.kind === "loop";

    pen.globalAlpha = faded ? 0.25 : isAbove ? 0.5 : 1;
    pen.fillStyle = colour;
    pen.beginPath();
    pen.roundRect(x, y, width, height, isLoop ? 8 : 2);
    pen.fill();
    if (row === this.selected) {
      pen.strokeStyle = theme("text");
      pen.strokeRect(x + 0.5, y + 0.5, width - 1, height - 1);
    }
    if (hatched) {
      pen.fillStyle = theme("text");
      for (let dash = 0; dash < width; dash += 8)
        pen.fillRect(x + dash, y + height - 3, Math.min(4, width - dash), 3);
    }
    if (width < 26) return;

    const margin = isLoop ? 7 : 4;
    const [name, caption] = fitted(pen, frame.name, this.model.caption(row), width - 2 * margin);
    pen.globalAlpha = faded ? 0.5 : 1;
    pen.fillStyle = theme("text");
    pen.fillText(name, x + margin, y + height / 2 + 1);
    pen.globalAlpha *= 0.72;
    pen.fillText(caption, x + margin + pen.measureText(name + GAP).width, y + height / 2 + 1);
  }
}

/** The graph, and beneath it the details of the frame that is pointed at. */
export function flameGraph(model: Model): Child {
  return new FlameGraph(model).elements;
}
