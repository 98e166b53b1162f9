// Keeps in the address how far a view is scrolled.

import { current, note } from "./address";

/** Browsers refuse a page that rewrites its address many times a second. */
const PAUSE_MILLISECONDS = 150;

/** The element that scrolls: one that the view has marked, or else all of it. */
export function scrollerOf(main: HTMLElement): HTMLElement {
  return main.querySelector<HTMLElement>("[data-scroller]") ?? main;
}

/** Scrolls to where the address says, and returns whether it says anything. */
export function restoreScroll(scroller: HTMLElement): boolean {
  const { scroll } = current();
  const [top = 0, left = 0] = scroll?.split("-").map(Number) ?? [];
  scroller.scrollTo(left, top);
  return scroll !== undefined;
}

/** Also hands the keyboard to the view. */
export function scrollByPage(main: HTMLElement, direction: 1 | -1): void {
  const scroller = scrollerOf(main);
  scroller.focus();
  scroller.scrollBy(0, 0.875 * direction * scroller.clientHeight);
}

export function trackScroll(main: HTMLElement): void {
  let timer: number | undefined;
  const flush = () => {
    clearTimeout(timer);
    // While the next view is being drawn, the address is no longer this one's.
    if (main.ariaBusy === "true") return;
    const { scrollTop, scrollLeft } = scrollerOf(main);
    const scroll = `${Math.round(scrollTop)}-${Math.round(scrollLeft)}`;
    // A view that has stayed at its top needs no word in the address.
    if (scroll !== current().scroll && (scroll !== "0-0" || timer !== undefined)) note({ scroll });
    timer = undefined;
  };
  const schedule = () => {
    clearTimeout(timer);
    timer = setTimeout(flush, PAUSE_MILLISECONDS);
  };
  main.addEventListener("scroll", schedule, { capture: true });
  // Each of these may lead away before the pause is over.
  addEventListener("click", flush, { capture: true });
  addEventListener("keydown", ({ repeat }) => repeat || flush(), { capture: true });
}
