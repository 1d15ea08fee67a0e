import { html, LitElement, nothing, type PropertyValues, unsafeCSS } from "lit";
import { query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { BookOpen, Command as CommandKey, Inbox, LogOut, Plus, ScrollText } from "lucide";
import "../chat/thread-list";
import type { ThreadActions, ThreadList } from "../chat/thread-list";
import sheet from "../styles/console.css";
import type { AgentInfo, Viewer } from "../thread/types";
import { Api, ApiError, type Page } from "../transport/api";
import { iconButton, problem } from "../ui/controls";
import { drawIcon, icon } from "../ui/icons";
import { DEFAULT_LOOK, element, onEscape } from "../ui/part";
import { askForKey, keyHeaders, signedIn, signOut } from "../ui/sign-in";
import { describe } from "../ui/strings";
import "./audit";
import "./documents";
import "./inbox";
import "./launch";
import { Listing, poll } from "./listing";
import "./palette";
import type { Palette } from "./palette";
import { goTo, here, linkTo } from "./place";
import "./work";
import type { WorkView } from "./work";

const SERVER = new URL(".", location.href).href;

const VIEWS = [
  { view: undefined, label: "New objective", symbol: Plus },
  { view: "inbox", label: "Inbox", symbol: Inbox },
  { view: "documents", label: "Documents", symbol: BookOpen },
  { view: "audit", label: "Audit trail", symbol: ScrollText },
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
  @query("agui-threads") private threads?: ThreadList;
  @query("agui-work") private work?: WorkView;
  @query("agui-palette") private palette!: Palette;

  private readonly waiting = new Listing(this, () => "interrupts?limit=50");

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
    poll(this, () => this.refresh());
  }

  private newApi(): Api {
    const enter = () => {
      [this.api, this.look] = [this.newApi(), DEFAULT_LOOK];
    };
    const api: Api = new Api(
      () => ({ server: SERVER, headers: keyHeaders }),
      () => api === this.api && askForKey(enter),
    );
    return api;
  }

  private refresh(): void {
    if (this.trouble?.status === 401) return;
    if (this.trouble) void this.introduce();
    this.waiting.refresh();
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
    if (changed.has("api")) void this.introduce();
    else if (changed.has("place") && changed.get("place").thread !== this.place.thread) this.refresh();
    const count = this.waiting.items?.length;
    document.title = `${count ? `(${count}) ` : ""}Console · agui-server`;
  }

  private showPalette(): void {
    const views = VIEWS.map(({ view, label, symbol }) => ({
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
      this.drawer = false;
      goTo({ thread });
    },
    deleted: (id) => id === this.place.thread && goTo({}),
    renamed: () => {},
  };

  override render() {
    const { drawer, trouble, look } = this;
    const close = () => this.toggleDrawer(false);
    return html`<div class="panel console ${drawer ? "drawn" : ""}">
      <nav class="sidebar" aria-label="Console" @keydown=${drawer ? onEscape(close) : nothing}>${this.renderSidebar()}</nav>
      ${drawer ? html`<div class="scrim" @click=${close}></div>` : nothing}
      <main class="main">
        <div class="bar menu">${iconButton("panel", "Show the menu", () => this.toggleDrawer(true))}<h1 class="bar-title">Console</h1></div>
        ${problem(trouble && trouble.status !== 401 && describe(trouble, look.strings))} ${look.viewer ? this.renderView() : nothing}
      </main>
      <agui-palette></agui-palette>
    </div>`;
  }

  private renderSidebar() {
    const { place, look, waiting } = this;
    const count = waiting.items?.length;
    const destination = ({ view, label, symbol }: (typeof VIEWS)[0]) =>
      html`<a class="destination" href=${linkTo({ view })} aria-current=${place.view === view && (view || !place.thread) ? "page" : nothing}>
        ${drawIcon(symbol)}<span>${label}</span>
        ${view === "inbox" && count ? html`<span class="count">${count}${waiting.hasMore ? "+" : ""}</span>` : nothing}
      </a>`;
    return html`<div class="sidebar-head">
        <h1><span class="mark">${icon("tasks")}</span>Console</h1>
        ${iconButton(CommandKey, "Commands (Ctrl+K)", () => this.showPalette())}
      </div>
      <div class="destinations">${VIEWS.map(destination)}</div>
      ${
        look.viewer
          ? html`<agui-threads .look=${look} .api=${this.api} .current=${place.view ? undefined : place.thread} .actions=${this.threadActions}></agui-threads>`
          : nothing
      }
      <div class="account">
        ${icon("person")}<span class="thread-title">${look.viewer?.id}</span>
        <a class="button quiet small" href=${SERVER}>Chat</a>
        ${signedIn() ? iconButton(LogOut, "Sign out", signOut) : nothing}
      </div>`;
  }

  private renderView() {
    const { api, look, agents } = this;
    const { view, thread, task } = this.place;
    if (view === "inbox")
      return html`<agui-inbox .api=${api} .look=${look} .answered=${() => this.refresh()}></agui-inbox>`;
    if (view === "documents")
      return html`<agui-documents .api=${api} .look=${look} .agents=${agents}></agui-documents>`;
    if (view === "audit")
      return html`<agui-audit .api=${api} .look=${look} .threadId=${thread}></agui-audit>`;
    if (!thread) return html`<agui-launch .api=${api} .look=${look} .agents=${agents}></agui-launch>`;
    return keyed(
      thread,
      html`<agui-work .api=${api} .look=${look} .threadId=${thread} .taskId=${task}></agui-work>`,
    );
  }
}
