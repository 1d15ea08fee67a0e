import type { Interrupt } from "@ag-ui/core";
import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { neededRoles, waitsForOthers } from "../thread/approvers";
import type { Answer, InterruptMetadata } from "../thread/types";
import { ApiError, needsNoWords } from "../transport/api";
import { problem } from "../ui/controls";
import { type IconName, icon } from "../ui/icons";
import { Part } from "../ui/part";
import { describe, fill } from "../ui/strings";

export type Respond = (interruptId: string, answer: Answer) => Promise<void>;

/** What approval and question cards share: sending one answer, and saying whom the card waits for. */
export class InterruptCard extends Part {
  @property({ attribute: false }) interrupt!: Interrupt;
  /** Rejects if the answer is refused. The card then shows why, and can be answered again. */
  @property({ attribute: false }) respond!: Respond;
  /** Why the reader may not answer, where the server has said so. */
  @property({ attribute: false }) whyNot?: string;
  @state() protected sent = false;
  @state() private refusal?: ApiError;
  private clock?: ReturnType<typeof setInterval>;

  protected get about(): InterruptMetadata {
    return this.interrupt.metadata ?? {};
  }

  override connectedCallback() {
    super.connectedCallback();
    this.clock = setInterval(() => this.about.deadline && this.requestUpdate(), 10_000);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    clearInterval(this.clock);
  }

  protected override willUpdate(changed: PropertyValues) {
    if (changed.has("interrupt")) this.sent = false;
  }

  protected async send(answer: Answer): Promise<void> {
    if (this.sent) return;
    this.sent = true;
    this.refusal = undefined;
    try {
      await this.respond(this.interrupt.id, answer);
    } catch (error) {
      this.refusal = ApiError.from(error);
      this.sent = false;
    }
  }

  /** The second half of a double click would land on whichever card has moved under the pointer. */
  protected ignoreDoubleClick = (event: MouseEvent) => {
    if (event.detail > 1 && (event.target as Element).closest("button")) event.preventDefault();
  };

  /** Stands in for the controls when the answer is not the reader's to give. */
  protected renderWaiting() {
    const text = this.whyNot ?? waitsForOthers(this.interrupt, this.look);
    return text ? html`<p class="awaiting"><span class="dot waiting"></span>${text}</p>` : undefined;
  }

  protected renderProblem() {
    const { strings, reachable } = this.look;
    if (needsNoWords(this.refusal, reachable)) return problem(strings.answerNotSent);
    return problem(this.refusal ? describe(this.refusal, strings) : this.about.problem);
  }

  protected renderTerms() {
    const { strings, locale } = this.look;
    const { quorum = 1, approvedBy = [], allowRequester, requester, deadline } = this.about;
    const roles = neededRoles(this.about, locale);
    const list = (names: string[], type: Intl.ListFormatType) =>
      new Intl.ListFormat(locale, { type }).format(names);
    const term = (name: IconName, text: string, title?: string) =>
      html`<li title=${title ?? nothing}>${icon(name)}${text}</li>`;
    const terms = [
      roles && term("person", fill(strings.needsRole, { roles })),
      allowRequester === false &&
        requester &&
        term("person", fill(strings.notRequester, { name: requester })),
      quorum > 1 && term("people", fill(strings.quorum, { count: approvedBy.length, quorum })),
      approvedBy.length &&
        term("check", fill(strings.approvedBy, { names: list(approvedBy, "conjunction") })),
      deadline &&
        term(
          "clock",
          fill(strings.expires, { when: fromNow(deadline, locale) }),
          new Date(deadline).toLocaleString(locale),
        ),
    ].filter(Boolean);
    return terms.length ? html`<ul class="terms">${terms}</ul>` : nothing;
  }
}

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function fromNow(time: string, locale?: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= 1.5 * size) ?? ["second", 1];
  return new Intl.RelativeTimeFormat(locale).format(Math.round(seconds / size), unit);
}
