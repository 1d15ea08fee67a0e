import { html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { readable } from "../text/visible";
import { newId } from "../transport/api";
import { icon } from "../ui/icons";
import { element, onSubmit, submitOnEnter } from "../ui/part";
import { goTo } from "./place";
import { View } from "./view";

@element("agui-launch")
export class Launch extends View {
  @state() private objective = "";
  @state() private picked?: string;
  /** The last request. Sent again under the same thread id, it starts nothing new. */
  private sent?: { agent?: string; objective: string; threadId: string };

  private get agent() {
    const { agents } = this;
    const supervisor = agents.find(({ capabilities }) => capabilities?.multiAgent?.supported);
    return agents.find(({ name }) => name === this.picked) ?? supervisor ?? agents[0];
  }

  private launch() {
    const [agent, objective] = [this.agent?.name, this.objective.trim()];
    if (!objective) return;
    if (this.sent?.objective !== objective || this.sent.agent !== agent)
      this.sent = { agent, objective, threadId: newId("thread") };
    const { sent } = this;
    return this.attempt(async () => {
      await this.api.json("POST", "tasks", sent);
      goTo({ thread: sent.threadId });
    });
  }

  private write(objective: string) {
    this.objective = objective;
    void this.focusOn("textarea");
  }

  override render() {
    const { agent } = this;
    const pick = (event: Event) => {
      this.picked = (event.target as HTMLSelectElement).value;
    };
    const suggestion = (text: string) =>
      html`<button class="suggestion" @click=${() => this.write(text)}><span dir="auto">${text}</span>${icon("external")}</button>`;
    return html`<div class="welcome">
      <span class="mark">${icon("tasks")}</span>
      <h2 tabindex="-1">What should be done?</h2>
      <p class="muted">The agent plans it as tasks for its specialists. You can watch, answer and step in.</p>
      <form class="card launch" @submit=${onSubmit(() => this.launch())}>
        <div class="growing" data-text=${this.objective}>
          <textarea rows="3" dir="auto" aria-label="Objective" placeholder="Describe the objective…" .value=${live(this.objective)}
            @input=${(event: Event) => this.write((event.target as HTMLTextAreaElement).value)} @keydown=${submitOnEnter}></textarea>
        </div>
        ${this.renderFailure()}
        <div class="card-actions">
          <span class="picker"><select class="input" aria-label="Agent" @change=${pick}>
            ${this.agents.map(({ name }) => html`<option value=${name} .selected=${name === agent?.name}>${readable(name)}</option>`)}
          </select>${icon("chevronDown")}</span>
          <button class="button primary" aria-disabled=${this.working || !this.objective.trim()}>Launch</button>
        </div>
      </form>
      ${agent?.objectives?.length ? html`<div class="suggestions" role="group" aria-label="Suggestions">${agent.objectives.map(suggestion)}</div>` : nothing}
    </div>`;
  }
}
