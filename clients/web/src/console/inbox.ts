import type { Interrupt } from "@ag-ui/core";
import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { Inbox } from "lucide";
import { interruptCard } from "../cards/interrupt";
import type { Respond } from "../cards/interrupt-card";
import { keepSteady } from "../cards/steady";
import { folded, readable } from "../text/visible";
import { drawIcon } from "../ui/icons";
import { element } from "../ui/part";
import { Listing, poll } from "./listing";
import { linkTo, query } from "./place";
import { ago, emptyState, heading, View } from "./view";

interface Item extends Interrupt {
  threadId: string;
  threadTitle?: string;
  agent: string;
  owner: string;
  createdAt: string;
  whyNot?: string;
  context: { request?: string; goal?: string; explanation?: string; held?: string[] };
}

@element("agui-inbox")
export class InboxView extends View {
  @property({ attribute: false }) answered!: () => void;
  @state() private all = false;
  private readonly list = new Listing<Item>(this, () => `interrupts?${query({ all: this.all })}`);

  constructor() {
    super();
    poll(this, () => this.list.refresh());
    keepSteady(this, () => this.list.items ?? []);
  }

  private readonly respond: Respond = async (id, answer) => {
    await this.answer(id, answer);
    await this.list.load();
    this.answered();
    await this.updateComplete;
    this.querySelector("h2")?.focus({ preventScroll: true });
  };

  override render() {
    const { items, error } = this.list;
    const toggle = (event: Event) => {
      this.all = (event.target as HTMLInputElement).checked;
    };
    const filter = html`<label class="remember"><input type="checkbox" @change=${toggle} />Also those that wait for others</label>`;
    return html`<div class="view">
      ${heading("Inbox", "Approvals and questions that wait for you, oldest first.", filter)} ${this.renderFailure(error)} ${this.renderSuperseded()}
      ${items?.length === 0 ? emptyState(drawIcon(Inbox), "Nothing is waiting for you.") : nothing}
      ${repeat(
        items ?? [],
        ({ id }) => id,
        (item) => this.renderItem(item),
      )} ${this.list.renderMore()}
    </div>`;
  }

  private renderItem(item: Item) {
    const { look } = this;
    const { context, metadata, owner } = item;
    const title = item.threadTitle || look.strings.untitled;
    const place = { thread: metadata?.rootThreadId ?? item.threadId, task: metadata?.taskId };
    // A role shows an interrupt, and nothing else of its thread.
    const mayOpen = look.viewer?.operator || look.viewer?.id === owner;
    const said = (label: string, text?: string) =>
      text
        ? html`<div><dt class="eyebrow">${label}</dt><dd class="text" dir="auto">${folded(text, look)}</dd></div>`
        : nothing;
    return html`<article class="waiting-item">
      <div>
        <h3 dir="auto">${mayOpen ? html`<a href=${linkTo(place)}>${title}</a>` : title}</h3>
        <p class="muted footnote">${readable(item.agent)} for ${owner} · ${ago(item.createdAt)}</p>
        <dl class="facts">
          ${context.request === title ? nothing : said("Request", context.request)} ${said("Task", context.goal)}
          ${said("The agent said", context.explanation)}
          ${context.held?.map((text) => said("Written since, and not yet read by the agent", text))}
        </dl>
      </div>
      ${interruptCard(item, this.respond, this.api, look, item.whyNot)}
    </article>`;
  }
}
