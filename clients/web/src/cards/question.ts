import { html, nothing } from "lit";
import { linkable } from "../text/visible";
import { icon } from "../ui/icons";
import { element, onSubmit, submitOnEnter } from "../ui/part";
import { InterruptCard } from "./interrupt-card";

@element("agui-question")
export class QuestionCard extends InterruptCard {
  private submit(answer: string) {
    if (answer.trim()) void this.send({ answer });
  }

  override render() {
    const { strings } = this.look;
    const options = this.about.options ?? [];
    const page = linkable(this.about.args?.url);
    const label = options.length ? strings.otherAnswer : strings.yourAnswer;
    const option = (text: string) => html`<button type="button" class="button option" dir="auto"
      aria-disabled=${this.sent} @click=${(click: MouseEvent) => click.detail > 1 || this.submit(text)}>${text}</button>`;
    return html`<div role="group" aria-label=${strings.question}><form class="card ask" part="card question"
      aria-busy=${this.sent} @submit=${onSubmit((data) => this.submit(String(data.get("answer")).trim()))}>
      <div class="card-head">
        <span class="badge accent">${icon("question")}</span>
        <div>
          <div class="eyebrow">${strings.question}</div>
          <div class="card-title text" dir="auto">${this.about.args?.question ?? this.interrupt.message}</div>
          ${page?.protocol.startsWith("http") ? html`<a href=${page.href} target="_blank" rel="noopener noreferrer">${page.host}</a>` : nothing}
        </div>
      </div>
      ${
        this.renderWaiting() ??
        html`${options.length ? html`<div class="options">${options.map(option)}</div>` : nothing}
      <div class="reply">
        <textarea class="input" name="answer" rows="1" dir="auto" aria-label=${label} placeholder=${label}
          @keydown=${submitOnEnter}></textarea>
        <button class="round" aria-label=${strings.sendAnswer} aria-disabled=${this.sent}>
          ${icon(this.sent ? "spinner" : "arrowUp")}
        </button>
      </div>`
      }
      ${this.renderTerms()} ${this.renderProblem()}
    </form></div>`;
  }
}
