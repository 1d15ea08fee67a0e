import type { ActivityMessage, Interrupt, UserMessage } from "@ag-ui/core";
import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { activityCard } from "../cards/activity";
import { filedAs } from "../cards/filed";
import { interruptCard } from "../cards/interrupt";
import type { Respond } from "../cards/interrupt-card";
import { keepSteady } from "../cards/steady";
import { taskName } from "../cards/tasks";
import { readable } from "../text/visible";
import { callsOf } from "../thread/reducer";
import { openCalls, type Row, rowsOf } from "../thread/rows";
import type { Session } from "../thread/session";
import type { Fork } from "../thread/types";
import { iconButton, notice } from "../ui/controls";
import { icon } from "../ui/icons";
import { element, Part } from "../ui/part";
import { textFor } from "../ui/strings";
import { branchSwitcher } from "./branches";
import { Following } from "./following";
import { turn } from "./turn";
import { outgoingMessage } from "./user-message";

/** How many rows a thread opens with, and how many more each request for earlier ones adds. */
const PAGE = 100;

/** One session's messages. Give each session a transcript of its own. */
@element("agui-transcript")
export class Transcript extends Part {
  /** Set it again whenever the session has changed. */
  @property({ attribute: false, hasChanged: () => true }) session!: Session;
  /** Offers no edit and no second try, as for a task, which only directives steer. */
  @property({ attribute: false }) fixed = false;
  @state() private first?: number;

  private readonly following = new Following(this);
  private rows: Row[] = [];
  private readonly forkAt = new Map<number, Fork | undefined>();
  private outgoing = 0;

  constructor() {
    super();
    keepSteady(this, () => {
      const { interrupts, messages } = this.session.thread;
      return [...interrupts, ...messages.flatMap((message) => filedAs(message) ?? []).map((id) => ({ id }))];
    });
  }

  private readonly respond: Respond = (id, answer) => this.session.answer(id, answer);

  protected override willUpdate(_changed: PropertyValues) {
    const { thread, outbox } = this.session;
    this.rows = rowsOf(thread.messages);
    if (this.rows.length) this.first = Math.min(this.first ?? Infinity, Math.max(0, this.rows.length - PAGE));
    if (outbox.items.length > this.outgoing) this.following.resume();
    this.outgoing = outbox.items.length;
  }

  private showEarlier() {
    return this.following.keepPlace(() => {
      this.first = Math.max(0, (this.first ?? 0) - PAGE);
      return this.updateComplete;
    });
  }

  override render() {
    const { session, look, first = 0 } = this;
    const { strings } = look;
    const rows = this.rows.slice(first);
    // A task's interrupt stands at the end, where it is seen however many tasks there are.
    const shown = (callId?: string) =>
      rows.some((row) => row.messages.flatMap(callsOf).some(({ id }) => id === callId));
    const unplaced = session.thread.interrupts.filter(
      ({ toolCallId, metadata }) => metadata?.taskId || !shown(toolCallId),
    );
    // The log is not live: a screen reader would spell out every token. The chat announces whole answers.
    return html`<div class="scroller" part="transcript" role="log" aria-live="off" aria-label=${strings.conversation} tabindex="0">
        <div class="column">
          ${first ? html`<button class="button small earlier" @click=${this.showEarlier}>${strings.earlier}</button>` : nothing}
          ${repeat(
            rows,
            // By place, so that a branch switcher keeps the focus while its row is exchanged.
            (row, index) => `${first + index}:${row.kind}`,
            (row, index) => this.renderRow(row, first + index),
          )}
          ${repeat(
            unplaced,
            ({ id }) => id,
            (interrupt) =>
              html`<div class="turn">${this.renderAsker(interrupt)}${interruptCard(interrupt, this.respond, session.api, look)}</div>`,
          )}
          ${session.outbox.items.map((item) => outgoingMessage(item, session, look))}
          ${this.renderEnd()} ${this.renderLaterVersions()}
        </div>
      </div>
      ${this.following.active ? nothing : html`<div class="to-latest">${iconButton("arrowDown", strings.latest, () => this.following.resume())}</div>`}`;
  }

  private renderAsker({ metadata }: Interrupt) {
    const task = this.session.tasks.find(({ id }) => id === metadata?.taskId);
    return task
      ? html`<div class="eyebrow asker">${icon("tasks")}${taskName(task)} · ${readable(task.agent)}</div>`
      : nothing;
  }

  private renderRow(row: Row, index: number) {
    const { session, look, rows, respond } = this;
    const { thread, forks } = session;
    // Forks and messages change a moment apart. Meanwhile a switcher stays, and keeps the focus.
    const known = this.forkAt.get(index);
    const stands = known && (thread.running || forks.some(({ leaves }) => `${leaves}` === `${known.leaves}`));
    const fork =
      forks.find(({ messageId, after }) => !after && row.messages.some(({ id }) => id === messageId)) ??
      (stands ? known : undefined);
    this.forkAt.set(index, fork);
    const last = index === rows.length - 1;
    const before = rows[index - 1];
    const prompt = before?.kind === "user" && !this.fixed ? (before.messages[0] as UserMessage) : undefined;
    // Only these rows depend on how the run stands. The others are drawn again only when their messages change.
    const live =
      index >= rows.length - 3 || (thread.interrupts.length > 0 && openCalls(row.messages).length > 0);
    const locked = fork && (thread.running || thread.interrupts.length > 0);
    return guard([...row.messages, look, fork, locked, prompt, live && {}], () => {
      const switcher = branchSwitcher(fork, session, look);
      const [message] = row.messages;
      if (row.kind === "turn") return turn(row, { session, look, respond, prompt, switcher, last });
      if (row.kind === "external")
        return html`<div class="turn">${activityCard(message as ActivityMessage, look)}</div>`;
      return html`<agui-user-message .look=${look} .session=${session} .message=${message} .switcher=${switcher} .fixed=${this.fixed}></agui-user-message>`;
    });
  }

  /** An answer that was replaced by nothing has no row of its own, so its switcher stands at the end. */
  private renderLaterVersions() {
    const { session, look } = this;
    const last = session.thread.messages.at(-1);
    const fork = session.forks.find(({ after, messageId }) => after && messageId === last?.id);
    return fork && !session.busy
      ? html`<div class="actions shown">${branchSwitcher(fork, session, look)}</div>`
      : nothing;
  }

  /** What follows the last message: that the agent is at work, or why it is not. */
  private renderEnd() {
    const { session, rows } = this;
    const { strings } = this.look;
    const { ending, writing, interrupts } = session.thread;
    const last = rows.at(-1);
    if (session.busy) {
      const showsWork = writing.length || (session.thread.running && openCalls(last?.messages ?? []).length);
      return showsWork ? nothing : html`<div class="dots" aria-hidden="true"><i></i><i></i><i></i></div>`;
    }
    const retry = this.fixed
      ? nothing
      : html`<button class="button small" @click=${() => session.retry()}>${strings.retry}</button>`;
    if (ending && "error" in ending)
      return html`<div class="ending">${notice("error", ending.error, ending.final ? undefined : retry)}</div>`;
    const unanswered = last?.kind === "user" && !interrupts.length;
    if (!ending && !unanswered) return nothing;
    const text = ending
      ? (textFor(strings, "ended", ending.reason) ?? strings.ended_stopped)
      : strings.unanswered;
    return html`<div class="ending muted footnote">${text}${unanswered ? retry : nothing}</div>`;
  }
}
