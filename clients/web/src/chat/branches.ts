import { html, nothing } from "lit";
import type { Session } from "../thread/session";
import type { Fork } from "../thread/types";
import { iconButton } from "../ui/controls";
import type { Look } from "../ui/part";
import { fill } from "../ui/strings";

export function branchSwitcher(fork: Fork | undefined, session: Session, { strings }: Look) {
  if (!fork || fork.leaves.length < 2) return nothing;
  const { index, leaves } = fork;
  const locked = session.thread.running || session.thread.interrupts.length > 0;
  const step = (by: number) => {
    const leaf = leaves[index + by];
    const label = by < 0 ? strings.previousVersion : strings.nextVersion;
    return iconButton(
      by < 0 ? "chevronLeft" : "chevronRight",
      label,
      () => leaf && session.switchTo(leaf, fork),
      locked || !leaf,
    );
  };
  return html`<span class="branches" role="group" aria-label=${fill(strings.version, { index: index + 1, count: leaves.length })}>
    ${step(-1)}<span aria-hidden="true">${index + 1}/${leaves.length}</span>${step(1)}
  </span>`;
}
