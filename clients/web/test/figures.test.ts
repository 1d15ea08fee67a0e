import assert from "node:assert/strict";
import { test } from "node:test";
import { dollars } from "../src/console/figures";

test("a small cost keeps two digits, and a larger one its cents", () => {
  const shown = [0, 0.000105, 0.0149, 0.05, 0.0999, 0.149, 12].map(dollars);
  assert.deepEqual(shown, ["$0.00", "$0.00011", "$0.015", "$0.05", "$0.10", "$0.15", "$12.00"]);
});
