import { html, nothing } from "lit";
import { callSheet, editSheet } from "../../cards/call";
import { folded, readable, visible } from "../../text/visible";
import { type IconName, icon } from "../../ui/icons";
import type { Look } from "../../ui/part";
import { linkTo } from "../place";
import { ago } from "../view";
import { type Decision, editOf, type Item, type Standing } from "./item";

const ICONS: Record<Standing["level"], IconName> = {
  info: "info",
  success: "success",
  warning: "alert",
  error: "failure",
};

const VERBS: Partial<Record<Decision["decision"], string>> = {
  voted: "approved",
  approved: "approved",
  declined: "declined",
  answered: "answered",
  cancelled: "withdrew it",
  superseded: "changed the arguments",
};

/** An item that takes no answer any more. It is laid out like the card that asked, whose place it takes. */
export function recordCard(item: Item, { label, level }: Standing, look: Look) {
  const { kind, tool = "", args = {}, reason, details } = item.metadata;
  const edit = editOf(item);
  const call = edit?.editedArgs
    ? // The reason and the details describe the arguments before the edit.
      html`${callSheet(edit.editedArgs, undefined, look, edit.fields)} ${editSheet(edit.user ?? "", edit.changes ?? [], look)}`
    : html`${reason ? html`<p class="card-text text">${visible(reason, look)}</p>` : nothing} ${callSheet(args, details, look, item.metadata.fields)}`;
  return html`<div class="card ask record">
    <div class="card-head">
      <span class="badge ${level}">${icon(ICONS[level])}</span>
      <div>
        <div class="eyebrow">${label}</div>
        <div class="card-title text" dir="auto">${visible(kind === "question" ? (item.message ?? "") : readable(tool), look)}</div>
      </div>
    </div>
    ${kind === "question" ? nothing : call}
  </div>`;
}

/** What became of an item, and who decided what. */
export function outcome(item: Item, { level, sentence }: Standing, look: Look) {
  const decision = ({ decision, user, at, text, editedArgs }: Decision) => {
    if (!user) return nothing;
    const verb = editedArgs && decision === "approved" ? "approved with changes" : VERBS[decision];
    return html`<li><strong>${user === look.viewer?.id ? "You" : user}</strong> ${verb} <span class="muted">${ago(at)}</span>
      ${text ? html`<div class="text" dir="auto">${folded(text, look)}</div>` : nothing}</li>`;
  };
  return html`<div class="effects ${level}">
    <p class="effects-head">${icon(ICONS[level])}<span>${sentence}</span></p>
    ${item.decisions.some(({ user }) => user) ? html`<ul>${item.decisions.map(decision)}</ul>` : nothing}
    ${item.supersededBy ? html`<a href=${linkTo({ view: "inbox", item: item.supersededBy })}>Open the new request</a>` : nothing}
  </div>`;
}
