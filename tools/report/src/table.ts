// A sortable table that makes elements only for the rows in use.

import { entryOf, noteEntry } from "./address";
import { fill, h, type Child } from "./dom";
import { grouped, quantity, share } from "./format";

export interface Column<Row> {
  title: string;
  /** What it sorts by. Numbers stand to the right, and the greatest first. */
  value: (row: Row) => number | string;
  cell?: (row: Row) => Child;
  /** Is given the rows that are about to be drawn, ahead of their cells. */
  prepare?: (shown: Row[]) => void;
  /** Whether it takes the room that the others leave. */
  wide?: boolean;
}

export interface Options {
  /** Names the table in the address. */
  id: string;
  /** The title of the column to sort by. Without one, rows keep their order. */
  sort?: string;
  limit?: number;
  empty?: string;
}

export function countColumn<Row>(
  title: string,
  value: (row: Row) => number,
  unit = "count",
): Column<Row> {
  return { title, value, cell: (row) => (value(row) === 0 ? "" : quantity(value(row), unit)) };
}

/** A cost with its share of `total`, as a figure and as a bar. */
export function costCell(value: number, { unit, total }: { unit: string; total: number }): Child {
  if (value === 0) return false;
  const width = total === 0 ? 0 : Math.min(100, Math.abs((100 * value) / total));
  return h(
    "span",
    { class: "cost" },
    quantity(value, unit),
    h("small", { style: `--share:${width}%` }, share(value, total)),
  );
}

export function costColumn<Row>(
  title: string,
  value: (row: Row) => number,
  metric: { unit: string; total: number },
): Column<Row> {
  return { title, value, cell: (row) => costCell(value(row), metric) };
}

function sorted<Row>(rows: Row[], column: Column<Row> | undefined, reversed: boolean): Row[] {
  if (!column) return rows;
  const sign = reversed ? -1 : 1;
  return rows
    .map((row) => ({ row, key: column.value(row) }))
    .sort(
      ({ key: a }, { key: b }) =>
        sign * (typeof a === "number" ? Number(b) - a : a < b ? -1 : Number(a > b)),
    )
    .map(({ row }) => row);
}

export function table<Row>(
  rows: Row[],
  all: (Column<Row> | false)[],
  options: Options,
): HTMLElement {
  if (rows.length === 0)
    return h("p", { class: "hint", id: options.id }, options.empty ?? "Nothing matches.");
  const columns = all.filter((column) => column !== false);
  const [title, direction] = entryOf("sort", options.id)?.split(":") ?? [options.sort];
  let order = columns.find((column) => column.title === title);
  let reversed = direction === "reversed";
  let limit = Math.max(options.limit ?? 100, Number(entryOf("more", options.id)) || 0);

  const isNumeric = (column: Column<Row>) => typeof column.value(rows[0]) === "number";
  const classOf = (column: Column<Row>) =>
    column.wide ? "wide" : isNumeric(column) ? "number" : "word";
  // On a narrow screen, each text but the first has its title beside it.
  const first = columns.find(({ wide }) => wide);
  const asideTitle = (column: Column<Row>) =>
    column !== first && classOf(column) !== "number" && column.title;
  const cell = (row: Row, column: Column<Row>) =>
    h(
      "td",
      { class: classOf(column), "data-value": column.value(row), "data-title": asideTitle(column) },
      column.cell ? column.cell(row) : String(column.value(row)),
    );
  const headings = columns.map((column) => {
    const onclick = () => {
      reversed = column === order && !reversed;
      order = column;
      noteEntry("sort", options.id, `${column.title}${reversed ? ":reversed" : ""}`);
      draw();
    };
    return h(
      "th",
      { class: classOf(column), "data-title": asideTitle(column) },
      h("button", { onclick }, column.title),
    );
  });
  const body = h("tbody");
  const more = h("button", { class: "more" });
  more.onclick = () => {
    limit = Math.max(4 * limit, 100);
    noteEntry("more", options.id, String(limit));
    draw();
  };

  function draw() {
    columns.forEach((column, i) => {
      const way = isNumeric(column) === reversed ? "ascending" : "descending";
      headings[i].setAttribute("aria-sort", column === order ? way : "none");
    });
    const shown = sorted(rows, order, reversed).slice(0, limit);
    for (const column of columns) column.prepare?.(shown);
    fill(
      body,
      shown.map((row) =>
        h(
          "tr",
          {},
          columns.map((column) => cell(row, column)),
        ),
      ),
    );
    more.hidden = rows.length <= limit;
    more.textContent = `${grouped(rows.length - shown.length)} more`;
  }
  draw();
  const numbers = columns.filter((column) => classOf(column) === "number").length;
  return h(
    "div",
    { id: options.id },
    h(
      "table",
      { class: "rows", style: `--numbers:${numbers}` },
      h("thead", {}, h("tr", {}, headings)),
      body,
    ),
    more,
  );
}
