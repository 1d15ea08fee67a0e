import type { AssistantMessage, Interrupt, Message, Metadata, ToolCall } from "@ag-ui/core";
import { applyOperation, type Operation } from "fast-json-patch/module/core.mjs";
import { unescapePathComponent } from "fast-json-patch/module/helpers.mjs";
import { type EventOf, opensSnapshot, type WireEvent } from "./types";

/** A thread as its events have told it. Whatever an event leaves alone keeps its identity. */
export interface Thread {
  messages: readonly Message[];
  state: unknown;
  running: boolean;
  /** The text and reasoning messages that are still being written. */
  writing: readonly string[];
  interrupts: readonly Interrupt[];
  /** Front-end calls that wait for a page's result. */
  pendingCalls: readonly string[];
  /** Why the last run ended early, if it did. */
  ending?: { error: string; final?: boolean } | { reason: string };
}

export const EMPTY: Thread = {
  messages: [],
  state: {},
  running: false,
  writing: [],
  interrupts: [],
  pendingCalls: [],
};

/** Throws on a patch that does not fit, after which only a new snapshot can be trusted. */
export function reduce(thread: Thread, event: WireEvent): Thread {
  return { ...thread, ...progress(thread, event), messages: messagesAfter(thread.messages, event) };
}

function progress(thread: Thread, event: WireEvent): Partial<Thread> | undefined {
  switch (event.type) {
    case "RUN_STARTED": {
      if (opensSnapshot(event)) return { ...EMPTY, running: true, ending: undefined };
      const answered = event.input?.resume?.map((entry) => entry.interruptId) ?? [];
      const interrupts = thread.interrupts.filter(({ id }) => !answered.includes(id));
      return { running: true, ending: undefined, pendingCalls: [], interrupts };
    }
    case "RUN_FINISHED": {
      const { outcome, metadata } = event;
      return {
        running: false,
        writing: [],
        interrupts: outcome?.type === "interrupt" ? outcome.interrupts : [],
        pendingCalls: (outcome?.type === "success" && outcome.pendingToolCallIds) || [],
        ending: outcome?.type === "cancelled" ? { reason: metadata?.reason ?? "stopped" } : metadata?.ending,
      };
    }
    case "RUN_ERROR":
      return { running: false, writing: [], ending: failure(event) };
    case "TEXT_MESSAGE_START":
    case "REASONING_MESSAGE_START":
      return { writing: [...thread.writing, event.messageId] };
    case "TEXT_MESSAGE_END":
    case "REASONING_MESSAGE_END":
      return { writing: thread.writing.filter((id) => id !== event.messageId) };
    case "TOOL_CALL_RESULT":
      return { interrupts: thread.interrupts.filter(({ toolCallId }) => toolCallId !== event.toolCallId) };
    case "STATE_SNAPSHOT":
      return { state: event.snapshot };
    case "STATE_DELTA":
      return { state: patched(thread.state, event.delta) };
  }
}

type Messages = readonly Message[];

function messagesAfter(messages: Messages, event: WireEvent): Messages {
  switch (event.type) {
    case "RUN_STARTED":
      return (event.input?.messages ?? []).reduce(added, opensSnapshot(event) ? [] : messages);
    case "MESSAGES_SNAPSHOT":
      // This server's snapshots are whole. Keeping reasoning that one lacks would keep another branch's.
      return event.messages;
    case "TEXT_MESSAGE_START":
    case "REASONING_MESSAGE_START": {
      const role = event.role ?? "assistant";
      const started = added(messages, { id: event.messageId, role, content: "", ...origin(event) });
      return changed(started, event.messageId, (message) => noted(message, event));
    }
    case "TEXT_MESSAGE_CONTENT":
    case "REASONING_MESSAGE_CONTENT":
      return changed(messages, event.messageId, (message) =>
        noted({ ...message, content: `${message.content ?? ""}${event.delta}` } as Message, event),
      );
    case "TEXT_MESSAGE_END":
    case "REASONING_MESSAGE_END":
      return changed(messages, event.messageId, (message) => noted(message, event));
    case "TOOL_CALL_START":
      return withCall(messages, event);
    case "TOOL_CALL_ARGS":
      return changedCall(messages, event.toolCallId, (call) => ({
        ...noted(call, event),
        function: { ...call.function, arguments: call.function.arguments + event.delta },
      }));
    case "TOOL_CALL_END":
      return changedCall(messages, event.toolCallId, (call) => noted(call, event));
    case "TOOL_CALL_RESULT":
      return withResult(messages, event);
    case "ACTIVITY_SNAPSHOT": {
      const { messageId: id, activityType, content } = event;
      const activity = { id, role: "activity", activityType, content, ...origin(event) } as const;
      return changed(added(messages, activity), id, (known) =>
        noted(event.replace === false ? known : { ...known, ...activity }, event),
      );
    }
    case "ACTIVITY_DELTA":
      return changed(messages, event.messageId, (known) =>
        noted({ ...known, content: patched(known.content, event.patch) } as Message, event),
      );
    default:
      return messages;
  }
}

function withCall(messages: Messages, event: EventOf<"TOOL_CALL_START">): Messages {
  const id = event.parentMessageId ?? event.toolCallId;
  const call: ToolCall = {
    id: event.toolCallId,
    type: "function",
    function: { name: event.toolCallName, arguments: "" },
  };
  return changed(added(messages, { id, role: "assistant", ...origin(event) }), id, (parent) => ({
    ...(parent as AssistantMessage),
    toolCalls: [...callsOf(parent).filter((other) => other.id !== call.id), noted(call, event)],
  }));
}

/** A result follows its call, even when a message has been held in view since. */
function withResult(messages: Messages, event: EventOf<"TOOL_CALL_RESULT">): Messages {
  const { messageId: id, toolCallId, content } = event;
  const result = { id, role: "tool", toolCallId, content, ...origin(event) } as const;
  if (messages.some((known) => known.id === id)) {
    return changed(messages, id, (known) => noted({ ...known, ...result }, event));
  }
  let place = ownerOf(messages, toolCallId) + 1 || messages.length;
  while (["tool", "activity"].includes(messages[place]?.role ?? "")) place++;
  return messages.toSpliced(place, 0, noted<Message>(result, event));
}

export const callsOf = (message: Message): ToolCall[] =>
  (message.role === "assistant" && message.toolCalls) || [];

const ownerOf = (messages: Messages, callId: string) =>
  messages.findLastIndex((message) => callsOf(message).some(({ id }) => id === callId));

const origin = ({ subagentRunId }: { subagentRunId?: string }) => (subagentRunId ? { subagentRunId } : {});

/** Copies only what leads to a change, so that one of 500 tasks changing costs little, and redraws only that one. */
function patched<Value>(value: Value, patch: unknown): Value {
  return (patch as Operation[]).reduce((document, operation) => {
    const paths = [operation.path, ...("from" in operation ? [operation.from] : [])];
    const copy = paths.reduce((each, path) => copiedAlong(each, path.split("/").slice(1)), document);
    return applyOperation(copy, operation, true, true).newDocument;
  }, value);
}

function copiedAlong<Value>(value: Value, [step, ...rest]: string[]): Value {
  if (step === undefined || typeof value !== "object" || value === null) return value;
  const key = unescapePathComponent(step);
  const copy = (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>;
  if (Object.hasOwn(copy, key)) copy[key] = copiedAlong(copy[key], rest);
  return copy as Value;
}

function noted<Target extends { metadata?: Metadata }>(target: Target, { metadata }: WireEvent): Target {
  return metadata ? { ...target, metadata: { ...target.metadata, ...metadata } } : target;
}

function added(messages: Messages, message: Message): Messages {
  return messages.some(({ id }) => id === message.id) ? messages : [...messages, message];
}

function changed(
  messages: Messages,
  id: string | undefined,
  change: (message: Message) => Message,
): Messages {
  const index = messages.findLastIndex((message) => message.id === id);
  const message = messages[index];
  return message ? messages.with(index, change(message)) : messages;
}

function changedCall(messages: Messages, callId: string, change: (call: ToolCall) => ToolCall): Messages {
  return changed(messages, messages[ownerOf(messages, callId)]?.id, (owner) => ({
    ...(owner as AssistantMessage),
    toolCalls: callsOf(owner).map((call) => (call.id === callId ? change(call) : call)),
  }));
}

/** A turn that reached a remote agent is never sent again, so trying again would only be refused. */
function failure({ message, metadata }: { message: string; metadata?: { final?: boolean } }) {
  return metadata?.final ? { error: message, final: true } : { error: message };
}
