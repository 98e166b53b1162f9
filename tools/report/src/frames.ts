// How frames, paths and their counts are shown, in every view alike.

import type { Counts, Frame } from "./data";
import { h, hint, link, missing, type Child } from "./dom";
import { counted, grouped, mean, place } from "./format";
import { hasPart } from "./parts";
import type { Column } from "./table";

export function isScope(frame: Frame): boolean {
  return frame.kind === "loop" || frame.kind === "region";
}

export function ownerOf(frame: Frame, frames: Frame[]): Frame | undefined {
  return frame.owner === undefined ? undefined : frames[frame.owner];
}

export function frameName(frame: Frame): HTMLElement {
  return h(
    "span",
    { class: `name ${frame.kind}`, title: frame.fullName ?? frame.name },
    frame.name,
  );
}

/** Leads to the callers and callees of a function, or of the one a loop is in. */
export function frameLink(frame: Frame, frames: Frame[]): HTMLElement {
  return link(
    { view: "callers", function: (ownerOf(frame, frames) ?? frame).name },
    frameName(frame),
  );
}

/** A frame with where it is: in which file or, for a loop, which function. */
export function frameColumn<Row>(
  title: string,
  frames: Frame[],
  frameOf: (row: Row) => Frame,
): Column<Row> {
  return {
    title,
    wide: true,
    value: (row) => frameOf(row).name,
    cell: (row) => {
      const frame = frameOf(row);
      const owner = ownerOf(frame, frames);
      return [
        frameLink(frame, frames),
        h("span", { class: "place" }, owner ? `in ${owner.name}` : place(frame)),
      ];
    },
  };
}

/** The innermost frame first, as that is the answer, and then its callers. */
export function pathLabel(path: Frame[]): Child {
  const [innermost, ...callers] = path.slice(-24).reverse();
  const title = path
    .slice(-24)
    .map((frame) => frame.name)
    .join("\n");
  return [
    frameName(innermost),
    h(
      "span",
      { class: "place", title },
      callers.map(({ name }) => `‹ ${name} `),
    ),
  ];
}

export function pathColumn<Row extends { path: number[] }>(
  title: string,
  frames: Frame[],
): Column<Row> {
  const pathOf = (row: Row) => row.path.map((frame) => frames[frame]);
  return {
    title,
    wide: true,
    value: (row) => pathOf(row).at(-1)?.name ?? "",
    cell: (row) => row.path.length > 0 && pathLabel(pathOf(row)),
  };
}

/** Leads to a line of source, if the page holds any. */
export function placeLink(where: { file?: string; line?: number }): Child {
  return where.file && hasPart("source")
    ? link({ view: "source", file: where.file, line: String(where.line ?? "") }, place(where))
    : place(where) && h("span", {}, place(where));
}

/** "3 calls", or for a loop "3 × 20.0 iterations". */
export function countsLabel(frame: Frame, { calls, iterations }: Counts, row: number): string {
  if (calls[row] === 0) return "";
  if (frame.kind === "loop")
    return `${grouped(calls[row])} × ${mean(iterations[row] / calls[row])} iterations`;
  return counted(calls[row], isScope(frame) ? "time" : "call");
}

export function prunedHint(omitted: number, noun: string): Child {
  return (
    omitted > 0 &&
    hint(`To keep the page small, ${counted(omitted, noun)} of little cost were pruned.`)
  );
}

export function noContexts(): HTMLElement {
  return missing(
    "This profile holds a call graph, but no calling contexts. To record them:",
    "bough-cc -O2 app.c -o app\nbough record -- ./app\nbough report",
  );
}
