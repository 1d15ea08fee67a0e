import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { gist } from "../../cards/tool";
import { value } from "../../cards/values";
import { visible } from "../../text/visible";
import { notice } from "../../ui/controls";
import { drawIcon } from "../../ui/icons";
import { element } from "../../ui/part";
import { count, dollars } from "../figures";
import { linkTo } from "../place";
import { View } from "../view";
import "./request";
import type { Run, Step } from "./shapes";
import { capital, lasting, lengthOf, pill, SYMBOLS, since, titleOf, verdictOf } from "./wording";

/** The share of the width that is kept for waits that outlast their run. */
const OVERHANG = 0.12;

const isModel = ({ type }: Step) => type === "model" || type === "remote";
const durationOf = (step: Step) => (step.live ? since(step.startedAt) : step.durationMs);

/** A name for each step, which stays the same while a live one gets its times. */
function keysOf(steps: Step[]): string[] {
  const seen = new Map<string, number>();
  return steps.map(({ type, callId }) => {
    const kind = `${type} ${callId}`;
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    return `${kind} ${seen.get(kind)}`;
  });
}

/** A run's steps as a waterfall. Each row opens to show its details. Give each run an element of its own. */
@element("agui-timeline")
export class Timeline extends View {
  @property({ attribute: false }) threadId = "";
  @property({ attribute: false }) run!: Run;
  /** The step that wrote this message is opened. */
  @property({ attribute: false }) messageId?: string;
  /** Undefined for a reader who is no operator. */
  @property({ attribute: false }) recording?: boolean;
  @state() private opened?: string;

  protected override willUpdate(changed: PropertyValues) {
    if (!changed.has("messageId") && this.hasUpdated) return;
    const steps = this.run.steps ?? [];
    const wanted = this.messageId
      ? steps.find(({ messageId }) => messageId === this.messageId)
      : this.run.error && steps.findLast(({ error }) => error);
    if (wanted) this.opened = keysOf(steps)[steps.indexOf(wanted)];
  }

  private move(event: KeyboardEvent): void {
    const rows = [...this.querySelectorAll<HTMLElement>(".step-row")];
    const at = rows.indexOf(event.target as HTMLElement);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key];
    if (at < 0 || to === undefined) return;
    event.preventDefault();
    rows[to]?.focus();
  }

  override render() {
    const { run } = this;
    const steps = run.steps ?? [];
    if (!steps.length) return html`<p class="muted">This run has no steps${run.endedAt ? "" : " yet"}.</p>`;
    const began = (step: Step) => Date.parse(step.startedAt) - Date.parse(run.createdAt);
    const length = Math.max(lengthOf(run), ...steps.map(began), 1);
    const outlasts = (step: Step) =>
      !!run.endedAt && step.type === "wait" && began(step) + (durationOf(step) ?? 0) > length;
    const room = steps.some(outlasts) ? 1 - OVERHANG : 1;
    const share = (ms: number) => 100 * room * Math.min(Math.max(ms / length, 0), 1);
    // Styles are set as properties, because the page's content security policy refuses a style attribute.
    const bar = (step: Step) => {
      const [start, duration] = [share(began(step)), durationOf(step)];
      if (duration === undefined)
        return html`<span class="moment" .style=${`inset-inline-start: ${start}%`}></span>`;
      const end = outlasts(step) ? 100 : share(began(step) + duration);
      const silent =
        isModel(step) && !step.live ? (100 * (step.firstTokenMs ?? duration)) / (duration || 1) : 0;
      return html`<span class="span ${outlasts(step) ? "outlasts" : ""} ${step.live ? "ongoing" : ""}"
        .style=${`inset-inline-start: ${start}%; width: ${end - start}%; --silent: ${silent}%`}></span>`;
    };
    const keys = keysOf(steps);
    const ticks = [0, length / 2, length].map((ms) => html`<span>${ms ? lasting(ms) : "0"}</span>`);
    return html`<div class="card waterfall">
      <div class="axis eyebrow" aria-hidden="true"><span>Step</span><span class="axis-ticks" .style=${`width: ${100 * room}%`}>${ticks}</span><span>Took</span></div>
      <ol aria-label="Timeline" @keydown=${this.move}>${steps.map((step, at) => this.renderStep(step, keys[at], bar(step), began(step)))}</ol>
    </div>`;
  }

  private renderStep(step: Step, key: string | undefined, bar: unknown, began: number) {
    const { look } = this;
    const [open, verdict, duration] = [this.opened === key, verdictOf(step, look.strings), durationOf(step)];
    const toggle = () => {
      this.opened = open ? undefined : key;
    };
    return html`<li class="step step-${step.type} ${step.error || step.fate === "may_have_run" ? "step-failed" : ""}">
      <button class="step-row" aria-expanded=${open} @click=${toggle}>
        <span class="step-name">${drawIcon(SYMBOLS[step.type])}
          <span><span class="step-title"><span>${visible(titleOf(step), look)}</span> ${verdict ? pill(verdict) : nothing}</span>
            <span class="step-gist muted">${visible(this.gistOf(step), look)}</span></span>
        </span>
        <span class="track" aria-hidden="true">${bar}</span>
        <span class="took muted">${duration === undefined ? "" : lasting(duration)}</span>
      </button>
      ${open ? html`<div class="step-details" role="group" aria-label="Details">${this.renderDetails(step, began)}</div>` : nothing}
    </li>`;
  }

  private gistOf(step: Step): string {
    if (step.type === "tool")
      return [step.edited && "Edited by an approver", gist(step.args ?? {})].filter(Boolean).join(" · ");
    const { inputTokens, outputTokens, cost } = step;
    return [
      step.tool,
      step.summary && "Summary",
      step.fallback ? "Fallback" : step.attempt && `Attempt ${step.attempt}`,
      step.error?.code,
      inputTokens !== undefined && `${count(inputTokens)} in`,
      outputTokens !== undefined && `${count(outputTokens)} out`,
      cost !== undefined && dollars(cost),
    ]
      .filter(Boolean)
      .join(" · ");
  }

  private renderDetails(step: Step, began: number) {
    const { look } = this;
    const given = <Value>(known: Value | undefined, write: (known: Value) => unknown) =>
      known === undefined ? undefined : write(known);
    const cached = (tokens: number) =>
      `${count(tokens)}${step.inputTokens ? ` (${Math.round((100 * tokens) / step.inputTokens)}%)` : ""}`;
    const numbers = {
      Began: `+${lasting(Math.max(began, 0))}`,
      Took: given(durationOf(step), lasting),
      "First token": given(step.firstTokenMs, lasting),
      Review: given(step.reviewMs, lasting),
      Input: given(step.inputTokens, count),
      "Cache read": given(step.cachedInputTokens, cached),
      "Cache written": given(step.cacheWriteInputTokens, count),
      Output: given(step.outputTokens, count),
      Reasoning: given(step.reasoningTokens, count),
      Cost: given(step.cost, dollars),
    };
    const texts = {
      Arguments: step.args && Object.keys(step.args).length ? value(step.args, look) : undefined,
      Result: given(step.result, (result) => value(result, look)),
      "Approved by": step.approvedBy?.join(", "),
      Answers: step.answers?.map(
        ({ at, decision, user }) =>
          html`<div>${capital(decision)}${user ? ` by ${user}` : ""} <time class="muted" datetime=${at}>${new Date(at).toLocaleString()}</time></div>`,
      ),
      Tasks: step.tasks?.map(
        ({ id, name, agent, status }) =>
          html`<div><a href=${linkTo({ view: "runs", thread: id })}>${visible(name, look)}</a> <span class="muted">${agent}, ${status}</span></div>`,
      ),
      Call: given(step.callId, (id) => html`<span class="literal text">${id}</span>`),
    };
    const rows = (facts: object) =>
      Object.entries(facts).flatMap(([name, fact]) =>
        fact === undefined ? [] : html`<div><dt>${name}</dt><dd>${fact}</dd></div>`,
      );
    const inbox = step.live && step.interruptId && linkTo({ view: "inbox", item: step.interruptId });
    return html`<dl class="step-numbers">${rows(numbers)}</dl>
      ${step.error ? notice("error", visible(step.error.message ?? step.error.code, look)) : nothing}
      ${step.type === "takeover" ? html`<p class="muted">Another worker went on from the last stored step. A model call that was under way is not timed.</p>` : nothing}
      ${rows(texts).length ? html`<div class="sheet"><dl class="fields">${rows(texts)}</dl></div>` : nothing}
      ${inbox ? html`<p><a href=${inbox}>Answer it in the inbox</a></p>` : nothing}
      ${isModel(step) ? this.renderRequest(step) : nothing}`;
  }

  private renderRequest({ promptId, promptDropped, live }: Step) {
    const { api, look, threadId, recording } = this;
    if (promptId)
      return keyed(
        promptId,
        html`<agui-request role="region" aria-label="Request" .api=${api} .look=${look} .threadId=${threadId} .promptId=${promptId}></agui-request>`,
      );
    const line = (words: unknown) => html`<p class="muted">${words}</p>`;
    if (recording === undefined) return line("Only operators can see what the model was sent.");
    if (promptDropped)
      return line(
        "This request is not kept. Newer ones took its room, a user was erased, or it could not be stored.",
      );
    if (recording)
      return line(
        live ? "The request has not been sent yet." : "Recording was off when this request was sent.",
      );
    return line(
      html`To see what the model is sent, start the server with <code class="literal">--record-prompts</code> or <code class="literal">--reload</code>.`,
    );
  }
}
