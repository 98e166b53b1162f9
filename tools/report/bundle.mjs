// node bundle.mjs OUTPUT.cpp: bundles src/ into the definitions for Page.h,
// with the packages that are installed in the working folder.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const esbuild = createRequire(resolve("package.json"))("esbuild");
const packages = resolve("node_modules");
const sources = fileURLToPath(new URL("src", import.meta.url));

function bundle(entry) {
  return esbuild.buildSync({
    entryPoints: [join(sources, entry)],
    nodePaths: [packages],
    bundle: true,
    minify: true,
    target: "es2022",
    write: false,
  }).outputFiles[0].text;
}

// Each page is a copy of dagre and its graphlib, and so carries their licence.
const licence = readFileSync(join(packages, "@dagrejs/dagre/LICENSE"), "utf8");
const script = `/* Includes dagre and graphlib.\n${licence}*/\n${bundle("main.ts")}`;
const hash = createHash("sha256").update(script).digest("base64");
const fillings = { hash, script, style: bundle("style.css") };

const [before, after] = readFileSync(join(sources, "page.html"), "utf8")
  .split("{{data}}")
  .map((html) => html.replace(/{{(\w+)}}/g, (_, name) => fillings[name]));

writeFileSync(
  process.argv[2],
  `#include "Page.h"
const char bough::page::BeforeData[] = R"bough-page(${before})bough-page";
const char bough::page::AfterData[] = R"bough-page(${after})bough-page";
`,
);
