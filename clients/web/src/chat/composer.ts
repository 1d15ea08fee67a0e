import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { icon } from "../ui/icons";
import { element, onSubmit, Part, submitOnEnter } from "../ui/part";
import { thisTab } from "../ui/storage";

@element("agui-composer")
export class Composer extends Part {
  /** Where what is typed is kept, through a reload or a visit to another thread. */
  @property({ attribute: false }) draftKey = "";
  @property({ attribute: false }) placeholder = "";
  @property({ attribute: false }) busy = false;
  @property({ attribute: false }) send!: (text: string) => void;
  @property({ attribute: false }) stop!: () => void;
  @state() private text = "";

  override focus() {
    void this.focusOn("textarea");
  }

  protected override willUpdate(changed: PropertyValues) {
    if (changed.has("draftKey")) this.text = thisTab.get(this.draftKey) ?? "";
  }

  private write(text: string) {
    this.text = text;
    thisTab.set(this.draftKey, text || undefined);
  }

  private submit() {
    const text = this.text.trim();
    if (!text) return;
    this.write("");
    this.send(text);
    this.focus();
  }

  private halt(click: MouseEvent) {
    // Stop takes Send's place, so it would catch the second half of a double click.
    if (click.detail > 1) return;
    this.stop();
    this.focus();
  }

  override render() {
    const { strings } = this.look;
    const blank = !this.text.trim();
    return html`<form class="composer" part="composer" @submit=${onSubmit(() => this.submit())}>
      <div class="growing" data-text=${this.text}>
        <textarea rows="1" dir="auto" enterkeyhint="send" aria-label=${strings.message} placeholder=${this.placeholder}
          .value=${live(this.text)} @keydown=${submitOnEnter}
          @input=${(event: Event) => this.write((event.target as HTMLTextAreaElement).value)}></textarea>
      </div>
      ${
        this.busy
          ? html`<button type="button" class="round stop" aria-label=${strings.stop} title=${strings.stop}
              @click=${this.halt}>${icon("stop")}</button>`
          : nothing
      }
      ${
        this.busy && blank
          ? nothing
          : html`<button class="round" aria-label=${strings.send} aria-disabled=${blank}>${icon("arrowUp")}</button>`
      }
    </form>`;
  }
}
