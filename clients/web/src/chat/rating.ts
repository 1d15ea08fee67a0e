import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { MessageSquareText, ThumbsDown, ThumbsUp } from "lucide";
import type { Rating, Ratings } from "../thread/ratings";
import { iconButton, problem } from "../ui/controls";
import { drawIcon } from "../ui/icons";
import { element, onEscape, onSubmit, Part, submitOnEnter } from "../ui/part";
import { describe } from "../ui/strings";

/** The server refuses a longer comment. */
const COMMENT_LENGTH = 2000;

/** The thumbs under one turn of the agent, and the box for a comment. */
@element("agui-rating")
export class RatingView extends Part {
  @property({ attribute: false }) ratings!: Ratings;
  /** The ids of the turn's answers, oldest first. */
  @property({ attribute: false }) answers: readonly string[] = [];
  /** The answer whose comment has just been sent. */
  @state() private thanked?: string;
  @state() private sending = false;

  private readonly redraw = () => this.requestUpdate();

  override connectedCallback() {
    super.connectedCallback();
    this.ratings.addEventListener("change", this.redraw);
    this.ratings.watch();
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.ratings.removeEventListener("change", this.redraw);
  }

  /** The last answer. A turn can grow after it was rated, and its rating then stays in view. */
  private get messageId(): string {
    return this.answers.findLast((id) => this.ratings.of(id).stored) ?? this.answers.at(-1) ?? "";
  }

  private async press(pressed: Rating, { detail: clicks, pointerType }: PointerEvent): Promise<void> {
    // The second half of a double click would withdraw what the first has given.
    if (clicks > 1) return;
    const { ratings, messageId } = this;
    const rating = ratings.of(messageId).stored?.rating === pressed ? undefined : pressed;
    this.thanked = undefined;
    if (!(await ratings.save(messageId, rating))) return;
    const { draft, stored } = ratings.of(messageId);
    ratings.note(messageId, { draft: rating && (draft ?? stored?.comment ?? "") });
    // Otherwise the first space of a comment would press the thumb again. On a phone it would raise the keyboard.
    if (rating && pointerType === "mouse" && this.matches(":focus-within")) await this.focusOn("textarea");
  }

  private edit(draft: string | undefined): void {
    this.thanked = undefined;
    this.ratings.note(this.messageId, { draft, error: undefined });
    void this.focusOn(draft === undefined ? "[aria-pressed=true]" : "textarea");
  }

  private async submit(rating: Rating): Promise<void> {
    const { ratings, messageId } = this;
    const { draft } = ratings.of(messageId);
    if (this.sending) return;
    this.sending = true;
    const saved = await ratings.save(messageId, rating, draft);
    this.sending = false;
    // The box stays open if the reader has typed on meanwhile.
    if (!saved || ratings.of(messageId).draft !== draft) return;
    if (this.matches(":focus-within")) this.edit(undefined);
    else ratings.note(messageId, { draft: undefined });
    this.thanked = messageId;
  }

  override render() {
    if (!this.ratings.takesRating(this.messageId)) return nothing;
    const { strings, reachable } = this.look;
    const { stored, draft, error } = this.ratings.of(this.messageId);
    const { rating, comment } = stored ?? {};
    const thumb = (value: Rating, label: string, shape: typeof ThumbsUp) =>
      html`<button type="button" class="icon-button" part="rating" aria-label=${label} title=${label}
        aria-pressed=${rating === value} @click=${(event: PointerEvent) => this.press(value, event)}>${drawIcon(shape)}</button>`;
    const closed = rating && draft === undefined;
    const label = comment ? strings.editComment : strings.addComment;
    const cause = error && !(error.status === 0 && reachable) ? describe(error, strings) : "";
    return html`${thumb("up", strings.goodAnswer, ThumbsUp)} ${thumb("down", strings.badAnswer, ThumbsDown)}
      ${closed ? iconButton(MessageSquareText, label, () => this.edit(comment ?? "")) : nothing}
      ${closed && this.thanked === this.messageId ? html`<span class="muted footnote">${strings.thanksForFeedback}</span>` : nothing}
      ${rating && draft !== undefined ? this.renderForm(rating, draft) : nothing}
      ${problem(error && `${strings.feedbackNotSaved} ${cause}`)}`;
  }

  private renderForm(rating: Rating, draft: string) {
    const { strings } = this.look;
    const { ratings, messageId } = this;
    const typed = (event: Event) =>
      ratings.note(messageId, { draft: (event.target as HTMLTextAreaElement).value });
    return html`<form part="comment" @submit=${onSubmit(() => this.submit(rating))} @keydown=${onEscape(() => this.edit(undefined))}>
      <label class="field"><span class="field-name">${strings.comment}</span>
        <textarea class="input" rows="2" dir="auto" maxlength=${COMMENT_LENGTH} .value=${live(draft)} @input=${typed}
          @keydown=${submitOnEnter}></textarea></label>
      <div class="card-actions">
        <button type="button" class="button quiet small" @click=${() => this.edit(undefined)}>${strings.closeComment}</button>
        <button class="button primary small" aria-disabled=${this.sending}>${strings.sendComment}</button>
      </div>
    </form>`;
  }
}
