import type { Interrupt, Message } from "@ag-ui/core";
import type { Thread } from "./reducer";

export type TaskStatus =
  "pending" | "running" | "waiting" | "paused" | "succeeded" | "failed" | "blocked" | "cancelled";

/** An entry of a `tasks` activity. It keeps its identity until it changes. */
export interface Task {
  id: string;
  name: string;
  agent: string;
  goal: string;
  status: TaskStatus;
  after: string[];
  parent?: string;
  result?: string;
  error?: string;
  /** One of its calls may or may not have taken effect. */
  uncertain?: boolean;
  /** It was cancelled, but a tool that had started is still finishing. */
  stopping?: boolean;
  /** The tools that have had an effect in it. */
  carriedOut?: string[];
  /** The tools that were meant to act and did not, each with how its call ended. */
  undone?: Record<string, "declined" | "denied" | "expired" | "failed">;
  interrupts?: Interrupt[];
}

export const planOf = (message: Message): Task[] | undefined =>
  message.role === "activity" && message.activityType === "tasks" ? message.content.tasks : undefined;

export const tasksIn = (messages: readonly Message[]): Task[] =>
  messages.flatMap((message) => planOf(message) ?? []);

/** The task that wrote a message. A task that runs again has `.2`, `.3` and so on after its id. */
export const authorOf = (message: Message): string | undefined =>
  (message as { subagentRunId?: string }).subagentRunId?.replace(/\.\d+$/, "");

export type ShownStatus = TaskStatus | "uncertain" | "stopping" | "acted" | "undone" | "partial";

/** A task's status says how its specialist ended. What is shown also follows what its calls did. */
export function shownStatus({ status, uncertain, stopping, carriedOut, undone }: Task): ShownStatus {
  if (!["succeeded", "failed", "cancelled"].includes(status)) return status;
  if (stopping) return "stopping";
  if (uncertain) return "uncertain";
  if (status !== "succeeded") return carriedOut ? "acted" : status;
  return !undone ? status : carriedOut ? "partial" : "undone";
}

export const succeeded = (tasks: readonly Task[]) =>
  tasks.filter((task) => shownStatus(task) === "succeeded").length;

/** Tasks ask and are answered while the run goes on, so their entries know better than its last outcome. */
export function withTaskInterrupts(thread: Thread, tasks: readonly Task[]): Thread {
  if (!tasks.length) return thread;
  const statuses = new Map(tasks.map(({ id, status }) => [id, status]));
  const stands = ({ metadata }: Interrupt) => {
    const status = statuses.get(metadata?.taskId);
    return !status || (metadata?.kind === "paused" && status === "paused");
  };
  const all = [...thread.interrupts.filter(stands), ...tasks.flatMap(({ interrupts }) => interrupts ?? [])];
  return { ...thread, interrupts: [...new Map(all.map((interrupt) => [interrupt.id, interrupt])).values()] };
}
