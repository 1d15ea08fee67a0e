import type { Fate, ThreadInfo } from "../../thread/types";
import type { JsonObject } from "../../transport/json";

export interface Problem {
  code: string;
  message?: string;
}

export interface Counts {
  inputTokens?: number;
  outputTokens?: number;
  reasoningTokens?: number;
  cachedInputTokens?: number;
  cacheWriteInputTokens?: number;
}

/** One step of a timeline. Only the fields of its `type` are there. */
export interface Step extends Counts {
  type: "model" | "remote" | "tool" | "wait" | "takeover";
  startedAt: string;
  durationMs?: number;
  live?: boolean;
  error?: Problem;

  model?: string;
  summary?: boolean;
  attempt?: number;
  fallback?: boolean;
  firstTokenMs?: number;
  cost?: number;
  finish?: string;
  messageId?: string;
  promptId?: string;
  promptDropped?: boolean;

  callId?: string;
  tool?: string;
  args?: JsonObject;
  fate?: Fate;
  reviewMs?: number;
  approvedBy?: string[];
  edited?: boolean;
  result?: string;

  reason?: string;
  interruptId?: string;
  answers?: { at: string; decision: string; user?: string }[];
  tasks?: { id: string; name: string; agent: string; status: string }[];

  planned?: boolean;
}

export interface RunOutline {
  id: string;
  status: "queued" | "running" | "ended";
  outcome?: "success" | "interrupt" | "cancelled" | "error";
  reason?: string;
  error?: Problem;
  createdAt: string;
  endedAt?: string;
}

export interface Run extends RunOutline {
  via: string;
  user: string;
  turns: number;
  usage: Counts[];
  cost?: number;
  unpricedCalls?: number;
  untimed?: boolean;
  steps?: Step[];
}

export interface InspectedThread extends ThreadInfo {
  /** For a task, the thread at the top of its tree. */
  root?: string;
  lastRun?: RunOutline;
}
