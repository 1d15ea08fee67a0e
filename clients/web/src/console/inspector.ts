import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { interruptCard } from "../cards/interrupt";
import type { Respond } from "../cards/interrupt-card";
import { taskIcon, taskName, taskStatus, taskWarning } from "../cards/tasks";
import { value } from "../cards/values";
import { markdown } from "../text/markdown";
import { readable } from "../text/visible";
import { shownStatus, type Task } from "../thread/tasks";
import { ApiError } from "../transport/api";
import { iconButton, notice } from "../ui/controls";
import { drawIcon, icon } from "../ui/icons";
import { element, onEscape, onSubmit, submitOnEnter } from "../ui/part";
import { DIRECTIVES, type Directive } from "./directives";
import { poll } from "./listing";
import "./task-log";
import { ago, View } from "./view";

interface Detail extends Task {
  usage?: { model?: string; inputTokens?: number; outputTokens?: number }[];
  directives: { command: string; text?: string; user: string; at: string }[];
  commands: string[];
}

/** One task: what it is for, how it stands, and the means to steer it. Give each task an inspector of its own. */
@element("agui-inspector")
export class Inspector extends View {
  @property({ attribute: false }) task!: Task;
  @property({ attribute: false }) tasks: readonly Task[] = [];
  @property({ attribute: false }) choose!: (taskId?: string) => void;
  @state() private detail?: Detail;
  @state() private trouble?: ApiError;
  @state() private tab: "Overview" | "Transcript" = "Overview";
  /** The directive whose text is being written. */
  @state() private drafting?: string;
  private loads = 0;

  constructor() {
    super();
    // Usage grows with no event to say so.
    poll(this, () => (this.task.status === "running" || this.trouble) && this.load());
  }

  /** The directives that apply now. */
  get commands(): [string, Directive][] {
    return Object.entries(DIRECTIVES).filter(([command]) => this.detail?.commands.includes(command));
  }

  private get path(): string {
    return `tasks/${encodeURIComponent(this.task.id)}`;
  }

  protected override willUpdate(changed: PropertyValues) {
    if (changed.has("task")) void this.load();
  }

  private async load(): Promise<void> {
    const load = ++this.loads;
    const outcome = await this.api.json<Detail>("GET", this.path).catch(ApiError.from);
    if (load !== this.loads) return;
    if (outcome instanceof ApiError) this.trouble = outcome;
    else [this.detail, this.trouble] = [outcome, undefined];
  }

  begin(command: string): void {
    this.tab = "Overview";
    this.failure = undefined;
    if (!DIRECTIVES[command]?.asks) return void this.direct(command);
    this.drafting = command;
    void this.focusOn(".directive .input");
  }

  private direct(command: string, text?: string) {
    return this.attempt(async () => {
      await this.api.json("POST", `${this.path}/directives`, { command, ...(text && { text }) });
      await this.load();
      this.stopDrafting();
    });
  }

  private stopDrafting(): void {
    this.drafting = undefined;
    void this.focusOn("h3");
  }

  private readonly respond: Respond = async (id, answer) => {
    await this.answer(id, answer);
    void this.focusOn("h3");
  };

  override render() {
    const { task, look } = this;
    const tab = (name: typeof this.tab) =>
      html`<button aria-pressed=${this.tab === name} @click=${() => Object.assign(this, { tab: name })}>${name}</button>`;
    return html`<div class="side-head">
        <div>
          <h3 tabindex="-1" dir="auto">${taskName(task)}</h3>
          <span class="pill is-${shownStatus(task)}" role="status">${taskStatus(task, look)}</span>
          <span class="muted footnote">${readable(task.agent)}</span>
        </div>
        ${iconButton("close", "Back to the conversation", () => this.choose())}
      </div>
      <div class="tabs" role="group" aria-label="Show">${tab("Overview")}${tab("Transcript")}</div>
      ${this.tab === "Transcript" ? html`<agui-task-log .api=${this.api} .look=${look} .taskId=${task.id}></agui-task-log>` : nothing}
      <div class="overview" role="group" aria-label="Overview" tabindex="0" ?hidden=${this.tab !== "Overview"}>
        ${this.renderSteering()} ${this.renderFailure(this.trouble)} ${task.interrupts?.length ? this.renderSuperseded() : nothing}
        ${
          this.tab === "Overview"
            ? repeat(
                task.interrupts ?? [],
                ({ id }) => id,
                (interrupt) => interruptCard(interrupt, this.respond, this.api, look),
              )
            : nothing
        }
        ${this.renderFacts()}
      </div>`;
  }

  private renderSteering() {
    const { drafting } = this;
    const directive = drafting && DIRECTIVES[drafting];
    if (!directive) {
      const button = ([command, { label, symbol }]: [string, Directive]) =>
        html`<button class="button small" aria-disabled=${this.working}
          @click=${(click: MouseEvent) => click.detail > 1 || this.begin(command)}>${drawIcon(symbol)}${label}</button>`;
      return this.commands.length
        ? html`<div class="options">${repeat(this.commands, ([command]) => command, button)}</div>`
        : nothing;
    }
    const { label, explains, asks, required, destroys } = directive;
    const others = this.tasks.filter(
      ({ id, parent }) => parent === this.task.parent && id !== this.task.id && !this.task.after.includes(id),
    );
    const input =
      drafting === "add_dependency"
        ? html`<span class="picker"><select class="input" name="text" required>
            ${others.map((other) => html`<option value=${other.id}>${taskName(other)}</option>`)}</select>${icon("chevronDown")}</span>`
        : html`<textarea class="input" name="text" rows="2" dir="auto" ?required=${required} @keydown=${submitOnEnter}></textarea>`;
    return keyed(
      drafting,
      html`<form class="card ask directive" aria-label=${label} @keydown=${onEscape(() => this.stopDrafting())}
        @submit=${onSubmit((data) => this.direct(drafting, String(data.get("text")).trim()))}>
        <div><div class="card-title">${label}</div><p class="muted footnote">${explains}</p></div>
        <label class="field"><span class="field-name">${asks}${required ? nothing : html` <span class="absent">optional</span>`}</span>${input}</label>
        <div class="card-actions">
          <button type="button" class="button quiet" @click=${this.stopDrafting}>Back</button>
          <button class="button ${destroys ? "danger" : "primary"}" aria-disabled=${this.working}>${label}</button>
        </div>
      </form>`,
    );
  }

  private renderFacts() {
    const { task, tasks, detail, look } = this;
    // An entry's texts are cut short, but it is the first to know of a change.
    const { goal, result, error } = detail?.status === task.status ? detail : task;
    const fact = (name: string, body: unknown) =>
      body ? html`<div><dt class="eyebrow">${name}</dt><dd>${body}</dd></div>` : nothing;
    const links = (some: Task[]) =>
      some.length &&
      html`<div class="options">${some.map(
        (other) =>
          html`<button class="button small" @click=${() => this.choose(other.id)}>${taskIcon(other)}${taskName(other)}</button>`,
      )}</div>`;
    const usage = detail?.usage?.map(
      ({ model, inputTokens = 0, outputTokens = 0 }) =>
        html`<div>${inputTokens.toLocaleString()} tokens in, ${outputTokens.toLocaleString()} out <span class="muted">${model}</span></div>`,
    );
    const history = detail?.directives.map(({ command, text, user, at }) => {
      const named = tasks.find(({ id }) => id === text);
      return html`<li><strong>${DIRECTIVES[command]?.label ?? command}</strong> <span class="muted">by ${user}, ${ago(at)}</span>
        ${text ? html`<div class="text" dir="auto">${named ? taskName(named) : text}</div>` : nothing}</li>`;
    });
    return html`${taskWarning(task, look)}
      ${error ? notice(task.status === "cancelled" || task.uncertain ? "info" : "error", error) : nothing}
      <dl class="facts">
        ${fact("Goal", html`<div class="text" dir="auto">${goal}</div>`)}
        ${fact("Result", typeof result === "string" ? result && html`<div class="prose">${markdown(result, look)}</div>` : result !== undefined && value(result, look))}
        ${fact("Depends on", links(tasks.filter(({ id }) => task.after.includes(id))))}
        ${fact("Needed by", links(tasks.filter(({ after }) => after.includes(task.id))))}
        ${fact("Delegated by", links(tasks.filter(({ id }) => id === task.parent)))}
        ${fact("Usage", detail && (usage?.length ? usage : html`<span class="muted">No tokens reported</span>`))}
        ${fact("Directives", history?.length && html`<ul class="items">${history}</ul>`)}
      </dl>`;
  }
}
