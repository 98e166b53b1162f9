import { current } from "./address";
import { fill, h } from "./dom";
import { Header } from "./header";
import { installKeys } from "./keyboard";
import { resolve } from "./scene";
import { restoreScroll, scrollerOf, trackScroll } from "./scrolling";
import { callers } from "./views/callers";
import { diff } from "./views/diff";
import { flame } from "./views/flame";
import { graph } from "./views/graph";
import { growth } from "./views/growth";
import { memory } from "./views/memory";
import { sharing } from "./views/sharing";
import { source } from "./views/source";
import { summary } from "./views/summary";
import { tables } from "./views/tables";
import { threads } from "./views/threads";
import { tree } from "./views/tree";

const VIEWS = [
  summary,
  flame,
  tables,
  callers,
  tree,
  graph,
  source,
  threads,
  memory,
  sharing,
  diff,
  growth,
];

const main = h("main");
const header = new Header(VIEWS, redraw);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
let latest = 0;

async function draw(): Promise<void> {
  const turn = ++latest;
  const state = current();
  const view = VIEWS.find(({ id }) => id === state.view) ?? summary;
  const scene = await resolve(view);
  const content = await view.render(scene);
  if (turn !== latest) return;

  const field = document.activeElement?.closest("header select, header input")?.id;
  document.documentElement.dataset.theme = state.theme ?? (prefersDark.matches ? "dark" : "light");
  header.update(view, scene);
  fill(main, content);
  const scroller = scrollerOf(main);
  for (const chosen of document.querySelectorAll("nav [aria-current], aside .chosen"))
    chosen.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (!restoreScroll(scroller))
    main.querySelector("[data-reveal]")?.scrollIntoView({ block: "center", inline: "nearest" });
  // The keys scroll whatever has the focus.
  const target = field
    ? document.getElementById(field)
    : main.querySelector<HTMLElement>("[data-focus]");
  (target ?? scroller).focus({ preventScroll: true });
  main.dataset.drawn = String(turn);
  main.ariaBusy = "false";
  requestAnimationFrame(() => setTimeout(() => performance.mark("drawn")));
}

function redraw(): void {
  main.ariaBusy = "true";
  draw().catch((error: unknown) => {
    fill(main, h("p", { class: "warning" }, `This view cannot be shown: ${String(error)}`));
    console.error(error);
  });
}

main.tabIndex = -1;
document.body.append(header.element, main, installKeys(VIEWS, main));
trackScroll(main);
addEventListener("hashchange", redraw);
prefersDark.addEventListener("change", redraw);
redraw();
