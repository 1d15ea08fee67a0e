import type { Interrupt } from "@ag-ui/core";
import type { Change, InterruptMetadata, ShownField } from "../../thread/types";
import type { JsonObject } from "../../transport/json";
import type { Level } from "../../ui/controls";
import type { Look } from "../../ui/part";

export interface Decision {
  decision: Item["status"] | "voted";
  user?: string;
  at: string;
  text?: string;
  editedArgs?: JsonObject;
  fields?: ShownField[];
  changes?: Change[];
}

/** An interrupt as the inbox's routes give it. */
export interface Item extends Interrupt {
  metadata: InterruptMetadata & { rootThreadId?: string; taskId?: string };
  status: "open" | "approved" | "declined" | "answered" | "cancelled" | "expired" | "superseded";
  fate: string;
  decisions: Decision[];
  supersededBy?: string;
  threadId: string;
  threadTitle?: string;
  agent: string;
  owner: string;
  createdAt: string;
  whyNot?: string;
  context: { goal?: string; reason?: string };
}

/** How an item stands: in a word for its row, and in a sentence for its page. */
export interface Standing {
  label: string;
  level: Level;
  sentence: string;
}

export const itemPath = (id: string) => `interrupts/${encodeURIComponent(id)}`;

/** A direct call comes from a program, and has no conversation to open. */
export const isDirect = (item: Item) => item.threadId === item.toolCallId;

export const subjectOf = (item: Item, { strings }: Look) =>
  isDirect(item) ? item.context.reason || "Direct call" : item.threadTitle || strings.untitled;

export const decidedBy = (item: Item, { viewer }: Look) =>
  item.decisions.some(({ user }) => user && user === viewer?.id);

/** The decision whose edit went to the tool. A superseded item's edit is asked about anew, in another item. */
export const editOf = (item: Item) =>
  item.status === "approved" ? item.decisions.find(({ editedArgs }) => editedArgs) : undefined;

/** Whether its call may still change with nobody's doing, so that it is worth looking again. */
export const underWay = ({ status, fate, metadata }: Item) =>
  status === "approved" &&
  (["waiting", "running"].includes(fate) || (metadata.kind === "unknown_outcome" && fate === "may_have_run"));

const standing = (label: string, level: Level, sentence: string): Standing => ({ label, level, sentence });

const MAY_HAVE_RUN = standing(
  "May have run",
  "warning",
  "The call may or may not have taken effect. Check before it is tried again.",
);

const AFTER_APPROVAL: Record<string, Standing> = {
  waiting: standing("Waiting", "info", "Approved. The call has not started yet."),
  running: standing("Running", "info", "Approved. The call is running."),
  done: standing("Done", "success", "Approved, and carried out."),
  expired: standing(
    "Expired",
    "warning",
    "Approved, but a further request about the call expired. It did not run.",
  ),
  failed: standing("Failed", "error", "Approved, but the call failed."),
};

const OTHERWISE = {
  approved: standing(
    "Declined",
    "warning",
    "Approved, but the call was then stopped or refused. It did not run.",
  ),
  declined: standing("Declined", "info", "Declined. The call did not run."),
  answered: standing("Answered", "success", "Answered."),
  cancelled: standing(
    "Declined",
    "warning",
    "This request was withdrawn before it was decided. Nothing ran.",
  ),
  expired: standing("Expired", "warning", "This request expired before it was decided. Nothing ran."),
  superseded: standing(
    "Replaced",
    "info",
    "This request was replaced by a new one, which decides whether the call runs.",
  ),
};

/** Undefined while it is open and the reader has not answered. */
export function standingOf(item: Item, look: Look): Standing | undefined {
  const { status, fate, metadata } = item;
  if (status === "open") {
    const missing = (metadata.quorum ?? 1) - (metadata.approvedBy?.length ?? 0);
    const sentence = `Your approval is recorded. The call waits for ${missing} more.`;
    return decidedBy(item, look) ? standing("Waiting", "info", sentence) : undefined;
  }
  if (status === "superseded") return OTHERWISE.superseded;
  // Declining to repeat a call says nothing about its first attempt.
  if (fate === "may_have_run" || (metadata.kind === "unknown_outcome" && status !== "approved"))
    return MAY_HAVE_RUN;
  return (status === "approved" && AFTER_APPROVAL[fate]) || OTHERWISE[status];
}
