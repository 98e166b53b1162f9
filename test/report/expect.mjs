import assert from "node:assert/strict";

/** Asserts that two lists hold the same rows, and some, in whatever order. */
export function sameRows(actual, expected) {
  const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();
  assert.ok(expected.length > 0, "nothing is compared");
  assert.deepEqual(sorted(actual), sorted(expected));
}
