import { html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { BookOpen, Plus, Upload } from "lucide";
import { readable } from "../text/visible";
import { ApiError } from "../transport/api";
import { MAX_MEGABYTES, tooLarge, upload } from "../transport/upload";
import { iconButton, notice } from "../ui/controls";
import { drawIcon, icon } from "../ui/icons";
import { element, onSubmit } from "../ui/part";
import { fill } from "../ui/strings";
import { Listing } from "./listing";
import { query } from "./place";
import { ago, emptyState, heading, View } from "./view";

interface Summary {
  id: string;
  title: string;
  agent: string;
  threadId?: string;
  length: number;
  updatedAt: string;
  excerpt?: string;
}

/** A document that is being written. A new one has no id. */
interface Draft {
  id?: string;
  title: string;
  content: string;
  file?: File;
}

const pathOf = (id: string) => `documents/${encodeURIComponent(id)}`;

@element("agui-documents")
export class DocumentsView extends View {
  @state() private search = "";
  @state() private draft?: Draft;
  @state() private doomed?: string;
  /** What the last import left out of its file. */
  @state() private warning?: string;
  private readonly list = new Listing<Summary>(this, () => `documents?${query({ q: this.search })}`);

  private write(draft?: Draft): void {
    [this.draft, this.failure, this.warning] = [draft, undefined, undefined];
    void this.focusOn(draft ? "[name=title]" : "h2");
  }

  private edit({ id }: Summary) {
    return this.attempt(async () => this.write(await this.api.json<Draft>("GET", pathOf(id))));
  }

  private import(event: Event): void {
    const input = event.target as HTMLInputElement;
    const [file] = input.files ?? [];
    input.value = "";
    if (file && tooLarge(file))
      this.failure = new ApiError(
        413,
        "too_large",
        fill(this.look.strings.tooLarge, { limit: MAX_MEGABYTES }),
      );
    else if (file) this.write({ title: file.name, content: "", file });
  }

  private save({ id, file }: Draft, data: FormData) {
    return this.attempt(async () => {
      const imported = file && { attachmentId: (await upload(this.api, file)).id };
      const saved = await this.api.json<{ warning?: string }>(
        id ? "PATCH" : "POST",
        id ? pathOf(id) : "documents",
        {
          ...Object.fromEntries(data),
          ...imported,
        },
      );
      await this.list.load();
      this.write();
      this.warning = saved.warning;
    });
  }

  private delete({ id }: Summary) {
    return this.attempt(async () => {
      await this.api.json("DELETE", pathOf(id));
      await this.list.load();
      await this.focusOn("h2");
    });
  }

  private confirm(id?: string): void {
    this.doomed = id;
    void this.focusOn(id ? ".document .quiet" : "h2");
  }

  override render() {
    const { draft } = this;
    const actions = html`<div class="options">
      <input type="file" hidden @change=${this.import} />
      <button class="button" @click=${() => this.querySelector<HTMLElement>("[type=file]")?.click()}>${drawIcon(Upload)}Import a file</button>
      <button class="button primary" @click=${() => this.write({ title: "", content: "" })}>${drawIcon(Plus)}New document</button>
    </div>`;
    return html`<div class="view">
      ${heading("Documents", "What agents can search and quote.", draft || !this.look.viewer?.operator ? nothing : actions)}
      ${this.warning ? html`<div role="alert">${notice("warning", this.warning)}</div>` : nothing}
      ${draft ? keyed(draft, this.renderEditor(draft)) : this.renderList()}
    </div>`;
  }

  private renderList() {
    const { items, error } = this.list;
    const typed = (event: Event) => {
      this.search = (event.target as HTMLInputElement).value.trim();
    };
    const none = this.search
      ? "Nothing matches."
      : "There are no documents yet. An agent finds them with the tool search_documents.";
    return html`<label class="search">${icon("search")}
        <input type="search" aria-label="Search the documents" placeholder="Search" value=${this.search} @input=${typed} />
      </label>
      ${this.renderFailure(error)} ${items?.length === 0 ? emptyState(drawIcon(BookOpen), none) : nothing}
      ${
        items?.length
          ? html`<ul class="card">${repeat(
              items,
              ({ id }) => id,
              (item) => this.renderItem(item),
            )}</ul>`
          : nothing
      }
      ${this.list.renderMore()}`;
  }

  private renderItem(item: Summary) {
    const { id, title, agent, threadId, length, updatedAt, excerpt } = item;
    return html`<li class="document">
      <span class="badge">${icon("document")}</span>
      <div>
        <div class="card-title" dir="auto">${title}</div>
        <div class="muted footnote">${readable(agent)}${threadId ? ", one thread" : ""} · ${length.toLocaleString()} characters · ${ago(updatedAt)}</div>
        ${excerpt ? html`<div class="footnote" dir="auto">${excerpt}</div>` : nothing}
      </div>
      ${
        this.doomed === id
          ? html`<button class="button quiet small" @click=${() => this.confirm()}>Cancel</button>
              <button class="button danger small" @click=${(click: MouseEvent) => click.detail > 1 || this.delete(item)}>Delete for good</button>`
          : [
              iconButton("pencil", `Edit ${title}`, () => this.edit(item)),
              iconButton("trash", `Delete ${title}`, () => this.confirm(id)),
            ]
      }
    </li>`;
  }

  private renderEditor(draft: Draft) {
    const field = (name: string, input: unknown) =>
      html`<label class="field"><span class="field-name">${name}</span>${input}</label>`;
    // A specialist has documents of its own.
    const names = this.agents.flatMap(({ name, capabilities }) => [
      name,
      ...(capabilities?.multiAgent?.subagents ?? []).map((each) => each.name),
    ]);
    const agent = html`<span class="picker"><select class="input" name="agent">
      ${[...new Set(names)].map((name) => html`<option value=${name}>${readable(name)}</option>`)}</select>${icon("chevronDown")}</span>`;
    return html`<form class="card ask writing" @submit=${onSubmit((data) => this.save(draft, data))}>
      ${field("Title", html`<input class="input" name="title" dir="auto" required autocomplete="off" value=${draft.title} />`)}
      ${draft.id ? nothing : field("Agent", agent)}
      ${
        draft.file
          ? html`<p class="muted">The text is taken from ${draft.file.name}.</p>`
          : field(
              "Text",
              html`<textarea class="input" name="content" dir="auto" required .defaultValue=${draft.content}></textarea>`,
            )
      }
      ${this.renderFailure()}
      <div class="card-actions">
        <button type="button" class="button quiet" @click=${() => this.write()}>Cancel</button>
        <button class="button primary" aria-disabled=${this.working}>${this.working ? icon("spinner") : nothing}Save</button>
      </div>
    </form>`;
  }
}
