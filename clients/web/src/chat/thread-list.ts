import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { unsentThreads } from "../thread/outbox";
import { type ThreadInfo, textOf } from "../thread/types";
import { type Api, ApiError, needsNoWords, type Page, threadPath } from "../transport/api";
import { iconButton, problem } from "../ui/controls";
import { icon } from "../ui/icons";
import { element, onEscape, onSubmit, Part } from "../ui/part";
import { describe, fill } from "../ui/strings";

const PAGE = 40;
const TYPING_MS = 200;
/** How often the list is loaded again: while a thread in it may be changing, and otherwise. */
const BUSY_MS = 2000;
const QUIET_MS = 15_000;
const DAY_MS = 86_400_000;

export interface ThreadActions {
  open(id: string): void;
  renamed(thread: ThreadInfo): void;
  deleted(id: string): void;
  /** Something more to draw beside a thread's title. */
  mark?(thread: ThreadInfo): unknown;
}

@element("agui-threads")
export class ThreadList extends Part {
  @property({ attribute: false }) api!: Api;
  @property({ attribute: false }) agent?: string;
  @property({ attribute: false }) current?: string;
  @property({ attribute: false }) actions!: ThreadActions;
  @state() private page?: Page<ThreadInfo>;
  @state() private error?: ApiError;
  @state() private changing?: { id: string; how: "rename" | "delete" };

  private query = "";
  private loads = 0;
  private loading = false;
  /** Whether pages after the first are shown. */
  private extended = false;
  private timer?: ReturnType<typeof setTimeout>;
  private typing?: ReturnType<typeof setTimeout>;

  private readonly returned = () => this.refresh();

  override connectedCallback() {
    super.connectedCallback();
    document.addEventListener("visibilitychange", this.returned);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    document.removeEventListener("visibilitychange", this.returned);
    clearTimeout(this.timer);
  }

  protected override updated(changed: Map<string, unknown>) {
    if (changed.has("api") || changed.has("agent")) void this.load();
    // The thread that was left is no longer followed, and may not be listed yet.
    else if (changed.get("current")) this.refreshIn(BUSY_MS / 4);
  }

  /** Loads the first page, or with `cursor` the next. With `keepLater`, the pages after the first stay. */
  async load(cursor?: string, keepLater = false): Promise<void> {
    const load = ++this.loads;
    this.loading = true;
    const unsent = this.unsent.length;
    const filters = Object.entries({ limit: `${PAGE}`, q: this.query, agent: this.agent, cursor });
    const search = new URLSearchParams(filters.filter((filter): filter is [string, string] => !!filter[1]));
    await this.attempt(async () => {
      const page = await this.api.json<Page<ThreadInfo>>("GET", `threads?${search}`);
      if (load !== this.loads) return;
      const others = this.page?.items.filter(({ id }) => !page.items.some((item) => item.id === id)) ?? [];
      const end = page.nextCursor && page.items.at(-1)?.updatedAt;
      if (cursor) this.page = { ...page, items: [...others, ...page.items] };
      else if (keepLater && end)
        this.page = {
          ...this.page,
          items: [...page.items, ...others.filter(({ updatedAt }) => updatedAt <= end)],
        };
      else this.page = page;
      this.extended = !!cursor || keepLater;
    });
    if (load !== this.loads) return;
    this.loading = false;
    const busy = unsent || this.error?.passing || this.page?.items.some(({ status }) => status === "running");
    this.refreshIn(busy ? BUSY_MS : QUIET_MS);
  }

  refresh(): void {
    // A refused key is not tried again, since each refusal asks the reader to sign in.
    if (document.hidden || this.error?.status === 401) return;
    if (this.loading || this.changing) this.refreshIn(BUSY_MS);
    else void this.load(undefined, this.extended);
  }

  private refreshIn(delay: number): void {
    clearTimeout(this.timer);
    if (this.isConnected) this.timer = setTimeout(() => this.refresh(), delay);
  }

  private get unsent() {
    return unsentThreads(this.api.access().server).filter(
      ([id, { agent }]) =>
        (this.agent || agent) === agent && !this.page?.items.some((item) => item.id === id),
    );
  }

  /** Brings one thread up to date, without losing the pages that are loaded. */
  note(thread: ThreadInfo): void {
    if (!this.page) return;
    // A load that began before this news would undo it.
    if (this.loading && !this.query && !this.extended) void this.load();
    const others = this.page.items.filter(({ id }) => id !== thread.id);
    if (this.query && others.length === this.page.items.length) return;
    const items = [thread, ...others].sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
    this.page = { ...this.page, items };
  }

  forget(id: string): void {
    this.page &&= { ...this.page, items: this.page.items.filter((item) => item.id !== id) };
  }

  private async attempt(action: () => Promise<void>) {
    try {
      await action();
      this.error = undefined;
    } catch (error) {
      this.error = ApiError.from(error);
    }
  }

  private search(event: Event) {
    this.query = (event.target as HTMLInputElement).value.trim();
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.load(), TYPING_MS);
  }

  private async change(id: string, how?: "rename" | "delete") {
    this.changing = how && { id, how };
    await this.focusOn(how ? ".changing :is(input, .quiet)" : `[data-id="${CSS.escape(id)}"]`);
    this.querySelector<HTMLInputElement>(".changing input")?.select();
  }

  private async rename(thread: ThreadInfo, title: string, focusLeft = false) {
    if (this.changing?.id !== thread.id) return;
    if (focusLeft) this.changing = undefined;
    else void this.change(thread.id);
    if (!title || title === thread.title) return;
    await this.attempt(async () => {
      const renamed = await this.api.json<ThreadInfo>("PATCH", threadPath(thread.id), { title });
      this.note(renamed);
      this.actions.renamed(renamed);
    });
  }

  private delete(id: string) {
    return this.attempt(async () => {
      await this.api.json("DELETE", threadPath(id));
      this.forget(id);
      this.actions.deleted(id);
      await this.focusOn("input");
    });
  }

  override render() {
    const { strings, reachable } = this.look;
    const { page, error } = this;
    // The open thread shows its own messages, and is listed once the server has them.
    const unsent = this.unsent.filter(([id]) => id !== this.current);
    const midnight = new Date().setHours(0, 0, 0, 0);
    const ageOf = ({ updatedAt }: ThreadInfo) => {
      const time = Date.parse(updatedAt);
      return time >= midnight ? "today" : time >= midnight - 7 * DAY_MS ? "thisWeek" : "older";
    };
    const group = (age: ReturnType<typeof ageOf>) => {
      const threads = page?.items.filter((thread) => ageOf(thread) === age) ?? [];
      if (!threads.length) return nothing;
      return html`<div class="eyebrow" aria-hidden="true">${strings[age]}</div>
        <ul aria-label=${strings[age]}>${repeat(
          threads,
          ({ id }) => id,
          (thread) => this.renderThread(thread),
        )}</ul>`;
    };
    return html`<label class="search">
        ${icon("search")}<input type="search" aria-label=${strings.search} placeholder=${strings.search} @input=${this.search} />
      </label>
      <div class="thread-groups">
        ${problem(error && error.status !== 401 && !needsNoWords(error, reachable) && describe(error, strings))}
        ${unsent.length ? html`<ul aria-label=${strings.notSent}>${unsent.map(([id, { content }]) => this.renderUnsent(id, textOf(content)))}</ul>` : nothing}
        ${group("today")} ${group("thisWeek")} ${group("older")}
        ${page?.items.length === 0 && !unsent.length ? html`<p class="muted footnote">${this.query ? strings.noMatches : strings.noThreads}</p>` : nothing}
        ${page?.nextCursor ? html`<button class="button quiet small" @click=${() => this.load(page.nextCursor)}>${strings.moreThreads}</button>` : nothing}
      </div>`;
  }

  private renderUnsent(id: string, text: string) {
    const { strings } = this.look;
    return html`<li class="thread"><button class="thread-open" @click=${() => this.actions.open(id)}>
      <span class="thread-title" dir="auto">${text || strings.untitled}</span><span class="owner muted">${strings.notSent}</span>
    </button></li>`;
  }

  private renderThread(thread: ThreadInfo) {
    const { strings, viewer } = this.look;
    const { id, status } = thread;
    const title = thread.title || strings.untitled;
    const how = this.changing?.id === id && this.changing.how;
    const leave = () => this.change(id);
    if (how === "rename") {
      return html`<li class="thread changing" @keydown=${onEscape(leave)}>
        <form @submit=${onSubmit((data) => this.rename(thread, String(data.get("title")).trim()))}>
          <input class="input" name="title" dir="auto" autocomplete="off" aria-label=${strings.title} value=${title}
            @blur=${(event: Event) => this.rename(thread, (event.target as HTMLInputElement).value.trim(), true)} />
        </form>
      </li>`;
    }
    if (how === "delete") {
      return html`<li class="thread changing confirm" @keydown=${onEscape(leave)}>
        <span class="thread-title">${title}</span><span class="muted">${strings.confirmDelete}</span>
        <button class="button quiet small" @click=${leave}>${strings.cancel}</button>
        <button class="button danger small" @click=${(click: MouseEvent) => click.detail > 1 || this.delete(id)}>${strings.delete}</button>
      </li>`;
    }
    return html`<li class="thread">
      <button class="thread-open" data-id=${id} aria-current=${id === this.current} @click=${() => this.actions.open(id)}>
        ${thread.objective ? icon("tasks") : nothing}<span class="thread-title" dir="auto">${title}</span>
        ${viewer && viewer.id !== thread.owner ? html`<span class="owner muted">${thread.owner}</span>` : nothing}
        ${status === "running" ? html`<span class="dot working" role="img" aria-label=${strings.tool_running}></span>` : nothing}
        ${status === "interrupted" ? html`<span class="dot waiting" role="img" aria-label=${strings.tool_waiting}></span>` : this.actions.mark?.(thread)}
      </button>
      <span class="thread-tools">
        ${iconButton("pencil", fill(strings.rename, { title }), () => this.change(id, "rename"))}
        ${iconButton("trash", fill(strings.deleteThread, { title }), () => this.change(id, "delete"))}
      </span>
    </li>`;
  }
}
