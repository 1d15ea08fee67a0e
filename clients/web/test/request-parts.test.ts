import assert from "node:assert/strict";
import { test } from "node:test";
import { partsOf } from "../src/console/runs/request-parts";

const ARGS = '{"cents":5}';
const PAY = { name: "pay" };
const text = (words: string) => ({ type: "text", text: words });

const REQUESTS = {
  chat: {
    messages: [
      { role: "system", content: "Be brief" },
      { role: "user", content: [text("Pay")] },
      { role: "assistant", content: null, tool_calls: [{ function: { ...PAY, arguments: ARGS } }] },
      { role: "tool", content: "Paid" },
    ],
    tools: [{ type: "function", function: PAY }],
  },
  responses: {
    instructions: "Be brief",
    input: [
      { role: "user", content: [{ type: "input_text", text: "Pay" }] },
      { type: "function_call", ...PAY, arguments: ARGS },
      { type: "function_call_output", output: "Paid" },
    ],
    tools: [PAY],
  },
  anthropic: {
    system: [text("Be brief")],
    messages: [
      { role: "user", content: [text("Pay")] },
      { role: "assistant", content: [{ type: "tool_use", ...PAY, input: { cents: 5 } }] },
      { role: "user", content: [{ type: "tool_result", content: [text("Paid")] }] },
    ],
    tools: [PAY],
  },
  gemini: {
    systemInstruction: { parts: [{ text: "Be brief" }] },
    contents: [
      { role: "user", parts: [{ text: "Pay" }] },
      { role: "model", parts: [{ functionCall: { ...PAY, args: { cents: 5 } } }] },
      { role: "user", parts: [{ functionResponse: { ...PAY, response: "Paid" } }] },
    ],
    tools: [{ functionDeclarations: [PAY] }],
  },
  model: {
    instructions: "Be brief",
    messages: [
      { role: "user", text: "Pay" },
      { role: "assistant", text: "", calls: [{ ...PAY, arguments: ARGS }] },
      { role: "tool", text: "Paid" },
    ],
    tools: [PAY],
  },
};

for (const [format, body] of Object.entries(REQUESTS)) {
  test(`a request in the ${format} format reads as the same conversation`, () => {
    const { messages, tools, settings } = partsOf({ ...body, stream: true });
    const texts = messages.map(({ pieces }) => pieces.map((piece) => piece.text));
    assert.deepEqual(texts, [["Be brief"], ["Pay"], [ARGS], ["Paid"]]);
    assert.equal(messages[2]?.pieces[0]?.label, "Calls pay");
    assert.deepEqual([tools, settings], [[PAY], { stream: true }]);
  });
}

test("a part of an unknown kind is shown as JSON", () => {
  const part = { type: "hologram", size: 3 };
  const { messages } = partsOf({ messages: [{ role: "user", content: [part] }] });
  assert.deepEqual(messages[0]?.pieces, [{ text: JSON.stringify(part), code: true }]);
});
