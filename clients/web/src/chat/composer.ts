import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { fileLabel, sizeOf } from "../files/chip";
import { type Pending, Tray } from "../files/tray";
import type { Content } from "../thread/types";
import type { Api } from "../transport/api";
import { iconButton, notice, problem } from "../ui/controls";
import { icon } from "../ui/icons";
import { element, onSubmit, Part, submitOnEnter } from "../ui/part";
import { thisTab } from "../ui/storage";
import { fill } from "../ui/strings";

@element("agui-composer")
export class Composer extends Part {
  /** Where what is typed is kept, through a reload or a visit to another thread. */
  @property({ attribute: false }) draftKey = "";
  @property({ attribute: false }) placeholder = "";
  @property({ attribute: false }) busy = false;
  /** Whether a message would end an open approval. The reader is then warned first. */
  @property({ attribute: false }) declines = false;
  @property({ attribute: false }) send!: (content: Content) => void;
  /** Where files go. Without it, none are taken. */
  @property({ attribute: false }) api?: Api;
  @property({ attribute: false }) stop!: () => void;
  @state() private text = "";
  /** Send was pressed before every file was there. */
  @state() private eager = false;
  @state() private blocked = false;
  @state() private warned = false;
  /** A suggestion that waits for files, to be sent in place of the draft. */
  private suggestion?: string;
  /** By draft, so that an upload goes on while another thread is visited. */
  private readonly trays = new Map<string, Tray>();

  private get tray(): Tray {
    const tray =
      this.trays.get(this.draftKey) ?? new Tray(`${this.draftKey}:files`, () => this.requestUpdate());
    this.trays.set(this.draftKey, tray);
    return tray;
  }

  attach(files: File[]): void {
    for (const file of files) if (this.api) this.tray.add(file, this.api, this.look.strings);
    this.focus();
  }

  /** Sends a suggestion, with the files that are attached. */
  suggest(text: string): void {
    this.suggestion = text;
    this.submit();
  }

  override focus() {
    void this.focusOn("textarea");
  }

  protected override willUpdate(changed: PropertyValues) {
    if (changed.has("draftKey"))
      [this.text, this.eager, this.warned, this.suggestion] = [
        thisTab.get(this.draftKey) ?? "",
        false,
        false,
        undefined,
      ];
    if (this.eager && !this.tray.uploading) this.submit();
    this.warned &&= this.declines;
    this.blocked &&= this.tray.failed;
  }

  private write(text: string) {
    [this.text, this.warned] = [text, false];
    thisTab.set(this.draftKey, text || undefined);
  }

  private submit(anyway = false) {
    const { tray } = this;
    const suggested = this.suggestion;
    const text = suggested ?? this.text.trim();
    // A message never goes without a file that was meant for it.
    [this.eager, this.blocked] = [tray.uploading, tray.failed];
    if (!this.eager) this.suggestion = undefined;
    if (this.eager || this.blocked || (!text && !tray.items.length)) return;
    this.warned = this.declines && !anyway;
    if (this.warned) return;
    const files = tray.take();
    if (!suggested) this.write("");
    this.send(files.length ? [...(text ? [{ type: "text", text } as const] : []), ...files] : text);
    this.focus();
  }

  private paste(event: ClipboardEvent) {
    const { files = [], types = [] } = event.clipboardData ?? {};
    // Spreadsheets and word processors copy a picture of the text beside the text itself.
    if (!this.api || !files.length || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    this.attach([...files]);
  }

  private picked(event: Event) {
    const input = event.target as HTMLInputElement;
    this.attach([...(input.files ?? [])]);
    input.value = "";
  }

  private renderFile(item: Pending) {
    const { api, look, tray } = this;
    const { name, file, part, error, share } = item;
    const note = error
      ? html`<span role="alert">${error}</span>`
      : part
        ? (item.problem ?? sizeOf(item.size, look))
        : html`<progress aria-label=${fill(look.strings.uploading, { name })} value=${share ?? 0}></progress>`;
    const remove = () => {
      [this.eager, this.suggestion] = [false, undefined];
      tray.remove(item);
      this.focus();
    };
    return html`<li class="file ${error ? "failed" : ""}" part="attachment">
      <agui-preview .api=${api} .file=${file} .content=${part}></agui-preview>${fileLabel(name, note, look)}
      ${error && item.stop && api ? iconButton("refresh", look.strings.retry, () => tray.send(item, api, look.strings)) : nothing}
      ${iconButton("close", fill(look.strings.removeFile, { name }), remove)}
    </li>`;
  }

  private halt(click: MouseEvent) {
    // Stop takes Send's place, so it would catch the second half of a double click.
    if (click.detail > 1) return;
    this.stop();
    this.focus();
  }

  override render() {
    const { strings } = this.look;
    const { items } = this.tray;
    const blank = !this.text.trim() && !items.length;
    const anyway = html`<button class="button small" @click=${() => this.submit(true)}>${strings.sendAnyway}</button>`;
    return html`${problem(this.blocked && strings.notUploaded)}
    ${this.warned ? html`<div role="alert">${notice("warning", strings.declinesApproval, anyway)}</div>` : nothing}
    <form class="composer" part="composer" @submit=${onSubmit(() => this.submit())}>
      ${
        items.length
          ? html`<ul class="files" aria-label=${strings.attached}>${repeat(
              items,
              (item) => item,
              (item) => this.renderFile(item),
            )}</ul>`
          : nothing
      }
      ${
        this.api
          ? html`<span class="attach"><input type="file" multiple hidden @change=${this.picked} />
              ${iconButton("file", strings.attach, () => this.querySelector("input")?.click())}</span>`
          : nothing
      }
      <div class="growing" data-text=${this.text}>
        <textarea rows="1" dir="auto" enterkeyhint="send" aria-label=${strings.message} placeholder=${this.placeholder}
          .value=${live(this.text)} @keydown=${submitOnEnter} @paste=${this.paste}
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
          : html`<button class="round" aria-label=${strings.send} aria-disabled=${blank}>${icon(this.eager ? "spinner" : "arrowUp")}</button>`
      }
    </form>`;
  }
}
