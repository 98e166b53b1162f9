import { current } from "./address";
import { fill, h } from "./dom";
import { Header } from "./header";
import { installKeys } from "./keyboard";
import { resolve } from "./scene";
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

  const focused = document.activeElement?.closest("header") && document.activeElement.id;
  document.documentElement.dataset.theme = state.theme ?? (prefersDark.matches ? "dark" : "light");
  header.update(view, scene);
  fill(main, content);
  main.scrollTop = 0;
  main.querySelector("[data-reveal]")?.scrollIntoView({ block: "center" });
  const target = focused
    ? document.getElementById(focused)
    : main.querySelector<HTMLElement>("[data-focus]");
  (target ?? main).focus({ preventScroll: true });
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
document.body.append(header.element, main, installKeys(VIEWS));
addEventListener("hashchange", redraw);
prefersDark.addEventListener("change", redraw);
redraw();
