import { html } from "lit";
import { icon } from "../ui/icons";
import { element } from "../ui/part";
import { InterruptCard } from "./interrupt-card";

@element("agui-paused")
export class PausedCard extends InterruptCard {
  override render() {
    const { strings } = this.look;
    const button = (label: string, approved: boolean) =>
      html`<button class="button ${approved ? "primary" : ""}" aria-disabled=${this.sent}
        @click=${(click: MouseEvent) => click.detail > 1 || this.send({ approved })}>${label}</button>`;
    return html`<div class="card ask" part="card paused" role="group" aria-label=${strings.task_paused}>
      <div class="card-head">
        <span class="badge">${icon("pause")}</span>
        <div><div class="eyebrow">${strings.task_paused}</div><div class="text" dir="auto">${this.about.reason}</div></div>
      </div>
      ${this.renderProblem()}
      <div class="card-actions">${button(strings.cancelTask, false)} ${button(strings.resumeTask, true)}</div>
    </div>`;
  }
}
