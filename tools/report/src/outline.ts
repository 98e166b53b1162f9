import type { Frame, Outline } from "./data";

const ROOT: Frame = { name: "all", kind: "placeholder" };
const PRUNED: Frame = { name: "[pruned]", kind: "placeholder" };

/** Lets an outline be walked. Nothing here recurses, as stacks can be deep. */
export class Tree {
  readonly size: number;
  readonly parent: Int32Array;
  /** The first row after a row that does not descend from it. */
  readonly end: Int32Array;

  constructor(
    readonly outline: Outline,
    private readonly frames: Frame[],
  ) {
    this.size = outline.depth.length;
    this.parent = new Int32Array(this.size);
    this.end = new Int32Array(this.size);
    const latest = new Int32Array(this.size);
    outline.depth.forEach((depth, row) => {
      latest[depth] = row;
      this.parent[row] = depth === 0 ? -1 : latest[depth - 1];
      this.end[row] = row + 1;
    });
    for (let row = this.size - 1; row > 0; row--)
      this.end[this.parent[row]] = Math.max(this.end[this.parent[row]], this.end[row]);
  }

  frame(row: number): Frame {
    return row === 0 ? ROOT : (this.frames[this.outline.frame[row]] ?? PRUNED);
  }

  /** The heaviest first. */
  children(row: number, weights: ArrayLike<number>): number[] {
    const children = [];
    for (let child = row + 1; child < this.end[row]; child = this.end[child]) children.push(child);
    return children.sort((a, b) => weights[b] - weights[a]);
  }

  /** From the outermost frame to `row`, or only the last `most` steps of that. */
  path(row: number, most = Infinity): number[] {
    const path = [];
    for (; row > 0 && path.length < most; row = this.parent[row]) path.push(row);
    return path.reverse();
  }

  /** The row that an address names, or the root if there is no such row. */
  find(text: string | undefined): number {
    const row = Number(text);
    return Number.isInteger(row) && row > 0 && row < this.size ? row : 0;
  }

  /** The rows that match and have no ancestor that does. */
  outermost(matches: (frame: Frame) => boolean): number[] {
    const rows = [];
    for (let row = 1; row < this.size; ) {
      if (matches(this.frame(row))) {
        rows.push(row);
        row = this.end[row];
      } else row++;
    }
    return rows;
  }
}
