import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { Download, ScrollText } from "lucide";
import { callSheet } from "../cards/call";
import type { Shown } from "../cards/preview";
import { gist } from "../cards/tool";
import { fields } from "../cards/values";
import { readable, visible } from "../text/visible";
import type { JsonObject } from "../transport/json";
import { drawIcon, icon } from "../ui/icons";
import { element, onSubmit } from "../ui/part";
import { save } from "../ui/save";
import { Listing, poll } from "./listing";
import { linkTo, query } from "./place";
import { emptyState, heading, View } from "./view";

interface Entry {
  id: number;
  at: string;
  action: string;
  threadId: string;
  tool?: string;
  user?: string;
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

@element("agui-audit")
export class AuditView extends View {
  @property({ attribute: false }) threadId?: string;
  @state() private filters: Record<string, string> = {};
  @state() private unfolded?: number;
  private readonly list = new Listing<Entry>(this, () => `audit?order=newest&${this.search}`);

  constructor() {
    super();
    // New entries would push away the one that is being read.
    poll(this, () => this.unfolded === undefined && this.list.refresh());
  }

  private get search(): string {
    return query({ threadId: this.threadId, ...this.filters });
  }

  private filter(data: FormData): void {
    const text = (name: string) => String(data.get(name)).trim();
    const time = (name: string) => text(name) && new Date(text(name)).toISOString();
    this.unfolded = undefined;
    this.filters = {
      user: text("user"),
      tool: text("tool"),
      action: text("action").toLowerCase(),
      since: time("since"),
      until: time("until"),
    };
  }

  private export() {
    return this.attempt(async () =>
      save(await (await this.api.open(`audit/export?${this.search}`)).blob(), "audit.jsonl"),
    );
  }

  override render() {
    const { items, error } = this.list;
    const input = (name: string, type = "search") =>
      html`<label class="field"><span class="field-name">${readable(name)}</span><input class="input" name=${name} type=${type} /></label>`;
    const exporter = html`<button class="button" aria-disabled=${this.working} @click=${this.export}>${drawIcon(Download)}Export</button>`;
    return html`<div class="view broad">
      ${heading("Audit trail", "Every proposal, decision and execution, newest first.", exporter)}
      <form class="filters" @submit=${onSubmit((data) => this.filter(data))}>
        ${input("user")} ${input("tool")} ${input("action")} ${input("since", "datetime-local")} ${input("until", "datetime-local")}
        <button class="button">Filter</button>
      </form>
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
    const doubtful = action === "unknown" || detail?.uncertain;
    const tone = doubtful ? "warning" : (TONES[String(outcome)] ?? TONES[action] ?? "");
    const { shown, ...rest } = (detail ?? {}) as { shown?: Shown & { message: string } };
    const toggle = () => {
      this.unfolded = open ? undefined : id;
    };
    return html`<tr>
        <td><button class="unfold" aria-expanded=${open} @click=${toggle}>${icon(open ? "chevronDown" : "chevronRight")}
          <time datetime=${at}>${new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })}</time></button></td>
        <td><span class="pill ${tone}">${doubtful ? "may have run" : action}${outcome ? `: ${outcome}` : ""}</span></td>
        <td>${visible(tool ?? "", look)}</td>
        <td>${user ?? html`<span class="muted">server</span>`}</td>
        <td class="about muted">${visible(gist(args ?? { text: detail?.text }), look)}</td>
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
