import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { type Api, ApiError, type Page } from "../transport/api";
import { iconButton, problem } from "../ui/controls";
import { icon } from "../ui/icons";
import { element, Part } from "../ui/part";
import { describe, fill } from "../ui/strings";

type Note = { id: string; text: string };

/** What an agent has saved about the reader, who may delete any of it. It is loaded only while it is open. */
@element("agui-notes")
export class Notes extends Part {
  @property({ attribute: false }) api!: Api;
  @property({ attribute: false }) agent = "";
  /** Whether a run is live. It may save a note, so a change loads them again. */
  @property({ attribute: false }) busy = false;
  @state() private notes?: Note[];
  @state() private error?: ApiError;
  private loads = 0;

  protected override willUpdate(changed: PropertyValues) {
    // Another user or agent must not be shown the last one's notes.
    if (changed.has("api") || changed.has("agent")) this.notes = undefined;
    if (["api", "agent", "busy"].some((name) => changed.has(name))) void this.load();
  }

  private async load(first?: Promise<unknown>): Promise<void> {
    const load = ++this.loads;
    if (!this.querySelector("details")?.open) return;
    const path = `me/notes?agent=${encodeURIComponent(this.agent)}`;
    const found = await Promise.resolve(first)
      .then(() => this.api.json<Page<Note>>("GET", path))
      .catch(ApiError.from);
    if (load !== this.loads) return;
    if (found instanceof ApiError) this.error = found;
    else [this.notes, this.error] = [found.items, undefined];
  }

  private forget({ id }: Note): void {
    void this.focusOn("summary");
    void this.load(this.api.open(`me/notes/${id}`, { method: "DELETE" }));
  }

  override render() {
    const { strings } = this.look;
    const item = (note: Note) =>
      html`<li><span class="text" dir="auto">${note.text}</span>
        ${iconButton("trash", fill(strings.deleteNote, { note: note.text }), () => this.forget(note))}</li>`;
    return html`<details class="notes" part="notes" @toggle=${() => this.load()}>
      <summary>${icon("chevronRight")}${strings.notes}</summary>
      ${problem(this.error && describe(this.error, strings))}
      ${this.notes?.length ? html`<ul>${this.notes.map(item)}</ul>` : nothing}
      ${this.notes?.length === 0 ? html`<p class="muted">${strings.noNotes}</p>` : nothing}
    </details>`;
  }
}
