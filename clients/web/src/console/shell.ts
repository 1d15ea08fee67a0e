import { html, LitElement, nothing, type PropertyValues, unsafeCSS } from "lit";
import { query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import {
  BookOpen,
  ChartColumn,
  ChartGantt,
  Command as CommandKey,
  Inbox,
  LogOut,
  Plus,
  ScrollText,
  ThumbsUp,
} from "lucide";
import "../chat/thread-list";
import type { ThreadActions, ThreadList } from "../chat/thread-list";
import sheet from "../styles/console.css";
import type { AgentInfo, Viewer } from "../thread/types";
import { Api, ApiError, type Page } from "../transport/api";
import { iconButton, notice, problem } from "../ui/controls";
import { drawIcon, icon } from "../ui/icons";
import { DEFAULT_LOOK, element, onEscape } from "../ui/part";
import { askForKey, inTenant, keyHeaders, learnWays, signedIn, signOut } from "../ui/sign-in";
import { describe } from "../ui/strings";
import "./audit";
import "./documents";
import "./feedback";
import "./inbox/inbox";
import type { Outline } from "./inbox/queue";
import "./launch";
import { poll } from "./listing";
import "./palette";
import type { Palette } from "./palette";
import { goTo, here, linkTo, type Place } from "./place";
import "./runs/latest";
import "./runs/runs";
import type { InspectedThread } from "./runs/shapes";
import "./tenant-picker";
import "./usage";
import "./work";
import type { WorkView } from "./work";

const SERVER = new URL(".", location.href).href;

/** Below this width the sidebar is a drawer. The style sheet has the same figure. */
const NARROW = matchMedia("(max-width: 1000px)");

/** The inbox's badge counts this far. */
const COUNTED = 99;

const VIEWS = [
  { view: undefined, label: "New objective", symbol: Plus },
  { view: "inbox", label: "Inbox", symbol: Inbox },
  { view: "runs", label: "Runs", symbol: ChartGantt },
  { view: "documents", label: "Documents", symbol: BookOpen },
  { view: "audit", label: "Audit trail", symbol: ScrollText },
  { view: "feedback", label: "Feedback", symbol: ThumbsUp, forOperators: true },
  { view: "usage", label: "Usage", symbol: ChartColumn },
];

@element("agui-console")
export class Console extends LitElement {
  static override styles = unsafeCSS(sheet);

  @state() api = this.newApi();
  @state() private place = here();
  @state() private look = DEFAULT_LOOK;
  @state() private agents: AgentInfo[] = [];
  @state() private trouble?: ApiError;
  /** On a narrow screen, whether the sidebar covers the view. */
  @state() private drawer = false;
  /** The server has refused the key, or wants one. */
  @state() private locked = false;
  /** How many items wait for the reader, as the badge says it. */
  @state() private waiting = "";
  private counting = false;
  @query("agui-threads") private threads?: ThreadList;
  @query("agui-work") private work?: WorkView;
  @query("agui-palette") private palette!: Palette;

  constructor() {
    super();
    addEventListener("hashchange", () => {
      [this.place, this.drawer] = [here(), false];
    });
    addEventListener("keydown", (event) => {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.showPalette();
    });
    NARROW.addEventListener("change", () => {
      this.drawer = false;
    });
    poll(this, () => this.refresh());
    void learnWays().then(() => this.requestUpdate());
  }

  private newApi(): Api {
    const api: Api = new Api(
      () => ({ server: SERVER, headers: keyHeaders }),
      () => api === this.api && !this.locked && this.signIn(),
    );
    return api;
  }

  /** The page stays behind the dialog, so that whoever signs in again finds it as they left it. */
  private signIn(): void {
    this.locked = true;
    askForKey(() => {
      [this.api, this.locked] = [this.newApi(), false];
    });
  }

  private async count(): Promise<void> {
    if (this.counting) return;
    this.counting = true;
    const found = await this.api.json<Outline>("GET", `inbox?limit=${COUNTED}`).catch(() => undefined);
    this.counting = false;
    if (found) this.waiting = found.ids.length ? `${found.ids.length}${found.more ? "+" : ""}` : "";
  }

  private refresh(): void {
    if (this.locked) return;
    if (this.trouble) void this.introduce();
    void this.count();
    this.threads?.refresh();
  }

  private async introduce(): Promise<void> {
    const { api } = this;
    const outcome = await Promise.all([
      api.json<Viewer>("GET", "me"),
      api.json<Page<AgentInfo>>("GET", "agents"),
    ]).catch(ApiError.from);
    if (api !== this.api) return;
    if (outcome instanceof ApiError) this.trouble = outcome;
    else
      [this.look, this.agents, this.trouble] = [
        { ...DEFAULT_LOOK, viewer: outcome[0] },
        outcome[1].items,
        undefined,
      ];
  }

  protected override updated(changed: PropertyValues) {
    if (changed.has("api")) void Promise.all([this.introduce(), this.count()]);
    const before: Place | undefined = changed.get("place");
    if (before && (before.thread !== this.place.thread || before.view !== this.place.view)) {
      this.refresh();
      this.focusView();
    }
    document.title = `${this.waiting ? `(${this.waiting}) ` : ""}Console · agui-server`;
  }

  /** The inbox's keys work only while the focus is inside it. */
  private focusView(): void {
    const find = (selector: string) => this.renderRoot.querySelector<HTMLElement>(selector);
    (find("agui-inbox[tabindex]") ?? find("main"))?.focus();
  }

  private async enterView(): Promise<void> {
    this.drawer = false;
    await this.updateComplete;
    this.focusView();
  }

  private get views() {
    return VIEWS.filter(({ view, forOperators }) =>
      view ? !forOperators || this.look.viewer?.operator : this.mayChat,
    );
  }

  /** False once it is known that no agent talks with the reader, as on a server that only gates calls. */
  private get mayChat(): boolean {
    return !this.look.viewer || this.agents.length > 0;
  }

  private showPalette(): void {
    const views = this.views.map(({ view, label, symbol }) => ({
      label,
      hint: "Go to",
      symbol: drawIcon(symbol),
      run: () => goTo({ view }),
    }));
    void this.palette.show([...(this.work?.commands ?? []), ...views]);
  }

  private async toggleDrawer(open: boolean): Promise<void> {
    this.drawer = open;
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(open ? ".destination" : ".menu button")?.focus();
  }

  private readonly threadActions: ThreadActions = {
    open: (thread) => {
      goTo({ view: this.place.view === "runs" ? "runs" : undefined, thread });
      void this.enterView();
    },
    deleted: (id) => id === this.place.thread && goTo({}),
    renamed: () => {},
    mark: ({ lastRun }: InspectedThread) =>
      lastRun?.error &&
      html`<span class="dot down" role="img" aria-label="Its last run failed" title="Its last run failed"></span>`,
  };

  override render() {
    const { drawer, trouble, look } = this;
    const signIn = html`<button class="button small" @click=${this.signIn}>Sign in</button>`;
    const close = () => this.toggleDrawer(false);
    return html`<div class="panel console ${drawer ? "drawn" : ""}">
      <button class="button skip" @click=${this.enterView}>Skip to the content</button>
      <nav class="sidebar" aria-label="Console" @keydown=${drawer ? onEscape(close) : nothing}>${this.renderSidebar()}</nav>
      ${drawer ? html`<div class="scrim" @click=${close}></div>` : nothing}
      <main class="main" tabindex="-1" ?inert=${drawer}>
        <div class="bar menu">${iconButton("panel", "Show the menu", () => this.toggleDrawer(true))}<h1 class="bar-title">Console</h1>
          <a class="destination" href=${linkTo({ view: "inbox" })}>${drawIcon(Inbox)}<span>Inbox</span>${this.renderCount()}</a></div>
        ${problem(trouble && trouble.status !== 401 && describe(trouble, look.strings))} ${look.viewer ? keyed(look.viewer.id, this.renderView()) : nothing}
        ${this.locked ? html`<div class="toast" role="alert">${notice("warning", "You are not signed in.", signIn)}</div>` : nothing}
      </main>
      <agui-palette></agui-palette>
    </div>`;
  }

  private renderCount() {
    return this.waiting ? html`<span class="count">${this.waiting}</span>` : nothing;
  }

  private renderSidebar() {
    const { place, look } = this;
    const destination = ({ view, label, symbol }: (typeof VIEWS)[0]) =>
      html`<a class="destination" href=${linkTo({ view })} @click=${this.enterView} aria-current=${place.view === view && (view || !place.thread) ? "page" : nothing}>
        ${drawIcon(symbol)}<span>${label}</span>
        ${view === "inbox" ? this.renderCount() : nothing}
      </a>`;
    return html`<div class="sidebar-head">
        <h1><span class="mark">${icon("tasks")}</span>Console</h1>
        ${iconButton(CommandKey, "Commands (Ctrl+K)", () => this.showPalette())}
      </div>
      ${look.viewer?.staff ? html`<agui-tenant-picker .look=${look} .api=${this.api}></agui-tenant-picker>` : nothing}
      <div class="destinations">${this.views.map(destination)}</div>
      ${
        look.viewer
          ? html`<agui-threads .look=${look} .api=${this.api} .current=${place.view && place.view !== "runs" ? undefined : place.thread} .actions=${this.threadActions}></agui-threads>`
          : nothing
      }
      <div class="account">
        ${icon("person")}<span class="thread-title">${look.viewer?.id}</span>
        ${this.mayChat ? html`<a class="button quiet small" href=${inTenant(SERVER)}>Chat</a>` : nothing}
        ${signedIn() ? iconButton(LogOut, "Sign out", signOut) : nothing}
      </div>`;
  }

  private renderView() {
    const { api, look, agents } = this;
    const { view, thread, task, item, run, message } = this.place;
    if (view === "inbox")
      return html`<agui-inbox .api=${api} .look=${look} .chosen=${item} .changed=${() => this.refresh()}></agui-inbox>`;
    if (view === "runs")
      return thread
        ? keyed(
            thread,
            html`<agui-runs .api=${api} .look=${look} .threadId=${thread} .runId=${run} .messageId=${message}></agui-runs>`,
          )
        : html`<agui-latest-runs .api=${api} .look=${look}></agui-latest-runs>`;
    if (view === "documents")
      return html`<agui-documents .api=${api} .look=${look} .agents=${agents}></agui-documents>`;
    if (view === "audit")
      return html`<agui-audit .api=${api} .look=${look} .threadId=${thread}></agui-audit>`;
    if (view === "feedback")
      return html`<agui-feedback .api=${api} .look=${look} .agents=${agents} .threadId=${thread}></agui-feedback>`;
    if (view === "usage") return html`<agui-usage .api=${api} .look=${look}></agui-usage>`;
    if (!thread) return html`<agui-launch .api=${api} .look=${look} .agents=${agents}></agui-launch>`;
    return keyed(
      thread,
      html`<agui-work .api=${api} .look=${look} .threadId=${thread} .taskId=${task}></agui-work>`,
    );
  }
}
