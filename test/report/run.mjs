// All tests of the page, in one process so that they share a browser.

import { after, describe } from "node:test";
import { launch, Report } from "./browser.mjs";
import { bough, build } from "./commands.mjs";
import comparing from "./comparing.mjs";
import hardInputs from "./hard-inputs.mjs";
import measuring from "./measuring.mjs";
import sharing from "./sharing.mjs";
import trusting from "./trusting.mjs";
import viewing from "./viewing.mjs";

build("Inputs/orders.cpp", "orders");
bough("record", "-o", "old.bough", "./orders", "6000");

const browser = await launch();
const open = (...rest) => Report.open(browser, ...rest);

describe("bough report", () => {
  after(() => browser.close());
  describe("one profile", () => viewing(open));
  describe("several profiles", () => comparing(open));
  describe("further measurements", () => measuring(open));
  describe("sharing", () => sharing(open));
  describe("what could mislead", () => trusting(open));
  describe("hard inputs", () => hardInputs(open));
});
