import type { Message, ToolCall, ToolMessage } from "@ag-ui/core";
import { callsOf } from "./reducer";
import { authorOf, planOf } from "./tasks";

/** What the transcript shows as one block: a person's message, an external one, or all the agent did next. */
export interface Row {
  id: string;
  kind: "user" | "external" | "turn";
  messages: Message[];
}

export function rowsOf(messages: readonly Message[]): Row[] {
  const rows: Row[] = [];
  /** By call or task: what they bring belongs where they began, whatever has been said since. */
  const homes = new Map<string | undefined, Row>();
  for (const message of messages) {
    if (message.role === "system" || message.role === "developer") continue;
    const kind = kindOf(message);
    let row = homes.get(authorOf(message)) ?? homes.get(callIdOf(message)) ?? rows.at(-1);
    if (kind !== "turn" || row?.kind !== "turn") {
      row = { id: message.id, kind, messages: [] };
      rows.push(row);
    }
    row.messages.push(message);
    for (const { id } of planOf(message) ?? callsOf(message)) homes.set(id, row);
  }
  return rows;
}

function kindOf(message: Message): Row["kind"] {
  if (authorOf(message)) return "turn";
  if (message.role === "user") return "user";
  return message.role === "activity" && message.activityType === "external" ? "external" : "turn";
}

/** The call that a result, a progress report, a plan or an edit belongs to. */
export function callIdOf(message: Message): string | undefined {
  if (message.role === "tool") return message.toolCallId;
  if (message.role === "activity" && ["progress", "tasks", "edit"].includes(message.activityType))
    return message.content.toolCallId;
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
