import assert from "node:assert/strict";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { EMPTY, reduce } from "../src/thread/reducer";
import type { WireEvent } from "../src/thread/types";

const ours = (events: object[]) => (events as WireEvent[]).reduce(reduce, EMPTY);

/** What the official client holds after reading the same events from a stream. */
async function official(events: object[]) {
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  const fetch = async () => new Response(body, { headers: { "Content-Type": "text/event-stream" } });
  const agent = new HttpAgent({ url: "http://127.0.0.1/unused", threadId: "t", fetch });
  await agent.runAgent();
  return agent;
}

/** Writes the runs of one thread, as the server might send them, from a seed. */
class Story {
  readonly events: object[] = [];
  private ids = 0;
  private open: string[] = [];
  private activities: string[] = [];

  constructor(private seed: number) {
    for (let runs = 1 + this.below(4); runs; runs--) this.run();
  }

  private below(limit: number): number {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.seed / 2 ** 32) * limit);
  }

  private id = () => `id${this.ids++}`;
  private emit = (type: string, fields: object) => this.events.push({ type, ...fields });

  private run() {
    const ids = { threadId: "t", runId: this.id() };
    const messages = this.below(3) ? [{ id: this.id(), role: "user", content: "Hello" }] : [];
    this.emit("RUN_STARTED", { ...ids, input: { ...ids, messages, tools: [], context: [] } });
    const steps = [
      this.text,
      this.reasoning,
      this.call,
      this.result,
      this.activity,
      this.state,
      this.snapshot,
    ];
    this.emit("STATE_SNAPSHOT", { snapshot: { cart: [this.below(9)] } });
    for (let count = this.below(12); count; count--) steps[this.below(steps.length)]?.call(this);
    this.emit("RUN_FINISHED", { ...ids, outcome: { type: "success" } });
  }

  private stream(type: string, fields: object) {
    for (let count = 1 + this.below(3); count; count--)
      this.emit(type, { ...fields, delta: `é${this.below(99)} ` });
  }

  private text(): string {
    const messageId = this.id();
    this.emit("TEXT_MESSAGE_START", { messageId, role: "assistant" });
    this.stream("TEXT_MESSAGE_CONTENT", { messageId });
    this.emit("TEXT_MESSAGE_END", {
      messageId,
      ...(this.below(2) && { metadata: { incomplete: "length" } }),
    });
    return messageId;
  }

  private reasoning() {
    const [span, messageId] = [{ messageId: this.id() }, this.id()];
    this.emit("REASONING_START", span);
    this.emit("REASONING_MESSAGE_START", { messageId, role: "reasoning" });
    this.stream("REASONING_MESSAGE_CONTENT", { messageId });
    this.emit("REASONING_MESSAGE_END", { messageId });
    this.emit("REASONING_END", span);
  }

  private call() {
    const parentMessageId = this.below(2) ? this.text() : this.id();
    const calls = Array.from({ length: 1 + this.below(2) }, this.id);
    for (const toolCallId of calls)
      this.emit("TOOL_CALL_START", { toolCallId, toolCallName: "pay", parentMessageId });
    for (const delta of ['{"cents":', "5}"]) {
      for (const toolCallId of calls) this.emit("TOOL_CALL_ARGS", { toolCallId, delta });
    }
    for (const toolCallId of calls) this.emit("TOOL_CALL_END", { toolCallId });
    this.open.push(...calls);
  }

  private result() {
    const [toolCallId] = this.open.splice(this.below(this.open.length), 1);
    const result = { messageId: this.id(), toolCallId, content: "ok", metadata: { status: "succeeded" } };
    if (toolCallId) this.emit("TOOL_CALL_RESULT", result);
  }

  private activity() {
    const known = this.activities[this.below(this.activities.length + 1)];
    const fields = { messageId: known ?? this.id(), activityType: "progress" };
    if (known && this.below(2)) {
      this.emit("ACTIVITY_DELTA", {
        ...fields,
        patch: [{ op: "replace", path: "/done", value: this.below(9) }],
      });
    } else {
      this.emit("ACTIVITY_SNAPSHOT", {
        ...fields,
        content: { done: this.below(9) },
        replace: this.below(3) > 0,
      });
    }
    if (!known) this.activities.push(fields.messageId);
  }

  private state() {
    this.emit("STATE_DELTA", { delta: [{ op: "add", path: "/cart/0", value: { item: this.below(9) } }] });
  }

  /** Keeps the start of the history, as a change of branch does. */
  private snapshot() {
    const held = ours(this.events).messages;
    const kept = held.slice(0, this.below(held.length + 1));
    const messages = [...kept, { id: this.id(), role: "reasoning", content: "Hmm" }];
    this.emit("MESSAGES_SNAPSHOT", {
      messages,
      metadata: { "@ag-ui/client": { authoritativeActivityTypes: null } },
    });
    [this.open, this.activities] = [[], []];
  }
}

test("messages and state equal the official client's", async () => {
  for (let seed = 1; seed <= 300; seed++) {
    const { events } = new Story(Math.imul(seed, 2654435761));
    const [mine, theirs] = [ours(events), await official(events)];
    assert.deepEqual(mine.messages, theirs.messages, `seed ${seed}`);
    assert.deepEqual(mine.state, theirs.state, `seed ${seed}`);
  }
});

const user = { id: "u", role: "user", content: "Hello" };
const asked = (...ids: string[]) => ({
  type: "RUN_FINISHED",
  outcome: {
    type: "interrupt",
    interrupts: ids.map((id) => ({ id, reason: "tool_call", toolCallId: `call-${id}` })),
  },
});

test("a snapshot without reasoning drops the old branch's reasoning", () => {
  const thought = { type: "REASONING_MESSAGE_START", messageId: "r", role: "reasoning" };
  assert.deepEqual(ours([thought, { type: "MESSAGES_SNAPSHOT", messages: [user] }]).messages, [user]);
});

test("an interrupt stays through a run until it is answered or its call has a result", () => {
  const { interrupts } = ours([
    asked("a", "b", "c"),
    { type: "RUN_STARTED", input: { messages: [], resume: [{ interruptId: "a", status: "resolved" }] } },
    { type: "TOOL_CALL_RESULT", messageId: "m", toolCallId: "call-b", content: "" },
  ]);
  assert.deepEqual(
    interrupts.map(({ id }) => id),
    ["c"],
  );
});

test("a feed's opening snapshot forgets what was held", () => {
  const held = [{ type: "MESSAGES_SNAPSHOT", messages: [user] }, asked("a")];
  const { messages, interrupts } = ours([...held, { type: "RUN_STARTED", metadata: { snapshot: true } }]);
  assert.deepEqual([messages, interrupts], [[], []]);
});

test("a patch cannot reach an object's prototype", () => {
  assert.throws(() =>
    ours([{ type: "STATE_DELTA", delta: [{ op: "add", path: "/__proto__/admin", value: true }] }]),
  );
  assert.equal("admin" in {}, false);
});
