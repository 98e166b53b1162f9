// Builds elements. A string is always text, never markup.

import { href, type State } from "./address";

export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

function append(parent: Element, child: Child): void {
  if (Array.isArray(child)) for (const each of child) append(parent, each);
  else if (child) parent.append(child);
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren();
  append(parent, children);
}

function build<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  append(element, children);
  return element;
}

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return build(document.createElement(tag), attributes, children);
}

export function svg<K extends keyof SVGElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Leads to the state after `change`. */
export function link(change: State, ...children: Child[]): HTMLElement {
  const anchor = h("a", { href: href(change) }, children);
  // A table may have been sorted, or a branch opened, since the link was made.
  anchor.onclick = () => void (anchor.href = href(change));
  return anchor;
}

export function section(title: Child, ...children: Child[]): HTMLElement {
  return h("section", {}, h("h2", {}, title), children);
}

export function hint(...children: Child[]): HTMLElement {
  return h("p", { class: "hint" }, children);
}

/** Says that a view shows something else than the switches ask for. */
export function notice(...children: Child[]): HTMLElement {
  return h("p", { class: "notice" }, children);
}

export function command(text: string): HTMLElement {
  return h("code", {}, text);
}

/** The children, with a separator between each two. */
export function joined(children: Child[], separator: string): Child {
  return children.map((child, i) => [i > 0 && separator, child]);
}

/** What a view without data shows: why, and the commands that would give some. */
export function missing(reason: string, commands: string): HTMLElement {
  return h("div", { class: "missing" }, h("p", {}, reason), h("pre", {}, commands));
}

/** Links of which one is chosen. Each is a label and the state that it sets. */
export function choices(chosen: string, options: [label: string, change: State][]): HTMLElement {
  return h(
    "div",
    { class: "choices" },
    options.map(([label, change]) =>
      build(link(change, label), { "aria-current": label === chosen }, []),
    ),
  );
}

export function legend(entries: [swatch: string, meaning: string][]): HTMLElement {
  return h(
    "div",
    { class: "legend" },
    entries.map(([swatch, meaning]) => h("span", {}, h("i", { class: swatch }), meaning)),
  );
}

/** Labelled figures in a row. Those without a value are left out. */
export function figures(entries: [label: string, value: string | false][]): HTMLElement {
  return h(
    "dl",
    { class: "figures" },
    entries.map(([label, value]) => value && h("div", {}, h("dt", {}, label), h("dd", {}, value))),
  );
}
