// Runs Bough's commands, from the PATH, in a scratch folder.

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const scratch = resolve("scratch");
rmSync(scratch, { recursive: true, force: true });
mkdirSync(scratch);

function run(program, words) {
  const options = { cwd: scratch, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 };
  return execFileSync(program, words, options);
}

/** What a command prints. `check` may also fail its inputs, with the status 1. */
export function bough(...words) {
  try {
    return run("bough", words);
  } catch (error) {
    if (words[0] === "check" && error.status === 1) return error.stdout;
    throw error;
  }
}

export function json(...words) {
  return JSON.parse(bough(...words, "--json"));
}

export function build(source, program, ...flags) {
  const path = fileURLToPath(new URL(source, import.meta.url));
  run(source.endsWith(".c") ? "bough-cc" : "bough-c++", [
    "-O1",
    "-pthread",
    ...flags,
    path,
    "-o",
    program,
  ]);
}

export function write(name, text) {
  writeFileSync(join(scratch, name), text);
  return name;
}

let reports = 0;

/** The path of a new report. */
export function report(...words) {
  const path = join(scratch, `${++reports}.html`);
  bough("report", "-o", path, ...words);
  return path;
}
