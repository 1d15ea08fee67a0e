import { html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { BookOpen, Plus, Upload } from "lucide";
import { readable } from "../text/visible";
import { ApiError } from "../transport/api";
import { MAX_MEGABYTES, tooLarge, upload } from "../transport/upload";
import { iconButton, notice } from "../ui/controls";
import { drawIcon, icon } from "../ui/icons";
import { element } from "../ui/part";
import { thisTab } from "../ui/storage";
import { fill } from "../ui/strings";
import "./document-editor";
import { type Draft, documentPath, type Stored } from "./document-editor";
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

@element("agui-documents")
export class DocumentsView extends View {
  @state() private search = "";
  @state() private draft?: Draft;
  @state() private doomed?: string;
  /** What the last import left out of its file. */
  @state() private warning?: string;
  private readonly list = new Listing<Summary>(this, () => `documents?${query({ q: this.search })}`);

  private get draftKey(): string {
    return `document-draft:${location.pathname}:${this.look.viewer?.id}`;
  }

  protected override willUpdate() {
    if (!this.hasUpdated) this.draft = thisTab.get(this.draftKey);
  }

  /** The draft is kept in the tab, so that it outlasts another view, a reload and a new sign-in. */
  private readonly keep = (draft?: Draft) => {
    this.draft = draft;
    thisTab.set(this.draftKey, draft);
  };

  private write(start: Partial<Draft>): void {
    const agent =
      this.agents.flatMap(({ documentReaders }) => documentReaders ?? [])[0] ?? this.agents[0]?.name ?? "";
    [this.failure, this.warning] = [undefined, undefined];
    this.keep({ title: "", content: "", agent, ...start });
  }

  private readonly close = async (saved?: Stored) => {
    await this.list.load();
    this.keep();
    this.warning = saved?.warning;
    await this.focusOn("h2");
  };

  private edit({ id }: Summary) {
    return this.attempt(async () => {
      const { title, content, agent, threadId, updatedAt } = await this.api.json<Stored>(
        "GET",
        documentPath(id),
      );
      this.write({ title, content, agent, threadId, base: { id, updatedAt } });
    });
  }

  private import(event: Event) {
    const input = event.target as HTMLInputElement;
    const [file] = input.files ?? [];
    input.value = "";
    if (!file) return;
    return this.attempt(async () => {
      if (tooLarge(file))
        throw new ApiError(413, "too_large", fill(this.look.strings.tooLarge, { limit: MAX_MEGABYTES }));
      const { id } = await upload(this.api, file);
      this.write({ title: file.name, file: { id, name: file.name } });
    });
  }

  private delete({ id }: Summary) {
    return this.attempt(async () => {
      await this.api.json("DELETE", documentPath(id));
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
      <button class="button" @click=${() => this.querySelector<HTMLElement>("[type=file]")?.click()}>${this.working ? icon("spinner") : drawIcon(Upload)}Import a file</button>
      <button class="button primary" @click=${() => this.write({})}>${drawIcon(Plus)}New document</button>
    </div>`;
    return html`<div class="view">
      ${heading("Documents", "What agents can search and quote.", draft || !this.look.viewer?.operator ? nothing : actions)}
      ${this.warning ? html`<div role="alert">${notice("warning", this.warning)}</div>` : nothing}
      ${draft ? html`<agui-document-editor .api=${this.api} .look=${this.look} .agents=${this.agents} .draft=${draft} .keep=${this.keep} .close=${this.close}></agui-document-editor>` : this.renderList()}
    </div>`;
  }

  private renderList() {
    const { items, error } = this.list;
    const typed = (event: Event) => {
      this.search = (event.target as HTMLInputElement).value.trim();
    };
    const operator = this.look.viewer?.operator;
    const blank = operator
      ? "There are no documents yet. An agent finds them with the tool search_documents."
      : "Your threads have no documents.";
    const none = this.search ? "Nothing matches." : blank;
    return html`${operator ? nothing : notice("info", "Only operators see the agents’ documents. This lists those of your own threads.")}
      <label class="search">${icon("search")}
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
}
