// How the path of a context is shown: its innermost frame first, as that is the
// answer, and then its callers. A path is seldom shown whole, so each is given the
// frames that tell it from the others in its list, and only the rest is cut off.

import type { Frame } from "./data";
import { h, type Child } from "./dom";
import { frameName } from "./frames";
import type { Links } from "./links";
import type { Column } from "./table";

/** How many of the innermost steps of two paths are compared. */
export const DEEPEST = 256;
/** How many telling steps are shown, and how many more after the last of them. */
const [MOST_FORKS, MOST_CALLERS] = [5, 8];

/** For each path, innermost frame first, the steps at which it parts from another. */
function forksOf(paths: Frame[][]): number[][] {
  const forks = paths.map((): number[] => []);
  const pending = [{ rows: [...paths.keys()], step: 0 }];
  for (let group; (group = pending.pop()); ) {
    const { rows, step } = group;
    const branches = new Map<string | undefined, number[]>();
    for (const row of rows) {
      const name = paths[row].at(step)?.name;
      if (!branches.has(name)) branches.set(name, []);
      branches.get(name)?.push(row);
    }
    for (const [name, branch] of branches) {
      if (name === undefined) continue;
      if (step > 0 && branches.size > 1) for (const row of branch) forks[row].push(step);
      if (branch.length > 1) pending.push({ rows: branch, step: step + 1 });
    }
  }
  return forks;
}

export interface PathOptions<Row> {
  links: Links;
  frames: Frame[];
  /** The outermost frame first. */
  pathOf: (row: Row) => Frame[];
  /** Where the innermost frame leads, if not to its callers. */
  linkOf?: (row: Row, name: HTMLElement) => HTMLElement | false;
}

/** A label for each of `rows`. */
export function pathLabels<Row>(rows: Row[], options: PathOptions<Row>): Map<Row, Child> {
  const { links, frames, pathOf, linkOf } = options;
  const paths = rows.map((row) => pathOf(row).slice(-DEEPEST).reverse());
  const forks = forksOf(paths);

  const label = (row: Row, path: Frame[], forks: number[]): Child => {
    if (path.length === 0) return "the whole program";
    const caller = (frame: Frame) => ["‹\u00a0", links.frame(frame, frames), " "];
    const telling: Child[] = [];
    let last = 0;
    for (const step of forks.slice(-MOST_FORKS)) {
      const skipped = step - last - 1;
      const gap =
        skipped === 1 ? caller(path[step - 1]) : skipped > 1 && `‹\u00a0(${skipped} more) `;
      telling.push(gap, caller(path[step]));
      last = step;
    }
    const rest = path.slice(last + 1, last + 1 + MOST_CALLERS).map(caller);
    return h(
      "div",
      { class: "path", title: path.map(({ name }) => name).join("\n") },
      h(
        "span",
        {},
        linkOf?.(row, frameName(path[0])) || links.frame(path[0], frames),
        telling.length > 0 && [" ", h("span", { class: "place" }, telling)],
      ),
      h("span", { class: "place rest" }, rest, path.length > last + 1 + MOST_CALLERS && "‹ …"),
    );
  };
  return new Map(rows.map((row, i) => [row, label(row, paths[i], forks[i])]));
}

export function pathColumn<Row>(title: string, options: PathOptions<Row>): Column<Row> {
  let labels: Map<Row, Child>;
  return {
    title,
    wide: true,
    value: (row) => options.pathOf(row).at(-1)?.name ?? "",
    prepare: (shown) => (labels = pathLabels(shown, options)),
    cell: (row) => labels.get(row),
  };
}

/** The options for rows that have their path as numbers of `frames`. */
export function pathsIn<Row extends { path: number[] }>(
  links: Links,
  frames: Frame[],
): PathOptions<Row> {
  return { links, frames, pathOf: ({ path }) => path.map((frame) => frames[frame]) };
}
