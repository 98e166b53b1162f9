// Figures as the commands print them.

import { Presence, type Delta } from "./data";

const grouping = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const decimals = new Intl.NumberFormat("en-US", { maximumFractionDigits: 9 });

export function grouped(value: number): string {
  return grouping.format(value);
}

export function decimal(value: number): string {
  return decimals.format(value);
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function scaled(value: number, step: number, units: string[]): string {
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; unit++) value /= step;
  const size = Math.abs(value);
  return `${value.toFixed(unit === 0 ? 0 : Number(size < 99.95) + Number(size < 9.995))} ${units[unit]}`;
}

export function quantity(value: number, unit: string): string {
  if (value !== 0 && unit === "nanoseconds") return scaled(value, 1000, ["ns", "µs", "ms", "s"]);
  if (value !== 0 && unit === "bytes")
    return scaled(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
  if (unit === "billionths") return decimal(value / 1e9);
  return grouped(value);
}

export function time(nanos: number): string {
  return quantity(nanos, "nanoseconds");
}

export function share(value: number, total: number): string {
  return total === 0 ? "" : `${((100 * value) / total).toFixed(1)}%`;
}

export function mean(value: number): string {
  return value < 100 ? value.toFixed(1) : grouped(Math.floor(value));
}

export function signed(change: number, unit: string): string {
  return (change > 0 ? "+" : "") + quantity(change, unit);
}

export function relative([before, after]: Delta, presence = Presence.Both): string {
  if (presence === Presence.New && before === 0) return "new";
  if (presence === Presence.Removed) return "removed";
  if (before === after) return "0%";
  if (before === 0) return "from 0";
  const percent = (100 * (after - before)) / Math.abs(before);
  if (percent >= 1e4) return `${grouped(after / before)}×`;
  return `${percent > 0 ? "+" : ""}${percent.toFixed(Math.abs(percent) < 9.95 ? 1 : 0)}%`;
}

/** With as many decimals as it takes to see a change of a percent. */
export function finely(delta: Delta, presence = Presence.Both): string {
  const [before, after] = delta;
  const percent = (100 * (after - before)) / before;
  if (presence !== Presence.Both || !percent || Math.abs(percent) >= 99.95)
    return relative(delta, presence);
  if (Math.abs(percent) < 0.005) return "0.00%";
  return `${percent > 0 ? "+" : ""}${percent.toFixed(Math.abs(percent) < 9.995 ? 2 : 1)}%`;
}

export function transition(before: number, after: number, unit: string): string {
  return before === after
    ? quantity(after, unit)
    : `${quantity(before, unit)} → ${quantity(after, unit)}`;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** As few of a path's last components as tell it from the others. */
export function shortPath(path: string, others: string[]): string {
  const components = path.split("/");
  for (let count = 1; count < components.length; count++) {
    const end = components.slice(-count).join("/");
    if (!others.some((other) => other !== path && `/${other}`.endsWith(`/${end}`))) return end;
  }
  return path;
}

export function place({ file, line }: { file?: string; line?: number }): string {
  return file ? baseName(file) + (line ? `:${line}` : "") : "";
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** A name, and then what is left of it as it loses its outer scopes one by one. */
export function spellings(name: string): string[] {
  const all = [name];
  for (let scope; (scope = /^\w+::/.exec(name)); ) all.push((name = name.slice(scope[0].length)));
  return all;
}
