import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { Download, ScrollText } from "lucide";
import { callSheet } from "../cards/call";
import type { Shown } from "../cards/preview";
import { gist } from "../cards/tool";
import { fields } from "../cards/values";
import { visible } from "../text/visible";
import type { JsonObject } from "../transport/json";
import { drawIcon, icon } from "../ui/icons";
import { element } from "../ui/part";
import { save } from "../ui/save";
import { Listing, poll } from "./listing";
import { linkTo, query } from "./place";
import { afterPause, choices, emptyState, heading, View } from "./view";

interface Entry {
  id: number;
  at: string;
  action: string;
  threadId: string;
  tool?: string;
  user?: string;
  staff?: boolean;
  owner: string;
  erased?: boolean;
  args?: JsonObject;
  detail?: JsonObject;
}

const TONES: Record<string, string> = {
  succeeded: "success",
  approved: "success",
  failed: "error",
  denied: "error",
  declined: "error",
  awaiting: "warning",
  superseded: "warning",
  edited: "accent",
  directive: "accent",
  decision: "accent",
};

/** What each action is called. A decision's outcome follows its colon. */
const ACTIONS: Record<string, string> = {
  "": "Any action",
  proposed: "Proposed",
  awaiting: "Asked a person",
  decision: "Any decision",
  "decision:approved": "Approved",
  "decision:voted": "Approved, short of a quorum",
  "decision:declined": "Declined",
  "decision:answered": "Answered",
  "decision:expired": "Expired",
  "decision:cancelled": "Withdrawn",
  "decision:superseded": "Replaced",
  edited: "Edited",
  denied: "Denied by a rule",
  ready: "Cleared to run",
  started: "Started",
  succeeded: "Done",
  failed: "Failed",
  unknown: "Cut off",
  declined: "Not run: declined",
  expired: "Not run: expired",
  cancelled: "Cancelled",
  delegated: "Sent to the page",
  supervising: "Planned tasks",
  directive: "Directive",
  steered: "Steered",
  renamed: "Renamed",
  terms_changed: "Terms changed",
  grant_withdrawn: "Permission withdrawn",
  thread_deleted: "Thread deleted",
  restored: "Database restored",
  user_erased: "User erased",
  reported: "Run by the remote agent",
  remote_turn_unknown: "Remote turn cut off",
};

const FIELDS = [
  ["q", "Search", "search"],
  ["user", "User", "search"],
  ["tool", "Tool", "search"],
  ["since", "Since", "datetime-local"],
  ["until", "Until", "datetime-local"],
] as const;

@element("agui-audit")
export class AuditView extends View {
  @property({ attribute: false }) threadId?: string;
  @state() private filters: Record<string, string> = {};
  @state() private unfolded?: number;
  private readonly list = new Listing<Entry>(this, () => `audit?${this.search}`);

  constructor() {
    super();
    // New entries would push away the one that is being read or pointed at.
    poll(
      this,
      () => this.unfolded === undefined && !this.querySelector("tbody:hover") && this.list.refresh(),
    );
  }

  private get search(): string {
    return query({ order: "newest", threadId: this.threadId, ...this.filters });
  }

  private filter(change: Record<string, string>): void {
    this.unfolded = undefined;
    this.filters = { ...this.filters, ...change };
  }

  /** Each field's listener. A time that is not complete yet has no value. */
  private readonly typed = Object.fromEntries(
    FIELDS.map(([name, , type]) => [
      name,
      afterPause((text) =>
        this.filter({ [name]: text && type !== "search" ? new Date(text).toISOString() : text }),
      ),
    ]),
  );

  private export() {
    return this.attempt(async () =>
      save(await (await this.api.open(`audit/export?${this.search}`)).blob(), "audit.jsonl"),
    );
  }

  override render() {
    const { items, error } = this.list;
    const [search, ...others] = FIELDS.map(
      ([name, label, type]) => html`<label class="field"><span class="field-name">${label}</span>
        <input class="input" name=${name} type=${type} maxlength="200" max=${type === "search" ? nothing : "9999-12-31T23:59"}
          placeholder=${name === "q" ? "A payee, an amount, a reason…" : nothing} @input=${this.typed[name]} /></label>`,
    );
    const { action = "", decision } = this.filters;
    const pick = (value: string) => {
      const [action = "", decision = ""] = value.split(":");
      this.filter({ action, decision });
    };
    const exporter = html`<button class="button" aria-disabled=${this.working} @click=${this.export}>${drawIcon(Download)}Export</button>`;
    return html`<div class="view broad">
      ${heading("Audit trail", "Every proposal, decision and execution, newest first.", exporter)}
      <div class="filters" role="search" aria-label="Filters">
        ${search}
        <label class="field"><span class="field-name">Action</span>${choices("Action", Object.entries(ACTIONS), decision ? `${action}:${decision}` : action, pick)}</label>
        ${others}
      </div>
      ${this.threadId ? html`<p class="muted footnote">Only one thread is shown. <a href=${linkTo({ view: "audit" })}>Show all threads</a></p>` : nothing}
      ${this.renderFailure(error)} ${items?.length === 0 ? emptyState(drawIcon(ScrollText), "There are no such entries.") : nothing}
      ${
        items?.length
          ? html`<div class="card ledger"><table>
              <thead><tr>${["Time", "Action", "Tool", "By", "About"].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
              <tbody>${repeat(
                items,
                ({ id }) => id,
                (entry) => this.renderEntry(entry),
              )}</tbody>
            </table></div>`
          : nothing
      }
      ${this.list.renderMore()}
    </div>`;
  }

  private renderEntry(entry: Entry) {
    const { look } = this;
    const { id, at, action, tool, user, args, detail, threadId } = entry;
    const open = this.unfolded === id;
    const outcome = detail?.decision ?? detail?.command;
    const label =
      ACTIONS[`${action}:${outcome}`] ?? [ACTIONS[action] ?? action, outcome].filter(Boolean).join(": ");
    const doubtful = action === "unknown" || detail?.uncertain;
    const usualTone = doubtful ? "warning" : (TONES[String(outcome)] ?? TONES[action] ?? "");
    const [tone, pill] = detail?.ungated
      ? ["error", doubtful ? "May have run ungated" : "Ran ungated"]
      : [usualTone, doubtful ? "May have run" : label];
    const { shown, ...rest } = (detail ?? {}) as { shown?: Shown & { message: string } };
    const toggle = () => {
      this.unfolded = open ? undefined : id;
    };
    return html`<tr>
        <td><button class="unfold" aria-expanded=${open} @click=${toggle}>${icon(open ? "chevronDown" : "chevronRight")}
          <time datetime=${at}>${new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })}</time></button></td>
        <td><span class="pill ${tone}">${pill}</span></td>
        <td>${visible(tool ?? "", look)}</td>
        <td>${user ?? html`<span class="muted">server</span>`}${entry.staff ? html` <span class="muted">(platform staff)</span>` : nothing}</td>
        <td class="about muted">${entry.erased && !args ? "Erased" : visible(gist(args ?? { text: action === "user_erased" ? entry.owner : detail?.text }), look)}</td>
      </tr>
      ${
        open
          ? html`<tr><td colspan="5">${
              shown
                ? html`<div class="preview" role="group" aria-label="Shown to the approver"><div class="eyebrow">Shown to the approver</div>
                    <p class="text">${visible(shown.message, look)}</p>${callSheet({}, shown.details, look)}</div>`
                : nothing
            }<div class="sheet">${fields({ ...entry, ...(detail && { detail: rest }) }, look)}</div>
              ${threadId ? html`<a class="footnote" href=${linkTo({ thread: threadId, task: detail?.taskId as string | undefined })}>Open the thread</a>` : nothing}</td></tr>`
          : nothing
      }`;
  }
}
