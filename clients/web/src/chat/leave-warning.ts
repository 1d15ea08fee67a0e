import { html } from "lit";
import { property } from "lit/decorators.js";
import { effectsWarning } from "../cards/effects";
import type { Warning } from "../thread/leaving";
import { element, onEscape, Part } from "../ui/part";

/** Asks whether to leave calls behind. It takes the focus, and gives it back. Give each warning its own. */
@element("agui-leave-warning")
export class LeaveWarning extends Part {
  @property({ attribute: false }) warning!: Warning;
  private opener?: HTMLElement;

  protected override firstUpdated() {
    this.opener = (this.getRootNode() as ShadowRoot).activeElement as HTMLElement | undefined;
    void this.focusOn(".card-actions button");
  }

  private decide(goOn: boolean): void {
    this.opener?.focus();
    this.warning.decide(goOn);
  }

  override render() {
    const { look } = this;
    const { strings } = look;
    return html`<div class="card ask" part="card leaving" role="alertdialog" aria-label=${strings.leaving}
      aria-describedby="leaving" @keydown=${onEscape(() => this.decide(false))}>
      <div><p class="card-title">${strings.leaving}</p><p class="card-text muted">${strings.leavingHint}</p></div>
      <div id="leaving" tabindex="0">${effectsWarning(strings.notUndone, this.warning.effects, look)}</div>
      <div class="card-actions">
        <button class="button" @click=${() => this.decide(false)}>${strings.goBack}</button>
        <button class="button primary" @click=${(click: MouseEvent) => click.detail > 1 || this.decide(true)}>${strings.leave}</button>
      </div>
    </div>`;
  }
}
