// How frames and their counts are shown, in every view alike.

import type { Counts, Frame } from "./data";
import { h, hint, missing, type Child } from "./dom";
import { counted, grouped, mean } from "./format";
import type { Links } from "./links";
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

/** A frame with where it is. */
export function frameColumn<Row>(
  title: string,
  links: Links,
  frames: Frame[],
  frameOf: (row: Row) => Frame,
): Column<Row> {
  return {
    title,
    wide: true,
    value: (row) => frameOf(row).name,
    cell: (row) => {
      const frame = frameOf(row);
      return [frameLink(links, frame, frames), " ", links.whereabouts(frame, frames)];
    },
  };
}

/** In a list that names its function too, a loop leads to its own line. */
function frameLink(links: Links, frame: Frame, frames: Frame[]): HTMLElement {
  return (isScope(frame) && links.lineOf(frame)) || links.frame(frame, frames);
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
