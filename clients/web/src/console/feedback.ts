import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { ThumbsDown, ThumbsUp } from "lucide";
import { readable, visible } from "../text/visible";
import type { Feedback } from "../thread/ratings";
import { drawIcon } from "../ui/icons";
import { element } from "../ui/part";
import { Listing, poll } from "./listing";
import { linkTo, type Place, query } from "./place";
import { ago, choices, emptyState, heading, View } from "./view";

interface Item extends Feedback {
  id: string;
  runId?: string;
  agent: string;
  user: string;
  staff?: boolean;
  question: string;
  answer: string;
  updatedAt: string;
}

const RATINGS = [
  ["", "Any rating"],
  ["down", "Bad answers"],
  ["up", "Good answers"],
];

/** The filters outlive the view, so that an operator who comes back from a run finds the same list. */
let lastFilters = { rating: "", agent: "" };

/** Where the operator left the list. It is kept in the history's entry, so that Back returns to the same rating. */
const leftAt = (): { pages: number; id: string } | undefined => history.state?.feedback;

/** What users have said of answers, for operators. */
@element("agui-feedback")
export class FeedbackView extends View {
  @property({ attribute: false }) threadId?: string;
  @state() private filters = lastFilters;
  private readonly list = new Listing<Item>(
    this,
    () => `feedback?${query({ threadId: this.threadId, ...this.filters })}`,
    () => leftAt()?.pages ?? 1,
  );

  constructor() {
    super();
    // New ratings would push away the one that is being pointed at.
    poll(this, () => this.querySelector(".ratings:hover") || this.list.refresh());
  }

  protected override updated() {
    const left = leftAt();
    if (!left || !this.list.current) return;
    history.replaceState(null, "");
    const item = this.querySelector(`[data-id="${left.id}"]`);
    item?.scrollIntoView({ block: "center" });
    item?.querySelector("a")?.focus();
  }

  private leave(event: MouseEvent, id: string): void {
    const staysHere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!staysHere) history.replaceState({ feedback: { pages: this.list.pages, id } }, "");
  }

  private renderFilter(name: keyof typeof lastFilters, label: string, options: string[][]) {
    const choose = (value: string) => {
      this.filters = lastFilters = { ...this.filters, [name]: value };
    };
    return html`<label class="field"><span class="field-name">${label}</span>${choices(label, options, this.filters[name], choose)}</label>`;
  }

  override render() {
    const { items, error } = this.list;
    const agents = [["", "Any agent"], ...this.agents.map(({ name }) => [name, readable(name)])];
    const filtered = this.threadId || this.filters.rating || this.filters.agent;
    const none = filtered
      ? "There is no such feedback."
      : "Nobody has rated an answer yet. The thumbs are under each answer in the chat.";
    return html`<div class="view">
      ${heading("Feedback", "What users think of the answers, newest first.")}
      <div class="filters" role="search" aria-label="Filters">
        ${this.renderFilter("rating", "Rating", RATINGS)} ${this.renderFilter("agent", "Agent", agents)}
      </div>
      ${this.threadId ? html`<p class="muted footnote">Only one thread is shown. <a href=${linkTo({ view: "feedback" })}>Show all threads</a></p>` : nothing}
      ${this.renderFailure(error)} ${items?.length === 0 ? emptyState(drawIcon(ThumbsUp), none) : nothing}
      ${
        items?.length
          ? html`<ul class="ratings" aria-label="Ratings">${repeat(
              items,
              ({ id }) => id,
              (item) => this.renderItem(item),
            )}</ul>`
          : nothing
      }
      ${this.list.renderMore()}
    </div>`;
  }

  private renderItem(item: Item) {
    const { look } = this;
    const { threadId: thread, messageId: message, comment } = item;
    const [tone, shape, label] =
      item.rating === "up" ? ["success", ThumbsUp, "Good answer"] : ["error", ThumbsDown, "Bad answer"];
    const quote = (name: string, text: string) =>
      text ? html`<dt class="muted">${name}</dt><dd dir="auto">${text}</dd>` : nothing;
    const link = (label: string, place: Place, style = "quiet") =>
      html`<a class="button small ${style}" href=${linkTo(place)} @click=${(event: MouseEvent) => this.leave(event, item.id)}>${label}</a>`;
    return html`<li class="card" data-id=${item.id}>
      <div class="rated-by">
        <span class="pill ${tone}">${drawIcon(shape)}${label}</span>
        <span><bdi>${visible(item.user, look)}</bdi>${item.staff ? " (platform staff)" : nothing}</span>
        <span class="muted">${readable(item.agent)} · ${ago(item.updatedAt)}</span>
      </div>
      ${comment ? html`<blockquote class="text" dir="auto">${comment}</blockquote>` : nothing}
      <dl>${quote("Question", item.question)} ${quote("Answer", item.answer)}</dl>
      <div class="rated-links">
        ${item.runId ? link("Inspect the run", { view: "runs", thread, message }, "") : nothing}
        ${link("Open the conversation", { thread })}
        ${this.threadId ? nothing : link("Only this thread", { view: "feedback", thread })}
      </div>
    </li>`;
  }
}
