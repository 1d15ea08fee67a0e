import type { Context, Message, ToolCall, UserMessage } from "@ag-ui/core";
import { type Api, ApiError, newId, type Page, threadPath } from "../transport/api";
import { BEGINNING, type Connection, Feed } from "../transport/feed";
import { thisTab } from "../ui/storage";
import { Leaving } from "./leaving";
import { type MessageRequest, Outbox } from "./outbox";
import { declared, type PageTool, runOnce } from "./page-tools";
import { type Feedback, Ratings } from "./ratings";
import { EMPTY, reduce, type Thread } from "./reducer";
import { openCalls } from "./rows";
import { type Task, tasksIn, withTaskInterrupts } from "./tasks";
import { withTimeZone } from "./time-zone";
import type { Answer, Content, Effect, Fork, ThreadInfo, WireEvent } from "./types";

export interface SessionHost {
  /** What goes with each request: `context`, `state`, `forwardedProps`. */
  extras(): Promise<{ context?: readonly Context[] }>;
  agent(): string | undefined;
  /** Loads the list of agents, if `agent` has none to give yet. */
  findAgent?(): Promise<void>;
  tools(): readonly PageTool[];
  /** There is something new to draw. Called at most once a frame. */
  changed(): void;
  event(event: WireEvent, thread: Thread): void;
  /** The thread's title or status may have changed. Without this, they are not looked up. */
  described?(info: ThreadInfo): void;
  /** The reader has given, changed or withdrawn a rating. */
  rated?(feedback: Feedback): void;
  failed(error: ApiError): void;
  /** The server has no such thread; `deleted` if it had. */
  missing(deleted: boolean): void;
}

/** Time for a backlog of runs to arrive, since their front-end calls may have been answered since. */
const BACKLOG_MS = 50;

/** One open thread. It shows only what its feed says, and acts only by requests that are harmless to repeat. */
export class Session {
  /** The thread as of the last frame. */
  thread = EMPTY;
  /** Its tasks, nested ones too. The list is another only when one of them has changed. */
  tasks: readonly Task[] = [];
  info?: ThreadInfo;
  forks: readonly Fork[] = [];
  /** The tools that run unasked in this thread. */
  grants: readonly string[] = [];
  connection: Connection;
  refusal?: ApiError;
  loaded: boolean;
  readonly outbox: Outbox;
  readonly ratings: Ratings;
  readonly leaving = new Leaving(
    async (messageId) => {
      const path = `${this.path}/effects?after=${encodeURIComponent(messageId)}`;
      return (await this.api.json<Page<Effect>>("GET", path)).items;
    },
    () => this.publish(),
  );

  private latest = EMPTY;
  private feed?: Feed;
  private closed = false;
  private frame = 0;
  private followUp?: ReturnType<typeof setTimeout>;
  private lookups = 0;
  private retrying = false;
  private delivery: Promise<unknown> = Promise.resolve();
  /** Requests of this tab whose runs have not begun, with the interrupt that each answers. */
  private readonly awaited = new Map<string, string | undefined>();
  private readonly runningCalls = new Set<string>();
  private readonly path: string;

  constructor(
    readonly api: Api,
    readonly id: string,
    private readonly host: SessionHost,
    /** Nothing has been sent to it, so the server does not know it yet. */
    public fresh = false,
  ) {
    this.path = threadPath(id);
    this.outbox = new Outbox(api.access().server, id);
    this.ratings = new Ratings(api, id, (feedback) => host.rated?.(feedback));
    this.loaded = fresh;
    this.connection = fresh ? "missing" : "connecting";
    if (!fresh) this.wake();
  }

  /** Whether the agent is at work, or about to be. */
  get busy(): boolean {
    return this.thread.running || this.retrying || this.outbox.items.some((item) => !item.error);
  }

  close(): void {
    this.closed = true;
    this.feed?.close();
    this.ratings.close();
    clearTimeout(this.followUp);
  }

  wake(): void {
    if (this.closed || this.fresh) return;
    this.feed?.wake();
    this.feed ??= new Feed(
      this.api,
      this.id,
      {
        event: (event) => this.receive(event),
        connection: (state, error) => this.connected(state, error),
        busy: () => this.driving && (this.latest.running || this.runningCalls.size > 0),
      },
      this.connection === "missing" ? BEGINNING : undefined,
    );
  }

  resync(): void {
    this.feed?.resync();
  }

  send(content: Content, replaces?: string): Promise<void> {
    return this.post({ content, replaces, messageId: newId("msg") });
  }

  /** Whether a new branch may replace this message. If that leaves an effect behind, the reader is asked. */
  async mayLeave(messageId: string): Promise<boolean> {
    try {
      return (await this.leaving.check(messageId)) && !this.closed;
    } catch (error) {
      this.host.failed(ApiError.from(error));
      this.publish();
      return false;
    }
  }

  /** Answers a message again. False if the reader backed out. */
  async regenerate({ id, content }: UserMessage): Promise<boolean> {
    if (this.brokeOffAfterResult(id)) void this.retry();
    else if (await this.mayLeave(id)) void this.post({ content, replaces: id });
    else return false;
    return true;
  }

  /** The server goes on with such an answer instead of replacing it, so there is nothing to warn of. */
  private brokeOffAfterResult(messageId: string): boolean {
    const { messages, ending } = this.thread;
    const last = messages.findLastIndex(({ role }) => role === "user");
    const settled = (message: Message) => message.role === "tool" && message.metadata?.status !== "cancelled";
    return !!ending && messages[last]?.id === messageId && messages.slice(last).some(settled);
  }

  /** Goes on from where the last run ended. Results, answers and declines stay. */
  async retry(): Promise<void> {
    if (this.busy) return;
    this.retrying = true;
    this.publish();
    await this.attempt(() => this.act("retry", { runId: newId("run") }));
    this.retrying = false;
    this.publish();
  }

  async withdraw(tool: string): Promise<void> {
    await this.attempt(async () => {
      await this.api.json("DELETE", `${this.path}/grants/${encodeURIComponent(tool)}`);
      await this.lookUp();
    });
    this.publish();
  }

  async resend(request: MessageRequest): Promise<void> {
    this.outbox.add(request);
    this.publish();
    try {
      await this.act("messages", request);
      this.outbox.mark(request, { accepted: true });
    } catch (error) {
      this.outbox.mark(request, { error: ApiError.from(error) });
    }
    this.publish();
  }

  discard(request: MessageRequest): void {
    this.outbox.drop((item) => item.request === request);
    this.publish();
  }

  /** Rejects with the server's reason if the answer is refused. */
  async answer(interruptId: string, answer: Answer): Promise<void> {
    try {
      await this.act("resume", { runId: newId("run"), interruptId, ...answer }, interruptId);
    } catch (error) {
      this.refused(ApiError.from(error));
      throw error;
    }
  }

  /** Hears why an answer to an interrupt was not taken. If someone else has decided, what is shown is stale. */
  refused(error: ApiError): void {
    if (![404, 409].includes(error.status)) return;
    this.host.failed(error);
    this.resync();
  }

  async stop(): Promise<void> {
    // A stop pressed at once must not overtake the message that it is meant for.
    await this.delivery;
    await this.attempt(() => this.api.json("POST", `${this.path}/cancel`, {}));
    this.wake();
    this.followUpSoon();
    this.publish();
  }

  async switchTo(leaf: string, { messageId }: Fork): Promise<void> {
    if (!(await this.mayLeave(messageId))) return;
    await this.attempt(() => this.api.json("PATCH", this.path, { leaf }));
    this.wake();
  }

  /** Whether this tab spoke last. Only then does it run front-end calls without being asked to. */
  get driving(): boolean {
    return thisTab.get(`driving:${this.id}`) === true;
  }

  /** Whether the reader may ask this tab to run a front-end call that it would not run by itself. */
  offers(call: ToolCall): boolean {
    return !this.driving && this.host.tools().some(({ name }) => name === call.function.name);
  }

  async runPageTools(asked = false): Promise<void> {
    if (asked) thisTab.set(`driving:${this.id}`, true);
    const { messages, pendingCalls } = this.latest;
    if (!this.driving || !pendingCalls.length) return;
    const calls = openCalls(messages).flatMap((call): Parameters<typeof runOnce>[0] => {
      const tool = this.host.tools().find(({ name }) => name === call.function.name);
      return tool && pendingCalls.includes(call.id) && !this.runningCalls.has(call.id) ? [[call, tool]] : [];
    });
    if (!calls.length) return;
    for (const [call] of calls) this.runningCalls.add(call.id);
    await this.attempt(() =>
      runOnce(calls, this.api, async (results) => {
        // The reader may have stopped the run or typed on while a handler ran.
        const toolResults = results.filter(({ toolCallId }) => this.latest.pendingCalls.includes(toolCallId));
        if (toolResults.length) await this.act("resume", { runId: newId("run"), toolResults });
      }),
    );
    for (const [call] of calls) this.runningCalls.delete(call.id);
  }

  private post(message: Omit<MessageRequest, "runId">): Promise<void> {
    this.ratings.closeEmptyBoxes();
    // Naming an agent asks for a new thread, which the server refuses if the id is another user's.
    const exists = this.info && this.connection !== "missing";
    const agent = exists ? undefined : (this.info?.agent ?? this.host.agent());
    return this.resend({ ...message, agent, runId: newId("run") });
  }

  /** Adds what the page sends along, but only once, since a repeat must be the same request. */
  private async complete(body: object): Promise<void> {
    if ("tools" in body) return;
    if ("agent" in body && !this.info && this.connection !== "missing") {
      // It was not yet known whether the thread is new.
      const known = await this.api.json<ThreadInfo>("GET", this.path).catch(() => undefined);
      if (known) body.agent = undefined;
    }
    try {
      const extras = await this.host.extras();
      // Only a message has the time zone. An answer may come from an approver in another.
      const context = "content" in body ? withTimeZone(extras.context) : extras.context;
      Object.assign(body, extras, { context, tools: declared(this.host.tools()) });
    } catch (error) {
      throw new ApiError(400, "page_error", ApiError.from(error).message);
    }
    if (!this.closed) this.outbox.save();
  }

  private async act<Body extends { runId: string }>(
    route: string,
    body: Body,
    answers?: string,
  ): Promise<void> {
    thisTab.set(`driving:${this.id}`, true);
    this.awaited.set(body.runId, answers);
    // One at a time, so that messages arrive in the order in which they were typed.
    const ready = Promise.all([this.complete(body), this.delivery]);
    const delivered = ready.then(() => this.deliver(`${this.path}/${route}`, body));
    this.delivery = Promise.allSettled([this.delivery, delivered]).then(() => {});
    await delivered;
    this.fresh = false;
    this.wake();
  }

  /** A message that was written before the list of agents had come names none, and a server with several asks for one. */
  private async deliver(path: string, body: { runId: string }): Promise<void> {
    try {
      await this.api.deliver(path, body);
    } catch (error) {
      if (ApiError.from(error).code !== "agent_required") throw error;
      await this.host.findAgent?.();
      const agent = this.host.agent();
      if (!agent || this.closed) throw error;
      Object.assign(body, { agent });
      this.outbox.save();
      await this.api.deliver(path, body);
    }
  }

  private async attempt(action: () => Promise<unknown>): Promise<void> {
    await action().catch((error) => this.host.failed(ApiError.from(error)));
  }

  private receive(event: WireEvent): void {
    try {
      this.latest = reduce(this.latest, event);
    } catch {
      this.resync();
      return;
    }
    if (event.type === "RUN_STARTED") this.began(event.runId, event.input?.messages ?? []);
    if (event.type.startsWith("RUN_")) this.followUpSoon();
    if (event.type === "RUN_FINISHED") this.outbox.drop((item) => item.accepted && !item.request.messageId);
    this.host.event(event, this.latest);
    this.publish();
  }

  private began(runId: string, added: readonly { role: string }[]): void {
    const answered = this.awaited.get(runId);
    const ours = this.awaited.delete(runId);
    if (!ours && added.some(({ role }) => role === "user")) {
      thisTab.set(`driving:${this.id}`, undefined);
    }
    if (ours) thisTab.set(`driving:${this.id}`, true);
    this.latest = { ...this.latest, interrupts: this.latest.interrupts.filter(({ id }) => id !== answered) };
    this.outbox.drop((item) => item.request.runId === runId && !item.request.messageId);
  }

  private connected(state: Connection, error?: ApiError): void {
    this.connection = state;
    this.refusal = state === "refused" ? error : undefined;
    if (state === "missing") {
      this.loaded = true;
      this.outbox.drop((item) => item.accepted);
      this.host.missing(this.latest !== EMPTY);
    }
    if (state === "live") this.ratings.catchUp();
    // A result that an outage kept from the server is sent now.
    if (state === "live" && this.latest.pendingCalls.length) this.followUpSoon();
    this.publish();
  }

  private followUpSoon(): void {
    clearTimeout(this.followUp);
    this.followUp = setTimeout(() => Promise.all([this.lookUp(), this.runPageTools()]), BACKLOG_MS);
  }

  /** Fetches what events do not tell: the title, the standing permissions, and where the thread branches. */
  private async lookUp(): Promise<void> {
    if (!this.host.described) return;
    const lookup = ++this.lookups;
    const queued = this.outbox.items.filter((item) => item.accepted);
    try {
      const [info, { forks }] = await Promise.all([
        this.api.json<ThreadInfo>("GET", this.path),
        this.api.json<{ forks: Fork[] }>("GET", `${this.path}/branches`),
      ]);
      if (lookup !== this.lookups || this.closed) return;
      // Nothing is queued on a thread that is not running, so these have had their turn, maybe on another branch.
      if (info.status !== "running") this.outbox.drop((item) => queued.includes(item));
      this.info = info;
      this.forks = forks;
      this.grants = info.grants ?? [];
      this.host.described(info);
      this.host.changed();
    } catch {
      // The feed reports an outage, and the next run looks again.
    }
  }

  private publish(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      const tasks = tasksIn(this.latest.messages);
      if (tasks.length !== this.tasks.length || tasks.some((task, index) => task !== this.tasks[index]))
        this.tasks = tasks;
      const asked = this.thread.interrupts;
      this.thread = withTaskInterrupts(this.latest, tasks);
      // A task's approval can bring a standing permission while the run goes on.
      const answered = asked.some(({ id }) => !this.thread.interrupts.some((open) => open.id === id));
      if (answered && tasks.length) this.followUpSoon();
      this.loaded ||= this.thread !== EMPTY;
      this.outbox.drop(({ request }) => this.thread.messages.some(({ id }) => id === request.messageId));
      if (!this.closed) this.host.changed();
    });
  }
}
