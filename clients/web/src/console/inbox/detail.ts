import { html, type LitElement, nothing } from "lit";
import { property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { interruptCard } from "../../cards/interrupt";
import type { Respond } from "../../cards/interrupt-card";
import { folded, readable } from "../../text/visible";
import { ApiError } from "../../transport/api";
import { element } from "../../ui/part";
import { poll } from "../listing";
import { linkTo } from "../place";
import { ago, View } from "../view";
import { Draft } from "./draft";
import "./exchange";
import { decidedBy, type Item, isDirect, itemPath, type Standing, standingOf, subjectOf } from "./item";
import { outcome, recordCard } from "./record";

const GONE: Standing = {
  label: "Gone",
  level: "warning",
  sentence: "This request no longer exists, or you may no longer see it.",
};

/** The chosen item: its card, what became of it, and what led to it. Give each item an element of its own. */
@element("agui-inbox-item")
export class ItemView extends View {
  /** `null` if the server does not give it. */
  @property({ attribute: false }) item!: Item | null;
  /** Called after each try at an answer, with the item as it then stands if the server took it. */
  @property({ attribute: false }) answered!: (item?: Item) => void;

  private known?: Item;
  /** The item that the card asks about. It stays after the item is settled, for as long as the reader has typed in it. */
  private asking?: Item;
  private restored?: Element;
  private hadFocus = false;

  constructor() {
    super();
    // Times such as "5 minutes ago" go stale.
    poll(this, () => this.requestUpdate());
  }

  private get draft(): Draft {
    return new Draft(this.look.viewer?.id, this.known?.id ?? "");
  }

  private get card(): LitElement | null {
    return this.querySelector(".asking > *");
  }

  private get standing(): Standing | undefined {
    return this.item ? standingOf(this.item, this.look) : GONE;
  }

  /** Presses one of the card's buttons, if the item still takes an answer and the card is at its first step. */
  press(action: "approve" | "decline" | "edit"): void {
    if (this.standing || !this.querySelector("[data-step=decline]")) return;
    const selector = action === "approve" ? ".card-actions .primary" : `[data-step=${action}]`;
    this.querySelector<HTMLElement>(selector)?.click();
  }

  override focus(): void {
    const field = this.standing ? null : this.querySelector<HTMLElement>(".asking .input");
    (field ?? this.querySelector<HTMLElement>("h2"))?.focus();
  }

  protected override willUpdate() {
    this.known = this.item ?? this.known;
    this.hadFocus = this.matches(":focus-within");
    const fields = [...this.querySelectorAll<HTMLInputElement>(".asking .input")];
    if (this.item && decidedBy(this.item, this.look) && !fields.some((field) => this.isUnsent(field.value))) {
      this.asking = undefined;
    } else if (!this.standing) this.asking = this.known;
    else if (!fields.some((field) => field.value || field.matches(":focus"))) this.asking = undefined;
  }

  /** The reader may have answered in another tab, or the reply to their answer may have been lost. */
  private isUnsent(text: string): boolean {
    const sent = this.known?.decisions.some((decision) => decision.text === text.trim());
    return !sent && this.draft.texts.includes(text);
  }

  protected override updated() {
    const { card } = this;
    if (card && card !== this.restored) void this.draft.restore(card);
    this.restored = card ?? undefined;
    if (this.hadFocus && !this.matches(":focus-within"))
      this.querySelector<HTMLElement>(".outcome")?.focus({ preventScroll: true });
  }

  private readonly respond: Respond = async (id, answer) => {
    const { draft, answered } = this;
    const item = await this.api.json<Item>("POST", itemPath(id), answer).catch(ApiError.from);
    if (item instanceof ApiError) {
      answered();
      throw item;
    }
    if (decidedBy(item, this.look)) draft.forget();
    answered(item);
  };

  private stepped(event: Event): void {
    const step = (event.target as Element).closest<HTMLElement>("[data-step]")?.dataset.step;
    if (!step) return;
    this.draft.enter(step === "review" ? undefined : step);
    if (this.card) void this.draft.fill(this.card);
  }

  /** The card keeps Escape to itself, so it is watched on its way in. */
  private readonly escaped = {
    capture: true,
    handleEvent: ({ key }: KeyboardEvent) => key === "Escape" && this.draft.enter(),
  };

  /** Someone who is typing may press Enter before they notice that the request has been settled. */
  private readonly submitted = {
    capture: true,
    handleEvent: (event: Event) => {
      if (!this.standing) return;
      event.preventDefault();
      event.stopPropagation();
    },
  };

  override render() {
    const { known: item, asking, standing, look, api } = this;
    if (!item)
      return html`<div class="empty"><h2 tabindex="-1">There is no such request</h2>
      <p class="muted">Its thread may have been deleted, or it may not be yours to see.</p></div>`;
    const { metadata, owner } = item;
    const title = isDirect(item) ? "Direct call" : subjectOf(item, look);
    const place = { thread: metadata.rootThreadId ?? item.threadId, task: metadata.taskId };
    // A role shows an interrupt, and nothing else of its thread.
    const mayOpen = !isDirect(item) && (look.viewer?.operator || look.viewer?.id === owner);
    const unsent = asking ? [] : this.draft.texts.filter((text) => this.isUnsent(text));
    return html`<article>
      <header>
        <h2 tabindex="-1" dir="auto">Request from ${metadata.requester ?? owner}</h2>
        <p class="muted footnote">${readable(item.agent)} · ${ago(item.createdAt)} ·
          <bdi>${mayOpen ? html`<a href=${linkTo(place)} title="Open the thread">${title}</a>` : title}</bdi></p>
      </header>
      ${
        asking
          ? html`<div class="asking ${standing ? "closed" : ""}" @click=${this.stepped} @keydown=${this.escaped} @submit=${this.submitted}
              @input=${(event: Event) => this.draft.type(event.target as HTMLInputElement)}>
              ${keyed(api, interruptCard(asking, this.respond, api, look, asking.whyNot))}</div>`
          : standing && recordCard(item, standing, look)
      }
      <div class="outcome" role="status" aria-label="Outcome" tabindex="-1">${standing ? outcome(item, standing, look) : nothing}
        ${standing && asking ? html`<p class="muted footnote">What you typed above was not sent.</p>` : nothing}</div>
      ${
        unsent.length
          ? html`<div class="preview"><div class="eyebrow">You wrote this, and it was not sent</div>
              ${unsent.map((text) => html`<div class="text" dir="auto">${folded(text, look)}</div>`)}</div>`
          : nothing
      }
      <agui-exchange .api=${api} .look=${look} .item=${item}></agui-exchange>
    </article>`;
  }
}
