import type { Message, ToolCall, ToolMessage } from "@ag-ui/core";
import { callsOf } from "./reducer";

/** What the transcript shows as one block: a person's message, an external one, or all the agent did next. */
export interface Row {
  id: string;
  kind: "user" | "external" | "turn";
  messages: Message[];
}

export function rowsOf(messages: readonly Message[]): Row[] {
  const rows: Row[] = [];
  const rowOfCall = new Map<string, Row>();
  for (const message of messages) {
    if (message.role === "system" || message.role === "developer") continue;
    const kind = kindOf(message);
    const callId = callIdOf(message);
    let row = (callId && rowOfCall.get(callId)) || rows.at(-1);
    if (kind !== "turn" || row?.kind !== "turn") {
      row = { id: message.id, kind, messages: [] };
      rows.push(row);
    }
    row.messages.push(message);
    for (const call of callsOf(message)) rowOfCall.set(call.id, row);
  }
  return rows;
}

function kindOf(message: Message): Row["kind"] {
  if (message.role === "user") return "user";
  return message.role === "activity" && message.activityType === "external" ? "external" : "turn";
}

/** The call that a result or a progress report belongs to. */
export function callIdOf(message: Message): string | undefined {
  if (message.role === "tool") return message.toolCallId;
  if (message.role === "activity" && message.activityType === "progress") return message.content.toolCallId;
}

export function resultsIn(messages: readonly Message[]): Map<string, ToolMessage> {
  return new Map(
    messages.flatMap((message) => (message.role === "tool" ? [[message.toolCallId, message]] : [])),
  );
}

export function openCalls(messages: readonly Message[]): ToolCall[] {
  const results = resultsIn(messages);
  return messages.flatMap(callsOf).filter(({ id }) => !results.has(id));
}
