import type { Message } from "@ag-ui/core";
import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { markdown } from "../text/markdown";
import { readable } from "../text/visible";
import { type ShownStatus, shownStatus, succeeded, type Task } from "../thread/tasks";
import { notice } from "../ui/controls";
import { type IconName, icon } from "../ui/icons";
import { element, type Look, Part } from "../ui/part";
import { fill, textFor } from "../ui/strings";
import { fateLabel } from "./fate";

const ICONS: Record<ShownStatus, IconName> = {
  pending: "circle",
  running: "spinner",
  waiting: "person",
  paused: "pause",
  succeeded: "success",
  failed: "failure",
  blocked: "alert",
  cancelled: "ban",
  uncertain: "alert",
  stopping: "spinner",
  acted: "alert",
  undone: "ban",
  partial: "alert",
};

/** How many tasks a card shows until it is asked for all. */
const FIRST = 12;

export const taskIcon = (task: Task) =>
  html`<span class="task-icon is-${shownStatus(task)}">${icon(ICONS[shownStatus(task)] ?? "circle")}</span>`;

export const taskStatus = (task: Task, { strings }: Look) =>
  textFor(strings, "task", shownStatus(task)) ?? task.status;

/** The supervisor's id for a task, as a label: `pay-rent` as "Pay rent". */
export const taskName = ({ name }: Task) => readable(name.replace(/(?<=[a-z])-(?=[a-z\d])/g, "_"));

/** Warns of what a task's calls did or failed to do, where its own words or its status might hide that. */
export function taskWarning(task: Task, { strings }: Look) {
  const { uncertain, carriedOut = [], undone = {} } = task;
  const missed = Object.entries(undone).map(
    ([tool, state]) =>
      `${readable(tool)} (${fateLabel(state === "denied" ? "declined" : state, strings).toLowerCase()})`,
  );
  const texts = [
    uncertain && strings.uncertainTask,
    carriedOut.length &&
      shownStatus(task) !== "succeeded" &&
      fill(strings.carriedOut, { tools: carriedOut.map(readable).join(", ") }),
    missed.length && fill(strings.notCarriedOut, { tools: missed.join(", ") }),
  ].filter(Boolean);
  return texts.length ? notice("warning", texts.join("\n")) : nothing;
}

export interface Work {
  /** Every task of the turn, nested ones too. */
  tasks: readonly Task[];
  /** What a task's specialist has said and done. */
  messagesOf(task: Task): readonly Message[];
  draw(messages: readonly Message[], running: boolean): unknown;
}

/** The tasks of one `delegate` call. Each unfolds to its specialist's work, and has its own tasks beneath it. */
@element("agui-tasks")
export class TasksCard extends Part {
  @property({ attribute: false }) plan: readonly Task[] = [];
  @property({ attribute: false }) work!: Work;
  @state() private unfolded: readonly string[] = [];
  @state() private all = false;

  override render() {
    const { plan } = this;
    const { strings } = this.look;
    const done = succeeded(plan);
    const shown = this.all || plan.length <= FIRST + 2 ? plan : plan.slice(0, FIRST);
    const showAll = () => {
      this.all = true;
    };
    return html`<div class="card tasks" part="card tasks" role="group" aria-label=${strings.tasks}>
      <div class="tasks-head">
        ${icon("tasks")}<span class="tool-name">${strings.tasks}</span>
        <span class="tool-status">${fill(strings.tasksDone, { count: done, total: plan.length })}</span>
        <progress aria-hidden="true" max=${plan.length} value=${done}></progress>
      </div>
      ${this.renderList(shown)}
      ${
        shown === plan
          ? nothing
          : html`<button class="button quiet small" @click=${showAll}>${fill(strings.allTasks, { count: plan.length })}</button>`
      }
    </div>`;
  }

  private renderList(tasks: readonly Task[]): unknown {
    return html`<ul>${repeat(
      tasks,
      ({ id }) => id,
      (task) => {
        const open = this.unfolded.includes(task.id);
        const below = this.work.tasks.filter(({ parent }) => parent === task.id);
        return html`<li class="task">
          ${guard([task, this.look, open && {}], () => this.renderTask(task, open))}
          ${below.length ? this.renderList(below) : nothing}
        </li>`;
      },
    )}</ul>`;
  }

  private renderTask(task: Task, open: boolean) {
    const toggled = (event: Event) => {
      const others = this.unfolded.filter((id) => id !== task.id);
      this.unfolded = (event.target as HTMLDetailsElement).open ? [...others, task.id] : others;
    };
    return html`<details @toggle=${toggled}>
      <summary>
        ${taskIcon(task)}
        <span class="tool-name" dir="auto">${taskName(task)}</span>
        <span class="tool-gist" dir="auto">${readable(task.agent)}</span>
        <span class="tool-status">${taskStatus(task, this.look)}</span>
        ${icon("chevronRight")}
      </summary>
      ${open ? this.renderWork(task) : nothing}
    </details>`;
  }

  private renderWork(task: Task) {
    const { look, work } = this;
    const messages = work.messagesOf(task);
    const after = work.tasks.filter(({ id }) => task.after.includes(id)).map(taskName);
    // A result is the specialist's last message, unless a person gave it.
    const last = messages.findLast(({ role }) => role === "assistant")?.content;
    const said =
      typeof last === "string" && task.result && last.trim().startsWith(task.result.slice(0, 200).trim());
    return html`<div class="task-work">
      <p class="muted text" dir="auto">${task.goal}</p>
      ${after.length ? html`<p class="muted footnote">${fill(look.strings.after, { names: after.join(", ") })}</p>` : nothing}
      ${taskWarning(task, look)}
      ${work.draw(messages, task.status === "running")}
      ${task.result && !said ? html`<div class="prose">${markdown(task.result, look)}</div>` : nothing}
      ${task.error ? html`<p class="footnote text ${task.uncertain ? "" : "task-error"}" dir="auto">${task.error}</p>` : nothing}
    </div>`;
  }
}
