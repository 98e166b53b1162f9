import type { Line, Listing, Source } from "../data";
import { h, hint, link, missing, notice, type Child } from "../dom";
import { counted, grouped, quantity, share, shortPath } from "../format";
import { countsLabel } from "../frames";
import { optionalPart } from "../parts";
import type { Scene, View } from "../scene";
import { costCell } from "../table";

/** How many functions, such as a template's instances, are named at one line. */
const MOST_NOTES = 3;

/** By line, the functions and loops that begin there, with their whole cost. */
function notesOf(
  { slice: { frames, flat }, column, metric, links }: Scene,
  path: string,
): Map<number, Child[]> {
  const { inclusive } = flat.costs[column];
  const notes = new Map<number, Child[]>();
  const rows = [...frames.keys()].filter((row) => frames[row].file === path);
  for (const row of rows.sort((a, b) => inclusive[b] - inclusive[a])) {
    const frame = frames[row];
    const here = notes.get(frame.line ?? 0) ?? [];
    const cost = inclusive[row] !== 0 && `${quantity(inclusive[row], metric.unit)} in all`;
    const text = [cost, countsLabel(frame, flat, row)].filter(Boolean).join(" · ");
    if (here.length < MOST_NOTES)
      here.push(
        h(
          "span",
          { class: "note" },
          frame.kind !== "loop" && [links.frame(frame, frames), text && ": "],
          text,
        ),
      );
    notes.set(frame.line ?? 0, here);
  }
  return notes;
}

/** Adds to `notes` the calls that each line makes, with their whole cost. */
function addCalls(
  { slice: { frames, graph }, column, metric, links }: Scene,
  path: string,
  notes: Map<number, Child[]>,
): void {
  const { files, file, line, edge, calls, costs } = graph.sites;
  const { inclusive, estimated } = costs[column];
  const sites = [...edge.keys()].filter((site) => files[file[site]] === path);
  for (const site of sites.sort((a, b) => inclusive[b] - inclusive[a] || calls[b] - calls[a])) {
    const here = notes.get(line[site]) ?? [];
    const cost =
      inclusive[site] !== 0 &&
      ` · ${estimated[site] ? "roughly " : ""}${quantity(inclusive[site], metric.unit)} in all`;
    const callee = links.frame(frames[graph.callee[edge[site]]], frames);
    if (here.length < MOST_NOTES)
      here.push(
        h("span", { class: "note" }, "→ ", callee, ": ", counted(calls[site], "call"), cost),
      );
    notes.set(line[site], here);
  }
}

function listing(scene: Scene, data: Source, file: Listing, column: number): Child {
  const valueOf = (line: Line) => line.values?.[column] ?? 0;
  const hottest = file.lines.reduce((best, line) => (valueOf(line) > valueOf(best) ? line : best));
  const sought = Number(scene.state.line) || hottest.number;
  const notes = notesOf(scene, file.path);
  addCalls(scene, file.path, notes);
  const isCounted = file.lines.some(({ executions }) => executions !== undefined);
  const row = (line: Line, i: number) =>
    h(
      "tr",
      {
        class: i > 0 && file.lines[i - 1].number + 1 < line.number && "gap",
        "aria-selected": line.number === sought,
        "data-reveal": line.number === sought,
      },
      h(
        "td",
        { class: "number", "data-value": valueOf(line) },
        column >= 0 && costCell(valueOf(line), data.metrics[column]),
      ),
      isCounted &&
        h(
          "td",
          { class: "number", "data-value": line.executions },
          line.executions !== undefined && grouped(line.executions),
        ),
      h(
        "td",
        { class: "number", "data-value": line.number },
        h("span", { class: "faint" }, String(line.number)),
      ),
      h("td", { class: "text" }, h("code", {}, line.text), notes.get(line.number)),
    );
  const titles = [
    column >= 0 ? `Self ${data.metrics[column].name}` : "",
    isCounted && "Executions",
    "Line",
  ];
  return [
    file.edited &&
      h("p", { class: "warning" }, "This file is newer than the run, so its lines may have moved."),
    h(
      "table",
      { id: "listing" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          titles.map((title) => title !== false && h("th", { class: "number" }, title)),
          h("th", { class: "text" }, file.path),
        ),
      ),
      h("tbody", {}, file.lines.map(row)),
    ),
  ];
}

export const source: View = {
  id: "source",
  title: "Source",
  key: "7",
  switches: ["metric"],
  needs: "source",
  async render(scene) {
    const data = await optionalPart<Source>("source");
    if (!data)
      return missing(
        "This page holds no source. Write it where the source files are, and without --no-source:",
        "bough-cc -O2 app.c -o app\nbough record -- ./app\nbough report",
      );
    // Only some metrics are known by line; the others still label the frames.
    const names = data.metrics.map(({ name }) => name);
    const column = names.indexOf(names.find((name) => name === scene.metric.name) ?? names[0]);
    const totalOf = (file: Listing) => file.totals[column] ?? 0;
    const files = [...data.files].sort((a, b) => totalOf(b) - totalOf(a));
    const file = scene.state.file ? files.find(({ path }) => path === scene.state.file) : files[0];
    const paths = files.map(({ path }) => path);
    const entry = (it: Listing) =>
      link(
        { file: it.path, line: "" },
        h("span", { class: it === file && "chosen", title: it.path }, shortPath(it.path, paths)),
        h(
          "span",
          { class: "place" },
          totalOf(it) !== 0 && share(totalOf(it), data.metrics[column].total),
        ),
      );
    return h(
      "div",
      { class: "browser" },
      h(
        "aside",
        {},
        files.map(entry),
        data.omitted > 0 && hint(`${counted(data.omitted, "file")} unreadable or pruned`),
      ),
      h(
        "div",
        { tabindex: 0, "data-scroller": true },
        column >= 0 &&
          names[column] !== scene.metric.name &&
          notice(`Lines show ${names[column]}, as ${scene.metric.name} is not known by line.`),
        file
          ? listing(scene, data, file, column)
          : hint(`The page does not hold ${scene.state.file}.`),
      ),
    );
  },
};
