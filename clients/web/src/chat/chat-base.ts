import type { Context } from "@ag-ui/core";
import { LitElement, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import type { PageTool } from "../thread/page-tools";
import type { Feedback } from "../thread/ratings";
import type { Thread } from "../thread/reducer";
import { Session, type SessionHost } from "../thread/session";
import type { Task } from "../thread/tasks";
import type { AgentInfo, Content, ThreadInfo, Viewer, WireEvent } from "../thread/types";
import { forgetOthersUnsent } from "../thread/unsent";
import {
  Api,
  ApiError,
  type HeaderSource,
  needsNoWords,
  newId,
  type Page,
  resolved,
  START_FAILED,
} from "../transport/api";
import { forgetGuest, guestToken } from "../transport/guest";
import { HOME } from "../transport/home";
import { plain } from "../transport/json";
import { allTabs, thisTab } from "../ui/storage";

const AGENTS_RETRY_MS = 5000;
/** A developer who has fixed a mistake is watching, so this wait is short. */
const MISTAKE_RETRY_MS = 700;

/** The element's side towards the server and the host page: which thread is open, and what goes with requests. */
export abstract class ChatBase extends LitElement {
  @property() server = HOME;
  /** Fixes the agent. Without it the reader picks one. */
  @property() agent?: string;
  /** The open thread; empty in a new chat. */
  @property() thread?: string;
  /** Where the open thread's id is kept between visits. */
  @property() remember: "browser" | "tab" | "none" = "browser";
  /** Signs the reader in as a guest, unless `headers` names a user. */
  @property({ type: Boolean }) guest = false;
  @property() credentials?: RequestCredentials;
  @property({ attribute: false }) headers?: HeaderSource;
  @property({ attribute: false }) context?: Context[] | (() => Context[] | Promise<Context[]>);
  @property({ attribute: false }) forwardedProps?: unknown;
  @property({ attribute: false }) tools: PageTool[] = [];

  @state() protected agents: AgentInfo[] = [];
  @state() protected viewer?: Viewer;
  /** How often another user has taken this chat over. */
  @state() protected handovers = 0;
  @state() protected picked?: string;
  /** Why the list of agents could not be had. */
  @state() protected trouble?: ApiError;
  @state() protected failure?: ApiError;
  @state() protected reachable = true;
  @state() protected api = this.newApi();
  @state() protected session!: Session;

  /** The thread that the host did not name, and so may be given up if it is gone or another user's. */
  private chosen?: string;
  private sharedState: unknown = {};
  private stateUnsent = false;
  /** The server's version of the state that the page last got, so that only the page's own changes are taken. */
  private stateVersion?: number;
  private sentState?: string;
  private toldTasks: readonly Task[] = [];
  private newGuest = false;
  private retry?: ReturnType<typeof setTimeout>;

  protected abstract observe(event: WireEvent, thread: Thread): void;
  protected abstract described(info: ThreadInfo): void;
  protected abstract rated(feedback: Feedback): void;
  protected abstract vanished(threadId: string): void;

  /** The state shared with the agent. What the page sets goes with its next request. */
  get state(): unknown {
    return this.sharedState;
  }

  set state(value: unknown) {
    if (JSON.stringify(value) === JSON.stringify(this.sharedState)) return;
    this.sharedState = plain(value ?? {});
    this.stateUnsent = true;
  }

  get messages() {
    return plain(this.session?.thread.messages ?? []);
  }

  async send(content: Content): Promise<void> {
    await this.updateComplete;
    this.failure = undefined;
    this.choose(this.session.id);
    await this.session.send(content);
  }

  async stop(): Promise<void> {
    await this.session?.stop();
  }

  newThread(): void {
    this.choose(undefined);
  }

  /** Forgets what is shown and loads it again, as after a change of user. */
  reload(): void {
    this.api = this.newApi();
  }

  protected get activeAgent(): string | undefined {
    return this.session?.info?.agent ?? (this.agent || this.picked || this.agents[0]?.name);
  }

  override connectedCallback() {
    super.connectedCallback();
    if (this.hasUpdated) this.reload();
    // A page may have set it before this script ran. Lit does the same for declared properties.
    const early = Object.getOwnPropertyDescriptor(this, "state");
    if (early && Reflect.deleteProperty(this, "state")) this.state = early.value;
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.session?.close();
    clearTimeout(this.retry);
  }

  protected override willUpdate(changed: PropertyValues) {
    const moved = changed.has("server") || changed.has("agent");
    if (!this.hasUpdated ? !this.thread : moved && !changed.has("thread")) {
      this.chosen = this.recall();
      this.thread = this.chosen;
      if (this.thread || this.hasUpdated) this.emit("agui-thread", { threadId: this.thread });
    }
    if (this.hasUpdated && (moved || this.accessChanged(changed))) this.reload();
    const expected = this.thread
      ? this.session?.id === this.thread
      : this.session?.fresh && !changed.get("thread");
    if (changed.has("api") || !expected) this.openSession();
    if (changed.has("api")) void this.loadAgents();
    if (changed.has("tools")) void this.session.runPageTools();
  }

  /** Frameworks pass a new object or function at each render, which must not restart the chat. */
  private accessChanged(changed: PropertyValues): boolean {
    if (changed.has("credentials") || changed.has("guest")) return true;
    if (!changed.has("headers")) return false;
    const identity = (source?: HeaderSource) =>
      typeof source === "function" ? "function" : JSON.stringify([...new Headers(source)]);
    return identity(this.headers) !== identity(changed.get("headers"));
  }

  protected emit(type: string, detail: object): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  protected choose(threadId: string | undefined): void {
    if (threadId === (this.thread || undefined)) return;
    this.thread = threadId;
    this.chosen = threadId;
    if (this.remember !== "none") thisTab.set(this.memoryKey, threadId ?? "");
    if (this.remember === "browser") allTabs.set(this.memoryKey, threadId);
    this.emit("agui-thread", { threadId });
  }

  private get memoryKey(): string {
    return `thread:${this.server}:${this.agent ?? ""}:${this.id}`;
  }

  private recall(): string | undefined {
    if (this.remember === "none") return undefined;
    const elsewhere = this.remember === "browser" ? allTabs.get<string>(this.memoryKey) : undefined;
    return (thisTab.get<string>(this.memoryKey) ?? elsewhere) || undefined;
  }

  private newApi(): Api {
    const access = () => ({
      server: this.server || HOME,
      headers: () => this.signedHeaders(),
      credentials: this.credentials,
    });
    const api: Api = new Api(
      access,
      (error) => api === this.api && this.unauthorized(error),
      (reached, mistake) => api === this.api && this.contact(reached, mistake),
    );
    return api;
  }

  /** During an outage something must keep asking, even in a new chat, which has no feed to notice its end. */
  private contact(reached: boolean, mistake?: ApiError): void {
    if (reached === this.reachable && !mistake) return;
    this.reachable = reached;
    this.trouble = mistake ?? this.trouble;
    if (needsNoWords(this.failure, reached)) this.failure = undefined;
    if (reached && !this.trouble) return;
    if (reached && this.trouble?.code === START_FAILED) this.session.wake();
    this.loadAgentsIn(reached ? 0 : this.retryDelay);
  }

  private get retryDelay(): number {
    return this.trouble?.code === START_FAILED ? MISTAKE_RETRY_MS : AGENTS_RETRY_MS;
  }

  private loadAgentsIn(delay: number): void {
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.loadAgents(), delay);
  }

  private async signedHeaders(): Promise<Headers> {
    const headers = await resolved(this.headers);
    if (this.guest && !headers.has("Authorization"))
      headers.set("Authorization", `Bearer ${await guestToken(this.api.access())}`);
    return headers;
  }

  /** A guest whose token has run out becomes a new one, but only once, lest it go round in circles. */
  private async unauthorized(error: ApiError): Promise<void> {
    const { api, guest, headers } = this;
    const named = guest && (await resolved(headers)).has("Authorization");
    if (api !== this.api) return;
    if (!guest || named || this.newGuest) return this.report(error);
    this.newGuest = true;
    forgetGuest(api.access().server);
    this.reload();
  }

  private report({ status, code, message }: ApiError): void {
    this.emit("agui-error", { status, code, message });
  }

  private async loadAgents(): Promise<void> {
    const { api } = this;
    clearTimeout(this.retry);
    const outcome = await Promise.all([
      api.json<Page<AgentInfo>>("GET", "agents"),
      // Only a hint for the cards: the chat works without it.
      api.json<Viewer>("GET", "me").catch(() => undefined),
    ]).catch(ApiError.from);
    if (api !== this.api || !this.isConnected) return;
    this.trouble = outcome instanceof ApiError ? outcome : undefined;
    if (this.trouble?.code === "guests_off") this.report(this.trouble);
    if (!(outcome instanceof ApiError)) {
      [{ items: this.agents }, this.viewer] = outcome;
      this.newGuest = false;
      if (this.viewer && forgetOthersUnsent(api.access().server, this.viewer)) {
        this.handovers++;
        this.openSession();
      }
    } else if (outcome.passing) this.loadAgentsIn(this.retryDelay);
  }

  private openSession(): void {
    this.session?.close();
    this.failure = undefined;
    this.session = new Session(this.api, this.thread || newId("thread"), this.sessionHost, !this.thread);
    this.stateVersion = this.sentState = undefined;
    if (!this.stateUnsent) this.share({});
  }

  private share(state: unknown): void {
    if (JSON.stringify(state) === JSON.stringify(this.sharedState)) return;
    this.sharedState = state;
    this.stateUnsent = false;
    this.emit("agui-state", { state: plain(state) });
  }

  private readonly sessionHost: SessionHost = {
    agent: () => this.activeAgent,
    findAgent: async () => {
      if (!this.activeAgent) await this.loadAgents();
    },
    tools: () => this.tools ?? [],
    changed: () => {
      this.requestUpdate();
      const { tasks } = this.session;
      const news = tasks !== this.toldTasks && tasks.length + this.toldTasks.length > 0;
      this.toldTasks = tasks;
      if (news) this.emit("agui-tasks", { tasks });
    },
    described: (info) => {
      if (this.trouble) void this.loadAgents();
      this.described(info);
    },
    rated: (feedback) => this.rated(feedback),
    extras: async () => {
      const context = typeof this.context === "function" ? await this.context() : this.context;
      const changed = this.stateUnsent ? { state: this.state, stateVersion: this.stateVersion } : {};
      if (this.stateUnsent) this.sentState = JSON.stringify(this.state);
      this.stateUnsent = false;
      return { context, ...changed, forwardedProps: this.forwardedProps };
    },
    event: (event, thread) => {
      // A snapshot only restates what the server held, and must not undo what the page has set since.
      const snapshot = event.type === "STATE_SNAPSHOT";
      const news = event.type === "STATE_DELTA" || (snapshot && !this.stateUnsent);
      if (news) this.share(plain(thread.state));
      // What the page has set since its last request is a change to the state that this request sent.
      if (news || (snapshot && JSON.stringify(thread.state) === this.sentState)) {
        this.stateVersion = event.metadata?.stateVersion ?? this.stateVersion;
      }
      this.observe(event, thread);
      this.emit("agui-event", { event: plain(event) });
    },
    failed: (error) => {
      this.failure = error;
      if (error.status !== 401) this.report(error);
    },
    missing: (deleted) => {
      if (deleted) this.vanished(this.session.id);
      if (deleted || (this.thread === this.chosen && !this.session.outbox.items.length)) this.newThread();
    },
  };
}
