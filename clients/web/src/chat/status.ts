import type { Interrupt } from "@ag-ui/core";
import { isApproval } from "../cards/interrupt";
import { readable } from "../text/visible";
import { waitsForOthers } from "../thread/approvers";
import type { Thread } from "../thread/reducer";
import { openCalls } from "../thread/rows";
import type { Session } from "../thread/session";
import { authorOf } from "../thread/tasks";
import type { ApiError } from "../transport/api";
import type { Look } from "../ui/part";
import { fill, type Strings } from "../ui/strings";

export interface Status {
  tone: "ready" | "working" | "waiting" | "down";
  text: string;
}

/** What the status bar says: first any trouble with the connection, then what the agent is doing. */
export function statusOf(session: Session, trouble: ApiError | undefined, look: Look): Status {
  const { strings } = look;
  const { connection, thread } = session;
  if (connection === "refused" || (trouble && !trouble.passing))
    return { tone: "down", text: strings.refused };
  if (connection === "reconnecting" || trouble) return { tone: "down", text: strings.reconnecting };
  if (!session.loaded) return { tone: "working", text: strings.connecting };
  const delegating = session.tasks.some(({ status }) => status === "running");
  if (delegating && !thread.interrupts.length) return { tone: "working", text: strings.workingOnTasks };
  if (session.busy && !delegating) return { tone: "working", text: activityOf(thread, strings) };
  const mine = thread.interrupts.filter((interrupt) => !waitsForOthers(interrupt, look));
  if (mine.some(isApproval)) return { tone: "waiting", text: strings.awaitingApproval };
  const [first] = mine.length ? mine : thread.interrupts;
  if (first) return { tone: "waiting", text: waitsForOthers(first, look) ?? strings.awaitingAnswer };
  if (thread.pendingCalls.length) return { tone: "waiting", text: strings.awaitingPage };
  return { tone: "ready", text: strings.ready };
}

function activityOf({ messages, writing }: Thread, strings: Strings): string {
  const recent = messages.slice(-50);
  if (recent.some(({ id, role }) => role === "assistant" && writing.includes(id))) return strings.writing;
  const call = openCalls(recent).at(-1);
  return call ? fill(strings.using, { tool: readable(call.function.name) }) : strings.thinking;
}

export const askingOf = (interrupt: Interrupt, strings: Strings) =>
  isApproval(interrupt)
    ? `${strings.approvalNeeded}: ${readable(interrupt.metadata?.tool ?? "")}${interrupt.metadata?.repeats ? `. ${strings.mayRepeat}` : ""}`
    : (interrupt.message ?? "");

/** What a screen reader is told when a run ends: its messages whole, then what it asks. */
export function announcementOf(before: Thread, after: Thread, strings: Strings): string {
  const known = new Set(before.messages.map(({ id }) => id));
  const said = after.messages.flatMap((message) => {
    if (known.has(message.id) || authorOf(message)) return [];
    if (message.role === "activity") return message.content.textContent ?? message.content.message ?? [];
    return (message.role === "assistant" && message.content?.replace(/[*#`|]+/g, "")) || [];
  });
  const asked = after.interrupts.map((interrupt) => askingOf(interrupt, strings));
  const { ending } = after;
  const failed = ending && ending !== before.ending && "error" in ending ? [ending.error] : [];
  return [...said, ...asked, ...failed].join("\n");
}
