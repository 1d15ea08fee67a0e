import { isApproval } from "../cards/interrupt";
import { readable } from "../text/visible";
import type { Thread } from "../thread/reducer";
import { openCalls } from "../thread/rows";
import type { Session } from "../thread/session";
import type { ApiError } from "../transport/api";
import { fill, type Strings } from "../ui/strings";

export interface Status {
  tone: "ready" | "working" | "waiting" | "down";
  text: string;
}

/** What the status bar says: first any trouble with the connection, then what the agent is doing. */
export function statusOf(session: Session, trouble: ApiError | undefined, strings: Strings): Status {
  const { connection, thread } = session;
  if (connection === "refused" || (trouble && !trouble.passing))
    return { tone: "down", text: strings.refused };
  if (connection === "reconnecting" || trouble) return { tone: "down", text: strings.reconnecting };
  if (!session.loaded) return { tone: "working", text: strings.connecting };
  if (session.busy) return { tone: "working", text: activityOf(thread, strings) };
  if (thread.interrupts.some(isApproval)) return { tone: "waiting", text: strings.awaitingApproval };
  if (thread.interrupts.length) return { tone: "waiting", text: strings.awaitingAnswer };
  if (thread.pendingCalls.length) return { tone: "waiting", text: strings.awaitingPage };
  return { tone: "ready", text: strings.ready };
}

function activityOf({ messages, writing }: Thread, strings: Strings): string {
  const recent = messages.slice(-50);
  if (recent.some(({ id, role }) => role === "assistant" && writing.includes(id))) return strings.writing;
  const call = openCalls(recent).at(-1);
  return call ? fill(strings.using, { tool: readable(call.function.name) }) : strings.thinking;
}

/** What a screen reader is told when a run ends: its messages whole, then what it asks. */
export function announcementOf(before: Thread, after: Thread, strings: Strings): string {
  const known = new Set(before.messages.map(({ id }) => id));
  const said = after.messages.flatMap((message) => {
    if (known.has(message.id)) return [];
    if (message.role === "activity") return message.content.textContent ?? message.content.message ?? [];
    return (message.role === "assistant" && message.content?.replace(/[*#`|]+/g, "")) || [];
  });
  const asked = after.interrupts.map((interrupt) =>
    isApproval(interrupt)
      ? `${strings.approvalNeeded}: ${readable(interrupt.metadata?.tool ?? "")}`
      : interrupt.message,
  );
  const failed = after.ending && "error" in after.ending ? [after.ending.error] : [];
  return [...said, ...asked, ...failed].join("\n");
}
