// node run.mjs [chromium|firefox]: all tests of the page, in one process so that
// they share a browser.

import { after, describe } from "node:test";
import { launch, Report } from "./browser.mjs";
import { bough, build } from "./commands.mjs";
import comparing from "./comparing.mjs";
import gate from "./gate.mjs";
import hardInputs from "./hard-inputs.mjs";
import linking from "./linking.mjs";
import measuring from "./measuring.mjs";
import reading from "./reading.mjs";
import sharing from "./sharing.mjs";
import switching from "./switching.mjs";
import trusting from "./trusting.mjs";
import viewing from "./viewing.mjs";

build("Inputs/orders.cpp", "orders");
bough("record", "-o", "old.bough", "./orders", "6000");
for (const [name, flags] of [
  ["store", []],
  ["store-changed", ["-DCHANGED"]],
]) {
  build("Inputs/store.cpp", name, "--bough-mode=cost", ...flags);
  bough("record", "--with", "memory,locks", "-o", `${name}.bough`, `./${name}`);
}

const [name = "chromium"] = process.argv.slice(2);
const browser = await launch(name);
const open = (...rest) => Report.open(browser, ...rest);

describe("bough report", () => {
  after(() => browser.close());
  describe("one profile", () => viewing(open, name));
  describe("several profiles", () => comparing(open));
  describe("the gate", () => gate(open));
  describe("further measurements", () => measuring(open));
  describe("sharing", () => sharing(open));
  describe("what could mislead", () => trusting(open));
  describe("switches", () => switching(open));
  describe("links and the address", () => linking(open));
  describe("reading", () => reading(open));
  describe("hard inputs", () => hardInputs(open));
});
