import { html } from "lit";
import { Bot, Cloud, Hourglass, type IconNode, RotateCw, Wrench } from "lucide";
import { fateLabel } from "../../cards/fate";
import type { Strings } from "../../ui/strings";
import type { Counts, Run, RunOutline, Step } from "./shapes";

type Toned = [words: string, tone: string];

const OUTCOMES: Record<string, Toned> = {
  queued: ["Queued", ""],
  running: ["Running", "accent"],
  success: ["Finished", "success"],
  interrupt: ["Asked a person", "warning"],
  cancelled: ["Stopped", ""],
  error: ["Failed", "error"],
};

const WAITS: Record<string, string> = {
  queue: "In the queue",
  worker: "Waiting for a worker",
  person: "Waiting for a person",
  front_end: "Waiting for the page",
  callback: "Waiting for a callback",
  tasks: "Waiting for tasks",
  directive: "Paused",
};

const FINISHES: Record<string, Toned> = {
  length: ["Too long", "warning"],
  filtered: ["Filtered", "warning"],
  empty: ["Empty", "warning"],
  cancelled: ["Stopped", ""],
  cut: ["Cut off", "warning"],
  error: ["Failed", "error"],
};

const TONES: Record<string, string> = {
  done: "success",
  approved: "success",
  answered: "success",
  running: "accent",
  failed: "error",
  declined: "error",
  may_have_run: "warning",
};

export const SYMBOLS: Record<Step["type"], IconNode> = {
  model: Bot,
  remote: Cloud,
  tool: Wrench,
  wait: Hourglass,
  takeover: RotateCw,
};

export const pill = ([words, tone]: Toned) => html`<span class="pill ${tone}">${words}</span>`;

export const outcomePill = (run: RunOutline) => pill(OUTCOMES[run.outcome ?? run.status] ?? [run.status, ""]);

export const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

export function lasting(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(ms < 9995 ? 2 : 1)} s`;
  const seconds = Math.round(ms / 1000);
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (!hours) return `${minutes} min ${seconds % 60} s`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

/** The browser's clock may be behind the server's. */
export const since = (time: string) => Math.max(Date.now() - Date.parse(time), 0);

export const lengthOf = ({ createdAt, endedAt }: RunOutline) =>
  endedAt ? Math.max(Date.parse(endedAt) - Date.parse(createdAt), 0) : since(createdAt);

/** Undefined if no model reported this count. */
export function total({ usage }: Run, name: keyof Counts): number | undefined {
  const reported = usage.flatMap((entry) => entry[name] ?? []);
  return reported.length ? reported.reduce((sum, each) => sum + each) : undefined;
}

export function titleOf(step: Step): string {
  if (step.type === "wait") return WAITS[step.reason ?? ""] ?? "Waiting";
  if (step.type === "takeover")
    return step.planned ? "Server restarted" : "Taken over after its worker stopped";
  return step.tool ?? step.model ?? (step.type === "remote" ? "Remote agent" : "Model");
}

/** How a step ended, if that is worth a word. */
export function verdictOf(step: Step, strings: Strings): Toned | undefined {
  if (step.fate) return [fateLabel(step.fate, strings), TONES[step.fate] ?? ""];
  if (step.live) return step.type === "wait" ? ["Waiting", "warning"] : ["Answering", "accent"];
  const answer = step.answers?.at(-1);
  if (answer)
    return [
      `${capital(answer.decision)}${answer.user ? ` by ${answer.user}` : ""}`,
      TONES[answer.decision] ?? "",
    ];
  return FINISHES[step.finish ?? ""];
}
