import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { ChartGantt } from "lucide";
import { visible } from "../../text/visible";
import { ApiError, type Page, threadPath } from "../../transport/api";
import { notice } from "../../ui/controls";
import { drawIcon } from "../../ui/icons";
import { element } from "../../ui/part";
import { costOf, count } from "../figures";
import { Listing, poll } from "../listing";
import { linkTo, query } from "../place";
import { emptyState, View } from "../view";
import type { InspectedThread, Run } from "./shapes";
import "./timeline";
import { capital, lasting, lengthOf, outcomePill, total } from "./wording";

const LIVE_MS = 600;

type RunPage = Page<Run> & { recordsPrompts?: boolean };

const isLive = (run?: Run) => !!run && run.status !== "ended";

/** The run inspector: one thread's runs, beside the timeline of the chosen one. Give each thread a view of its own. */
@element("agui-runs")
export class RunsView extends View {
  @property({ attribute: false }) threadId = "";
  /** Without this and `messageId`, the view follows the newest run. */
  @property({ attribute: false }) runId?: string;
  @property({ attribute: false }) messageId?: string;
  @state() private thread?: InspectedThread;
  @state() private chosen?: RunPage;
  private readonly list = new Listing<Run>(
    this,
    () => `${threadPath(this.threadId)}/runs?steps=false&limit=50`,
  );
  private loads = 0;
  private loading = false;

  constructor() {
    super();
    poll(this, () => this.refresh());
    poll(this, () => isLive(this.run) && this.refresh(), LIVE_MS);
  }

  private get run(): Run | undefined {
    return this.chosen?.items[0];
  }

  protected override willUpdate(changed: PropertyValues) {
    if (changed.has("api")) void this.describe();
    if (["api", "runId", "messageId"].some((name) => changed.has(name))) void this.load();
  }

  private refresh(): void {
    if (this.failure?.status === 401) return;
    const { run } = this;
    const settled = run && !isLive(run) && !run.steps?.some(({ live, tasks }) => live || tasks);
    if (!this.loading && !(settled && (this.runId || this.messageId))) void this.load();
    if (!this.thread?.title) void this.describe();
    this.list.refresh();
  }

  private async describe(): Promise<void> {
    this.thread = await this.api
      .json<InspectedThread>("GET", threadPath(this.threadId))
      .catch(() => undefined);
  }

  private async load(): Promise<void> {
    const load = ++this.loads;
    const wanted = query({ runId: this.runId, messageId: !this.runId && this.messageId, limit: 1 });
    this.loading = true;
    const found = await this.api
      .json<RunPage>("GET", `${threadPath(this.threadId)}/runs?${wanted}`)
      .catch(ApiError.from);
    if (load !== this.loads) return;
    this.loading = false;
    if (found instanceof ApiError) this.failure = found;
    else [this.chosen, this.failure] = [found, undefined];
  }

  override render() {
    const { thread, run, look, threadId } = this;
    if (this.failure?.status === 404) return html`<div class="view">${this.renderFailure()}</div>`;
    // The list may be a moment behind the chosen run.
    const runs = this.list.items?.map((each) => (each.id === run?.id ? run : each)) ?? [];
    const whole = thread?.root ? { thread: thread.root, task: threadId } : { thread: threadId };
    return html`<div class="work-head">
        <h2 tabindex="-1" dir="auto">${thread && (thread.title || look.strings.untitled)}</h2>
        ${thread?.root ? html`<a class="button quiet small" href=${linkTo({ view: "runs", thread: thread.root })}>Supervisor’s runs</a>` : nothing}
        <a class="button quiet small" href=${linkTo(whole)}>${thread?.root ? "Task" : "Conversation"}</a>
      </div>
      <div class="runs">
        ${
          runs.length
            ? html`<nav class="run-list" aria-label="Runs">
                ${repeat(
                  runs,
                  ({ id }) => id,
                  (each) => this.renderListed(each),
                )}${this.list.renderMore()}</nav>`
            : nothing
        }
        <section class="run" aria-label="Run">${this.renderFailure(this.list.error)} ${run ? this.renderRun(run) : this.renderNone()}</section>
      </div>`;
  }

  private renderNone() {
    if (!this.chosen) return nothing;
    const asked = this.runId
      ? "This thread has no such run."
      : "No run is known to have written that message.";
    return emptyState(
      drawIcon(ChartGantt),
      this.runId || this.messageId ? asked : "This thread has no runs yet.",
    );
  }

  private renderListed(run: Run) {
    const tokens = (total(run, "inputTokens") ?? 0) + (total(run, "outputTokens") ?? 0);
    const today = new Date(run.createdAt).toDateString() === new Date().toDateString();
    const time = new Date(run.createdAt).toLocaleString(
      undefined,
      today ? { timeStyle: "medium" } : { dateStyle: "short", timeStyle: "short" },
    );
    const figures = [lasting(lengthOf(run)), tokens && `${count(tokens)} tokens`, run.cost && costOf(run)];
    return html`<a href=${linkTo({ view: "runs", thread: this.threadId, run: run.id })} aria-current=${run.id === this.run?.id}>
      ${outcomePill(run)}<time class="muted" datetime=${run.createdAt}>${time}</time>
      <span class="muted">${figures.filter(Boolean).join(" · ")}</span>
    </a>`;
  }

  private renderRun(run: Run) {
    const { look, api, threadId } = this;
    const [input, output] = [total(run, "inputTokens"), total(run, "outputTokens")];
    const [cached, reasoning] = [total(run, "cachedInputTokens"), total(run, "reasoningTokens")];
    const figures = [
      ["Took", lasting(lengthOf(run)), `${run.turns} ${run.turns === 1 ? "turn" : "turns"}`],
      [
        "Input tokens",
        input === undefined ? "–" : count(input),
        input && cached && `${Math.round((100 * cached) / input)}% cached`,
      ],
      [
        "Output tokens",
        output === undefined ? "–" : count(output),
        reasoning && `${count(reasoning)} reasoning`,
      ],
      ["Cost", costOf(run), run.unpricedCalls && `${run.unpricedCalls} without a price`],
    ];
    const by = run.via === "server" ? "the server" : run.user;
    const why =
      run.reason &&
      run.reason !== "stopped" &&
      notice("warning", `It was stopped: ${capital(run.reason).toLowerCase()}.`);
    return html`<div class="run-head">
        <span role="status">${outcomePill(run)}</span>
        <span class="muted"><time datetime=${run.createdAt}>${new Date(run.createdAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })}</time>, by ${by}</span>
        <span class="run-id muted"><span class="literal">${visible(run.id, look)}</span>
          <agui-copy .look=${look} .label=${"Copy a link to this run"} .text=${new URL(linkTo({ view: "runs", thread: threadId, run: run.id }), location.href).href}></agui-copy></span>
      </div>
      ${run.error ? notice("error", html`${visible(run.error.message ?? "", look)} <span class="literal">${run.error.code}</span>`) : why || nothing}
      <dl class="run-figures card">${figures.map(
        ([name, figure, note]) =>
          html`<div><dt class="eyebrow">${name}</dt><dd>${figure}</dd>${note ? html`<dd class="eyebrow">${note}</dd>` : nothing}</div>`,
      )}</dl>
      ${run.untimed ? notice("info", "An earlier version began this run, and did not time its model calls.") : nothing}
      ${keyed(
        run.id,
        html`<agui-timeline .api=${api} .look=${look} .threadId=${threadId} .run=${run} .messageId=${this.messageId} .recording=${this.chosen?.recordsPrompts}></agui-timeline>`,
      )}`;
  }
}
