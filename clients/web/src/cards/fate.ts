import type { ToolMessage } from "@ag-ui/core";
import type { Fate } from "../thread/types";
import type { IconName } from "../ui/icons";
import type { Strings } from "../ui/strings";

const LOOKS: Record<Fate, [keyof Strings, IconName]> = {
  waiting: ["tool_waiting", "clock"],
  running: ["tool_running", "spinner"],
  done: ["tool_succeeded", "success"],
  declined: ["tool_declined", "ban"],
  expired: ["tool_expired", "clock"],
  failed: ["tool_failed", "failure"],
  may_have_run: ["tool_uncertain", "alert"],
};

export const fateLabel = (fate: Fate, strings: Strings) => strings[LOOKS[fate][0]];

export const fateIcon = (fate: Fate) => LOOKS[fate][1];

/** The result of a page's own tool is stored as the page sent it, and so names no fate. */
export const fateOf = ({ metadata, error }: ToolMessage): Fate =>
  metadata?.fate && Object.hasOwn(LOOKS, metadata.fate) ? metadata.fate : error ? "failed" : "done";
