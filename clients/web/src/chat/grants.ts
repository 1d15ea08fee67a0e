import { html, nothing } from "lit";
import { readable, visible } from "../text/visible";
import type { Session } from "../thread/session";
import { iconButton } from "../ui/controls";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";
import { fill } from "../ui/strings";

/** The tools that run unasked in this thread, each with a button that withdraws its permission. */
export function grantList(session: Session, look: Look, withdrawn: () => void) {
  if (!session.grants.length) return nothing;
  const { strings } = look;
  const grant = (tool: string) =>
    html`<span class="pill">${visible(readable(tool), look)}${iconButton(
      "close",
      fill(strings.withdraw, { tool: readable(tool) }),
      () => session.withdraw(tool).then(withdrawn),
    )}</span>`;
  return html`<div class="grants" part="grants" role="group" aria-label=${strings.grants}>
    ${icon("shield")}${strings.grants} ${session.grants.map(grant)}
  </div>`;
}
