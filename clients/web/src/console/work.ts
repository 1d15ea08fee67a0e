import { html, nothing, type PropertyValues } from "lit";
import { property, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { taskIcon, taskName, taskStatus } from "../cards/tasks";
import "../chat/chat";
import type { Chat } from "../chat/chat";
import { type ShownStatus, shownStatus, type Task } from "../thread/tasks";
import type { WireEvent } from "../thread/types";
import { ApiError, threadPath } from "../transport/api";
import { drawIcon, icon } from "../ui/icons";
import { element } from "../ui/part";
import "./graph";
import "./inspector";
import type { Inspector } from "./inspector";
import { poll } from "./listing";
import type { Command } from "./palette";
import { goTo, linkTo } from "./place";
import type { InspectedThread } from "./runs/shapes";
import { View } from "./view";

const ORDER: ShownStatus[] = [
  "waiting",
  "uncertain",
  "acted",
  "undone",
  "partial",
  "stopping",
  "failed",
  "blocked",
  "paused",
  "running",
  "pending",
  "succeeded",
  "cancelled",
];

/** One thread: its graph, beside its conversation or the chosen task. Give each thread a view of its own. */
@element("agui-work")
export class WorkView extends View {
  @property({ attribute: false }) threadId = "";
  @property({ attribute: false }) taskId?: string;
  @state() private info?: InspectedThread;
  @state() private tasks: readonly Task[] = [];
  @query("agui-inspector") private inspector?: Inspector;

  constructor() {
    super();
    poll(this, () => this.describe());
  }

  /** What the palette offers here. */
  get commands(): Command[] {
    const { inspector, look } = this;
    const directives = (inspector?.commands ?? []).map(([command, { label, symbol }]) => ({
      label,
      hint: inspector && taskName(inspector.task),
      symbol: drawIcon(symbol),
      run: () => inspector?.begin(command),
    }));
    const tasks = this.tasks.map((task) => ({
      label: taskName(task),
      hint: taskStatus(task, look),
      symbol: taskIcon(task),
      run: () => this.choose(task.id),
    }));
    return [...directives, ...tasks];
  }

  protected override updated(changed: PropertyValues) {
    if (!changed.has("api")) return;
    void this.describe();
    if (changed.get("api")) this.querySelector<Chat>("agui-chat")?.reload();
  }

  private stop() {
    return this.attempt(async () => {
      await this.api.json("POST", `${threadPath(this.threadId)}/cancel`, {});
      await this.describe();
      await this.focusOn("h2");
    });
  }

  private async describe(): Promise<void> {
    const outcome = await this.api
      .json<InspectedThread>("GET", threadPath(this.threadId))
      .catch(ApiError.from);
    if (outcome instanceof ApiError) this.failure = outcome;
    else [this.info, this.failure] = [outcome, undefined];
  }

  private readonly choose = (task?: string) => goTo({ thread: this.threadId, task });

  /** Goes to the next task of a status, round and round. */
  private visit(alike: Task[]): void {
    this.choose(alike[(alike.findIndex(({ id }) => id === this.taskId) + 1) % alike.length]?.id);
  }

  override render() {
    const { info, tasks, look, api } = this;
    if (!info || this.failure?.status === 404) return html`<div class="view">${this.renderFailure()}</div>`;
    const { server, headers } = api.access();
    const task = tasks.find(({ id }) => id === this.taskId);
    const graphed = info.objective || tasks.length > 0;
    const planned = ({ detail }: CustomEvent<{ tasks: Task[] }>) => {
      this.tasks = detail.tasks;
    };
    const heard = ({ detail }: CustomEvent<{ event: WireEvent }>) =>
      (info.status === "running" ? ["RUN_FINISHED", "RUN_ERROR"] : ["RUN_STARTED"]).includes(
        detail.event.type,
      ) && this.describe();
    return html`<div class="work-head">
        <h2 tabindex="-1" dir="auto" title=${info.title ?? nothing}>${info.title || look.strings.untitled}</h2>
        <div class="tally">${ORDER.map((status) => this.renderCount(status))}</div>
        ${info.status === "idle" ? nothing : html`<button class="button small" aria-disabled=${this.working} @click=${this.stop}>${icon("stop")}Stop everything</button>`}
        ${info.lastRun?.error ? html`<a class="pill error" title=${info.lastRun.error.message ?? nothing} href=${linkTo({ view: "runs", thread: info.id, run: info.lastRun.id })}>Last run failed</a>` : nothing}
        <a class="button quiet small" href=${linkTo({ view: "runs", thread: task?.id ?? info.id })}>${task ? "Task’s runs" : "Runs"}</a>
        <a class="button quiet small" href=${linkTo({ view: "audit", thread: info.id })}>Audit trail</a>
      </div>
      ${this.renderFailure()}
      <div class="work ${graphed ? "graphed" : ""}">
        ${
          graphed
            ? html`<agui-graph .look=${look} .tasks=${tasks} .agent=${info.agent} .selected=${task?.id} .choose=${this.choose}></agui-graph>`
            : nothing
        }
        <div class="side">
          <agui-chat no-threads remember="none" heading="Supervisor’s conversation" ?hidden=${!!task} .server=${server} .headers=${headers}
            .thread=${info.id} @agui-tasks=${planned} @agui-event=${heard}></agui-chat>
          ${
            task
              ? keyed(
                  task.id,
                  html`<agui-inspector role="region" aria-label="Task" .api=${api} .look=${look} .task=${task}
                  .tasks=${tasks} .choose=${this.choose}></agui-inspector>`,
                )
              : nothing
          }
        </div>
      </div>`;
  }

  private renderCount(status: ShownStatus) {
    const alike = this.tasks.filter((task) => shownStatus(task) === status);
    if (!alike[0]) return nothing;
    return html`<button class="pill is-${status}" title="Go to the next" @click=${() => this.visit(alike)}>
      ${alike.length} ${taskStatus(alike[0], this.look).toLowerCase()}</button>`;
  }
}
