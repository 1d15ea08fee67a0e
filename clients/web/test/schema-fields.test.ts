import assert from "node:assert/strict";
import { test } from "node:test";
import { edited, fieldsOf, InvalidField, type Schema } from "../src/cards/schema-fields";

const schema: Schema = {
  properties: {
    cents: { type: "integer" },
    note: { anyOf: [{ type: "string" }, { type: "null" }] },
    speed: { $ref: "#/$defs/Speed" },
    gift: { type: "boolean" },
    address: { $ref: "#/$defs/Address" },
    tags: { type: "array" },
    body: { type: "string" },
    rate: { type: "number" },
  },
  required: ["cents", "address"],
  $defs: { Speed: { enum: ["slow", "fast"] }, Address: { properties: { city: { type: "string" } } } },
};
const args = {
  cents: 5,
  note: "Hi",
  speed: "slow",
  gift: false,
  address: { city: "Oslo" },
  tags: [],
  body: "a\r\nb",
  extra: 1,
};
const fields = fieldsOf(schema, args);

const after = (changes: Record<string, string>) =>
  edited(
    args,
    fields,
    fields.map(({ path, text }) => changes[path.join(".")] ?? text),
  );

test("each argument gets the input that fits its schema", () => {
  assert.deepEqual(Object.fromEntries(fields.map(({ path, kind }) => [path.join("."), kind])), {
    cents: "integer",
    note: "string",
    speed: "choice",
    gift: "choice",
    "address.city": "string",
    tags: "json",
    body: "json",
    rate: "number",
    extra: "json",
  });
});

test("an untouched form gives back the very same arguments", () => {
  assert.equal(after({}), args);
});

test("changes are typed, and leave the rest alone", () => {
  assert.deepEqual(
    after({ cents: "7", note: "", speed: '"fast"', "address.city": "007", tags: '["a"]', rate: "1.5" }),
    {
      ...args,
      cents: 7,
      note: null,
      speed: "fast",
      address: { city: "007" },
      tags: ["a"],
      rate: 1.5,
    },
  );
});

test("an optional argument that is cleared is left out", () => {
  assert.equal("speed" in after({ speed: "" }), false);
});

for (const [text, rate] of [
  [".5", 0.5],
  ["-.5", -0.5],
  ["5.", 5],
  ["+5", 5],
  ["007.50", 7.5],
  ["0", 0],
] as const) {
  test(`'${text}' is a number`, () => assert.equal(Number(JSON.stringify(after({ rate: text }).rate)), rate));
}

for (const [name, text] of [
  ["rate", "."],
  ["rate", "1.5."],
  ["cents", "1.5"],
  ["cents", ""],
  ["rate", "1,5"],
  ["rate", "true"],
  ["rate", "1e999"],
  ["tags", "[a]"],
] as const) {
  test(`${name} refuses '${text}'`, () => assert.throws(() => after({ [name]: text }), InvalidField));
}
