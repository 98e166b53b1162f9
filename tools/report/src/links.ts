// Turns names, threads and lines of source into links. What the page does not
// hold stays plain text, so that no link is a dead end.

import type { State } from "./address";
import type { Frame, Index, Life, Lines } from "./data";
import { h, link, type Child } from "./dom";
import { place } from "./format";
import { frameName, ownerOf } from "./frames";
import { exactly } from "./search";

type Where = Pick<Frame, "file" | "line">;

/**
 * A part such as the diff has frames of its own, and names them as briefly as tells
 * them apart there. So one function can have two names, but it has one full name and file.
 */
const identityOf = ({ name, fullName, file }: Frame) => `${fullName ?? name}\n${file}`;

const namesByIdentity = new WeakMap<Frame[], Map<string, string[]>>();

function namesIn(frames: Frame[]): Map<string, string[]> {
  let names = namesByIdentity.get(frames);
  if (names) return names;
  namesByIdentity.set(frames, (names = new Map<string, string[]>()));
  for (const frame of frames)
    names.set(identityOf(frame), [...(names.get(identityOf(frame)) ?? []), frame.name]);
  return names;
}

export class Links {
  /** `switches` go into each link, and choose the slice that has the `targets`. */
  constructor(
    private readonly index: Index,
    private readonly targets: Frame[],
    private readonly lines: Lines | undefined,
    private readonly switches: State,
    private readonly compares = false,
  ) {}

  /** The same links, for figures that are in this metric. */
  in(metric: string): Links {
    const { index, targets, lines, switches, compares } = this;
    return new Links(index, targets, lines, { ...switches, metric }, compares);
  }

  /** The same links, except that a function which only the base has leads to the diff. */
  comparing(): Links {
    return new Links(this.index, this.targets, this.lines, this.switches, true);
  }

  to(change: State, ...children: Child[]): HTMLElement {
    return link({ ...this.switches, ...change }, children);
  }

  /** Leads to the callers and callees of a function, or of the one that a loop is in. */
  frame(frame: Frame, frames: Frame[]): HTMLElement {
    const name = this.targetOf(frame, frames);
    if (name !== undefined) return this.to({ view: "callers", function: name }, frameName(frame));
    return this.compares && frames.includes(frame)
      ? this.to({ view: "diff", search: exactly(frame.name) }, frameName(frame))
      : frameName(frame);
  }

  /** Where a frame is: in which file or, for a loop, in which function. */
  whereabouts(frame: Frame, frames: Frame[]): HTMLElement {
    const owner = ownerOf(frame, frames);
    return h(
      "span",
      { class: "place" },
      owner ? ["in ", this.frame(owner, frames)] : this.placeOf(frame),
    );
  }

  /** The line of a removed function or loop is one of the base's, whose source is not here. */
  placeOf(frame: Frame): Child {
    return this.has(frame) ? this.place(frame) : place(frame);
  }

  place(where: Where): Child {
    const label = h("span", { title: where.file }, place(where));
    return this.toLine(where, label) ?? (where.file && label);
  }

  /** The name of a frame that leads to its line, if the page has that. */
  lineOf(frame: Frame): HTMLElement | undefined {
    return this.has(frame) ? this.toLine(frame, frameName(frame)) : undefined;
  }

  /** Where a thread's flame graph is, if the page has that. */
  addressOf({ id }: Life): State | undefined {
    if (this.index.threadCount === 1) return { ...this.switches, view: "flame" };
    return this.index.threads.includes(id)
      ? { ...this.switches, view: "flame", thread: String(id), tag: "" }
      : undefined;
  }

  thread(life: Life): HTMLElement {
    const label = h("span", { class: "thread" }, life.label);
    const address = this.addressOf(life);
    return address ? link(address, label) : label;
  }

  private has(frame: Frame): boolean {
    return namesIn(this.targets).has(identityOf(frame));
  }

  private toLine({ file, line }: Where, label: Child): HTMLElement | undefined {
    const held = this.lines?.files.find(({ path }) => path === file);
    return held?.first.some((first, i) => !line || (first <= line && line <= held.last[i]))
      ? this.to({ view: "source", file, line: line ? String(line) : "" }, label)
      : undefined;
  }

  private targetOf(frame: Frame, frames: Frame[]): string | undefined {
    const wanted = ownerOf(frame, frames) ?? frame;
    const names = namesIn(this.targets).get(identityOf(wanted));
    return names?.find((name) => name === wanted.name) ?? names?.[0];
  }
}
