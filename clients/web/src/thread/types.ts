import type { AGUIEvent, ContentPart } from "@ag-ui/core";
import type { JsonObject } from "../transport/json";

type OnTheWire<Event> = Event extends { type: infer Type extends string }
  ? Omit<Event, "type"> & { type: `${Type}` }
  : never;

/** An AG-UI event whose `type` is a plain string, so that AG-UI's packages are needed only for their types. */
export type WireEvent = OnTheWire<AGUIEvent>;
export type EventOf<Type> = Extract<WireEvent, { type: Type }>;

export interface AgentInfo {
  name: string;
  description?: string;
  suggestions?: string[];
  objectives?: string[];
  /** Which of this agent and its specialists can search documents. */
  documentReaders?: string[];
  keepsNotes?: boolean;
  capabilities?: { multiAgent?: { supported?: boolean; subagents?: { name: string }[] } };
}

export interface Viewer {
  id: string;
  roles: string[];
  operator: boolean;
  guest: boolean;
  /** False on a server without authentication, whose one user may do everything. */
  authenticated: boolean;
  /** Absent in the default tenant. */
  tenant?: string;
  /** They are of the platform's staff, and may choose a tenant. */
  staff?: boolean;
}

export interface ThreadInfo {
  id: string;
  agent: string;
  title?: string;
  owner: string;
  objective?: boolean;
  status: "idle" | "running" | "interrupted";
  updatedAt: string;
  /** The tools that are allowed for this thread. A list of threads leaves them out. */
  grants?: string[];
}

export type Fate = "waiting" | "running" | "done" | "declined" | "expired" | "failed" | "may_have_run";

/** One value of a call's arguments, as the server has written it for people. */
export interface ShownField {
  /** The argument that it is, or is a part of. */
  name: string;
  label: string;
  text: string;
  kind: "text" | "number" | "boolean" | "file" | "empty" | "json";
}

export interface Change {
  label: string;
  before?: string;
  after?: string;
}

/** A call that has changed something, or may have. */
export interface Effect {
  callId: string;
  tool: string;
  args: JsonObject;
  /** These two are missing in a notice that an earlier version stored. */
  fields?: ShownField[];
  fate?: Fate;
  status: string;
  at?: string;
}

export interface Fork {
  messageId: string;
  /** The versions differ after this message, and the current one ends with it. */
  after?: boolean;
  index: number;
  leaves: string[];
}

export type Content = string | ContentPart[];

export type Answer =
  { approved: boolean; reason?: string; editedArgs?: JsonObject; remember?: "thread" } | { answer: string };

export interface InterruptMetadata {
  kind?: "approval" | "unknown_outcome" | "question" | "paused";
  /** The rule's own words, without the warnings that the interrupt's message adds. */
  reason?: string;
  tool?: string;
  args?: JsonObject;
  fields?: ShownField[];
  changes?: Change[];
  fate?: Fate;
  parameters?: JsonObject;
  details?: JsonObject;
  options?: string[];
  roles?: string[];
  /** An approver also needs one role of each of these lists. */
  anyRoles?: string[][];
  quorum?: number;
  allowRequester?: boolean;
  requester?: string;
  approvedBy?: string[];
  canRemember?: boolean;
  restoredAt?: string;
  deadline?: string;
  problem?: string;
  repeats?: Omit<Effect, "tool">[];
  editedBy?: string;
  before?: JsonObject;
}

export const opensSnapshot = (event: WireEvent) =>
  event.type === "RUN_STARTED" && event.metadata?.snapshot === true;

export const filesOf = (content: Content | undefined): ContentPart[] =>
  Array.isArray(content) ? content.filter(({ type }) => type !== "text") : [];

export function textOf(content: Content | undefined): string {
  if (typeof content === "string") return content;
  return (content ?? []).flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
