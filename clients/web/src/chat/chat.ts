import { html, nothing, type PropertyValues, unsafeCSS } from "lit";
import { property, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { Renderers } from "../cards/host-card";
import { isApproval } from "../cards/interrupt";
import { Dropping } from "../files/dropping";
import sheet from "../styles/chat.css";
import { readable } from "../text/visible";
import { waitsForOthers } from "../thread/approvers";
import type { Feedback } from "../thread/ratings";
import type { Thread } from "../thread/reducer";
import { type Content, opensSnapshot, type ThreadInfo, type WireEvent } from "../thread/types";
import { unsentKey } from "../thread/unsent";
import { iconButton, notice } from "../ui/controls";
import { icon } from "../ui/icons";
import { DEFAULT_LOOK, element, onEscape } from "../ui/part";
import { describe, ENGLISH, fill, type Strings } from "../ui/strings";
import { ChatBase } from "./chat-base";
import "./composer";
import type { Composer } from "./composer";
import { grantList } from "./grants";
import "./notes";
import "./leave-warning";
import { announcementOf, askingOf, statusOf } from "./status";
import "./thread-list";
import type { ThreadActions, ThreadList } from "./thread-list";
import "./transcript";
import { welcome } from "./welcome";

/** Narrower than this, the thread list covers the conversation instead of standing beside it. */
const WIDE_PX = 820;

/** The properties of which the `Look` is made. */
const IN_LOOK = ["strings", "renderers", "imageOrigins", "noFeedback", "viewer", "reachable"];

@element("agui-chat")
export class Chat extends ChatBase {
  static override styles = unsafeCSS(sheet);

  @property({ reflect: true }) mode?: "inline" | "bubble";
  /** Whether the bubble's panel is showing. */
  @property({ type: Boolean, reflect: true }) open = false;
  @property({ reflect: true }) theme?: "light" | "dark" | "auto";
  @property() heading?: string;
  @property({ type: Boolean, attribute: "no-threads" }) noThreads = false;
  @property({ type: Boolean, attribute: "no-attachments" }) noAttachments = false;
  @property({ type: Boolean, attribute: "no-feedback" }) noFeedback = false;
  @property({ attribute: "image-origins" }) imageOrigins = "";
  @property({ type: Array }) suggestions?: string[];
  @property({ type: Object }) strings: Partial<Strings> = {};
  @property({ attribute: false }) renderers: Renderers = {};

  @state() private wide = false;
  @state() private listOpen = false;
  @state() private unread = false;
  @state() private announcement = "";
  @query("agui-composer") private composer?: Composer;
  @query("agui-threads") private list?: ThreadList;

  private look = DEFAULT_LOOK;
  private asked: string[] = [];
  /** The thread before the live run. */
  private beforeRun?: Thread;
  private readonly dropping = new Dropping(
    this,
    () => !this.noAttachments,
    (files) => this.composer?.attach(files),
  );
  private readonly widths = new ResizeObserver(() => this.measure());

  override focus(): void {
    void this.updateComplete.then(() => this.composer?.focus());
  }

  override connectedCallback() {
    super.connectedCallback();
    this.measure();
    this.widths.observe(this);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.widths.disconnect();
  }

  protected override createRenderRoot() {
    const root = super.createRenderRoot();
    for (const type of ["keydown", "keypress", "keyup"]) root.addEventListener(type, keepTypingInside);
    return root;
  }

  private get bubble(): boolean {
    return this.mode === "bubble";
  }

  private measure(): void {
    const wide = !this.bubble && this.clientWidth >= WIDE_PX;
    if (wide !== this.wide) [this.wide, this.listOpen] = [wide, wide];
  }

  protected override willUpdate(changed: PropertyValues) {
    super.willUpdate(changed);
    this.announceTasks();
    if (this.open) this.unread = false;
    if (IN_LOOK.some((name) => changed.has(name))) {
      this.look = {
        strings: { ...ENGLISH, ...this.strings },
        locale: localeOf(this),
        imageOrigins: (this.imageOrigins ?? "")
          .split(/[\s,]+/)
          .flatMap((url) => (URL.canParse(url) ? new URL(url).origin : []))
          .filter((origin) => origin !== "null"),
        renderers: this.renderers ?? {},
        viewer: this.viewer,
        feedback: !this.noFeedback,
        reachable: this.reachable,
      };
    }
  }

  /** A task may ask while the run goes on, long before the run's end would tell of it. */
  private announceTasks(): void {
    const { running, interrupts } = this.session.thread;
    const fresh = interrupts.filter(({ id }) => !this.asked.includes(id));
    this.asked = interrupts.map(({ id }) => id);
    if (!running || !fresh.length) return;
    this.announcement = fresh.map((interrupt) => askingOf(interrupt, this.look.strings)).join("\n");
    this.unread = true;
  }

  protected override observe(event: WireEvent, thread: Thread): void {
    if (event.type === "RUN_STARTED") this.beforeRun = opensSnapshot(event) ? undefined : thread;
    // A run that was joined in its course began as a snapshot.
    if (event.type === "TEXT_MESSAGE_START")
      this.beforeRun ??= { ...thread, messages: thread.messages.slice(0, -1) };
    if (event.type !== "RUN_FINISHED" && event.type !== "RUN_ERROR") return;
    this.announcement = announcementOf(this.beforeRun ?? thread, thread, this.look.strings);
    this.unread ||= this.announcement !== "";
  }

  protected override described(info: ThreadInfo): void {
    this.list?.note(info);
  }

  /** A screen reader says by itself that a thumb is pressed, so only a comment is announced. */
  protected override rated(feedback: Feedback): void {
    this.announcement = feedback.comment ? this.look.strings.thanksForFeedback : "";
    this.emit("agui-feedback", feedback);
  }

  protected override vanished(threadId: string): void {
    this.list?.forget(threadId);
  }

  private readonly threadActions: ThreadActions = {
    open: (id) => this.show(id),
    deleted: (id) => id === this.thread && this.newThread(),
    renamed: (info) => {
      if (info.id === this.session.id) this.session.info = info;
      this.requestUpdate();
    },
  };

  private show(threadId: string | undefined): void {
    this.choose(threadId);
    this.listOpen &&= this.wide;
    this.focusWithoutKeyboard();
  }

  /** On a touch screen, focusing the input would cover the conversation with a keyboard. */
  private focusWithoutKeyboard(): void {
    if (matchMedia("(pointer: coarse)").matches) void this.focusOn(".panel");
    else this.focus();
  }

  private async focusOn(selector: string): Promise<void> {
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(selector)?.focus();
  }

  private toggleList(listOpen: boolean): void {
    this.listOpen = listOpen;
    void this.focusOn(listOpen ? ".sidebar button" : ".bar button");
  }

  private toggle(open: boolean): void {
    this.open = open;
    this.emit("agui-toggle", { open });
    if (open) this.focusWithoutKeyboard();
    else void this.focusOn(".launcher");
  }

  /** A card or button that had the focus has gone, as after an approval. The keyboard goes on from the input. */
  private keepFocus(event: FocusEvent): void {
    const left = event.target as Element;
    if (event.relatedTarget || !left.closest("agui-transcript, .welcome")) return;
    setTimeout(
      () => !left.isConnected && document.activeElement === document.body && this.focusWithoutKeyboard(),
    );
  }

  override render() {
    const { strings } = this.look;
    const { bubble, open, unread } = this;
    const listed = this.listOpen && !this.noThreads;
    const covered = listed && !this.wide;
    const dismiss = covered ? () => this.toggleList(false) : bubble ? () => this.toggle(false) : undefined;
    const label = open ? strings.closeChat : unread ? strings.openChatWaiting : strings.openChat;
    return html`<div class="panel ${this.wide ? "wide" : "narrow"}" part="panel" tabindex="-1" ?hidden=${bubble && !open}
        role=${bubble ? "dialog" : "region"} aria-label=${this.heading ?? strings.chat}
        @keydown=${dismiss ? onEscape(dismiss) : nothing} @focusout=${this.keepFocus}>
        ${listed ? this.renderSidebar() : nothing}
        ${covered ? html`<div class="scrim" @click=${dismiss}></div>` : nothing}
        <div class="main" ?inert=${covered}>${this.renderBar()} ${this.renderConversation()}</div>
        ${this.dropping.over ? html`<div class="drop-zone">${icon("file")}${strings.dropFiles}</div>` : nothing}
      </div>
      <div class="unseen-label" aria-live="polite">${this.announcement}</div>
      ${
        bubble
          ? html`<button class="launcher ${unread ? "unread" : ""}" part="launcher" aria-label=${label} aria-expanded=${open}
              @click=${() => this.toggle(!open)}>${icon(open ? "chevronDown" : "chat")}</button>`
          : nothing
      }`;
  }

  private renderSidebar() {
    const { strings } = this.look;
    return html`<nav class="sidebar" part="sidebar" aria-label=${strings.threads}>
      <div class="sidebar-head">
        ${iconButton("panel", strings.hideThreads, () => this.toggleList(false))}
        <button class="button small" @click=${() => this.show(undefined)}>${icon("compose")}${strings.newThread}</button>
      </div>
      <agui-threads .look=${this.look} .api=${this.api} .agent=${this.agent} .current=${this.thread}
        .actions=${this.threadActions}></agui-threads>
      ${
        this.agents.some(({ name, keepsNotes }) => keepsNotes && name === this.activeAgent)
          ? html`<agui-notes .look=${this.look} .api=${this.api} .agent=${this.activeAgent} .busy=${this.session.busy}></agui-notes>`
          : nothing
      }
      <slot name="sidebar"></slot>
    </nav>`;
  }

  private renderBar() {
    const { strings } = this.look;
    const { session, activeAgent } = this;
    const status = statusOf(session, this.trouble, this.look);
    const listed = this.listOpen && !this.noThreads && this.wide;
    return html`<div class="bar" part="header">
      ${listed || this.noThreads ? nothing : iconButton("panel", strings.showThreads, () => this.toggleList(true))}
      <div class="bar-text">
        ${
          !this.agent && this.agents.length > 1
            ? this.renderPicker()
            : html`<span class="bar-title">${this.heading ?? readable(activeAgent ?? strings.chat)}</span>`
        }
        <span class="status" part="status" role="status"><span class="dot ${status.tone}"></span>${status.text}</span>
      </div>
      <slot name="header"></slot>
      ${listed ? nothing : iconButton("compose", strings.newThread, () => this.show(undefined))}
      ${this.bubble ? iconButton("close", strings.closeChat, () => this.toggle(false)) : nothing}
    </div>`;
  }

  /** A thread keeps its agent, so picking another starts a new one. */
  private renderPicker() {
    const pick = (event: Event) => {
      this.picked = (event.target as HTMLSelectElement).value;
      this.newThread();
    };
    return html`<span class="picker bar-title">
      <select aria-label=${this.look.strings.agent} @change=${pick}>
        ${this.agents.map(({ name }) => html`<option value=${name} .selected=${name === this.activeAgent}>${readable(name)}</option>`)}
      </select>${icon("chevronDown")}
    </span>`;
  }

  private renderConversation() {
    const { session, look } = this;
    const { strings } = look;
    const agent = this.agents.find(({ name }) => name === this.activeAgent);
    const blank =
      session.loaded && !session.thread.messages.length && !session.outbox.items.length && !session.busy;
    // Stop is then the one way to withdraw the request.
    const elsewhere = session.thread.interrupts.some((interrupt) => waitsForOthers(interrupt, look));
    // A message leaves a task's approval open, and one that waits for someone else.
    const declines = session.thread.interrupts.some(
      (each) => isApproval(each) && !each.metadata?.taskId && !waitsForOthers(each, look),
    );
    const tasksOpen = session.tasks.some(({ status }) =>
      ["pending", "running", "waiting", "paused"].includes(status),
    );
    const { warning } = session.leaving;
    const send = (content: Content) => void this.send(content);
    const draftKey = unsentKey(this.api.access().server, `draft:${this.thread || this.id}`);
    return html`${
      blank
        ? welcome(
            { ...agent, suggestions: this.suggestions ?? agent?.suggestions },
            (text) => this.composer?.suggest(text),
            look,
          )
        : keyed(session, html`<agui-transcript .look=${look} .session=${session}></agui-transcript>`)
    }
      <div class="dock">
        <div role="alert">${this.renderFailure(!agent && this.agents.length > 0)}</div>
        ${warning ? keyed(warning, html`<agui-leave-warning .look=${look} .warning=${warning}></agui-leave-warning>`) : nothing}
        ${grantList(session, look, () => this.focusWithoutKeyboard())}
        ${keyed(
          this.handovers,
          html`<agui-composer .look=${look} .draftKey=${draftKey}
          .busy=${session.busy || session.thread.pendingCalls.length > 0 || elsewhere || tasksOpen} .declines=${declines}
          .placeholder=${session.thread.interrupts.length && !elsewhere ? strings.placeholderWaiting : strings.placeholder}
          .api=${this.noAttachments ? undefined : this.api} .send=${send} .stop=${() => this.stop()}></agui-composer>`,
        )}
      </div>`;
  }

  private renderFailure(unknownAgent: boolean) {
    const { strings } = this.look;
    const lasting = this.session.refusal ?? this.trouble;
    if (lasting) {
      const retry = html`<button class="button small" @click=${this.reload}>${strings.retry}</button>`;
      return notice("error", describe(lasting, strings), retry);
    }
    if (unknownAgent) return notice("error", fill(strings.unknownAgent, { name: this.activeAgent ?? "" }));
    const dismiss = () => {
      this.failure = undefined;
    };
    return this.failure
      ? notice("error", describe(this.failure, strings), iconButton("close", strings.dismiss, dismiss))
      : nothing;
  }
}

/** Outside the shadow root no field seems to have the focus, so the host would take typed keys for its shortcuts. */
function keepTypingInside(event: Event): void {
  const { key, ctrlKey, altKey, metaKey } = event as KeyboardEvent;
  // Control with Alt is how Windows reports AltGr, which types characters.
  const command = metaKey || (ctrlKey && !altKey) || key === "Escape" || key === "Tab";
  if (!command && (event.target as Element).matches("input, textarea, select")) event.stopPropagation();
}

/** The page's language, unless it is misspelt (`en_US`), which would make every formatter throw. */
function localeOf(element: Element): string | undefined {
  try {
    return Intl.getCanonicalLocales(element.closest("[lang]")?.getAttribute("lang") ?? [])[0];
  } catch {
    return undefined;
  }
}
