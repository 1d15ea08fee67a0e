import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { readable } from "../text/visible";
import { ApiError, newId, type Page } from "../transport/api";
import { notice } from "../ui/controls";
import { icon } from "../ui/icons";
import { element, onSubmit } from "../ui/part";
import { query } from "./place";
import { ago, choices, View } from "./view";

export interface Stored {
  id: string;
  title: string;
  agent: string;
  threadId?: string;
  content: string;
  createdAt: string;
  updatedAt: string;
  /** What an import left out of its file. */
  warning?: string;
}

/** A document that is being written. */
export interface Draft {
  title: string;
  content: string;
  agent: string;
  threadId?: string;
  /** The stored document that it changes, and the version that it began from. */
  base?: { id: string; updatedAt: string };
  file?: { id: string; name: string };
  /** Set once it has been sent as a new document, so that sending it again makes no second one. */
  requestId?: string;
}

/** Why a draft was not saved, which the writer has to decide about. */
type Clash = { kind: "changed" | "same-title"; other: Stored } | { kind: "deleted" };

export const documentPath = (id: string) => `documents/${encodeURIComponent(id)}`;

@element("agui-document-editor")
export class DocumentEditor extends View {
  @property({ attribute: false }) draft!: Draft;
  @property({ attribute: false }) keep!: (draft: Draft) => void;
  @property({ attribute: false }) close!: (saved?: Stored) => void;
  @state() private clash?: Clash;

  protected override firstUpdated() {
    void this.focusOn("[name=title]");
  }

  private change(change: Partial<Draft>): void {
    this.draft = { ...this.draft, ...change };
    this.keep(this.draft);
  }

  private save(change: Partial<Draft> = {}) {
    return this.attempt(async () => {
      this.change(change);
      this.clash = undefined;
      const { base } = this.draft;
      const saved = await (base ? this.overwrite(base) : this.create());
      if (saved) this.close(saved);
      else await this.focusOn(".clash");
    });
  }

  private get body() {
    const { title, content, file } = this.draft;
    return { title, ...(file ? { attachmentId: file.id } : { content }) };
  }

  private async create(): Promise<Stored | undefined> {
    const { title, agent, threadId, requestId: sent } = this.draft;
    if (!sent) {
      const path = `documents?${query({ title: title.trim(), agent, threadId })}`;
      const other = (await this.api.json<Page<Stored>>("GET", path)).items.find(
        (each) => each.threadId === threadId,
      );
      this.clash = other && { kind: "same-title", other };
      if (other) return undefined;
      this.change({ requestId: newId("request") });
    }
    const { requestId } = this.draft;
    const made = await this.api.json<Stored>("POST", "documents", {
      ...this.body,
      agent,
      threadId,
      requestId,
    });
    // An earlier try may have made it, from what the draft held then.
    return sent ? this.overwrite({ id: made.id, updatedAt: made.createdAt }) : made;
  }

  private async overwrite({ id, updatedAt }: NonNullable<Draft["base"]>): Promise<Stored | undefined> {
    const path = documentPath(id);
    const saved = await this.api
      .json<Stored>("PATCH", path, { ...this.body, basedOn: updatedAt })
      .catch(ApiError.from);
    if (!(saved instanceof ApiError)) return saved;
    if (saved.code === "unknown_document") this.clash = { kind: "deleted" };
    else if (saved.code === "document_changed")
      this.clash = { kind: "changed", other: await this.api.json("GET", path) };
    else throw saved;
    return undefined;
  }

  override render() {
    const { title, content, agent, base, file } = this.draft;
    const field = (name: string, input: unknown) =>
      html`<label class="field"><span class="field-name">${name}</span>${input}</label>`;
    const typed = (name: "title" | "content") => (event: Event) =>
      this.change({ [name]: (event.target as HTMLInputElement).value });
    // A specialist has documents of its own.
    const names = this.agents.flatMap(({ name, capabilities }) => [
      name,
      ...(capabilities?.multiAgent?.subagents ?? []).map((each) => each.name),
    ]);
    const options = [...new Set(names)].map((name) => [name, readable(name)]);
    const reads = this.agents.some(({ documentReaders }) => documentReaders?.includes(agent));
    return html`<form class="card ask writing" @submit=${onSubmit(() => this.save())}>
      ${field("Title", html`<input class="input" name="title" dir="auto" required autocomplete="off" .value=${live(title)} @input=${typed("title")} />`)}
      ${
        base
          ? nothing
          : field(
              "Agent",
              choices("Agent", options, agent, (agent) => this.change({ agent })),
            )
      }
      ${reads ? nothing : notice("warning", `${readable(agent)} cannot read documents yet. Give it the tool search_documents.`)}
      ${
        file
          ? html`<p class="muted">The text is taken from ${file.name}.</p>`
          : field(
              "Text",
              html`<textarea class="input" name="content" dir="auto" required .value=${live(content)} @input=${typed("content")}></textarea>`,
            )
      }
      ${this.renderFailure()} ${this.clash ? this.renderClash(this.clash) : nothing}
      <div class="card-actions">
        <button type="button" class="button quiet" @click=${() => this.close()}>Discard</button>
        <button class="button primary" aria-disabled=${this.working}>${this.working ? icon("spinner") : nothing}Save</button>
      </div>
    </form>`;
  }

  private renderClash(clash: Clash) {
    const choice = (label: string, change: Partial<Draft>) =>
      html`<button type="button" class="button small" @click=${(click: MouseEvent) => click.detail > 1 || this.save(change)}>${label}</button>`;
    const asNew = (label: string) => choice(label, { base: undefined, requestId: newId("request") });
    const box = (title: unknown, body: unknown, ...buttons: unknown[]) =>
      html`<div class="effects warning clash" role="alert" tabindex="-1">
        <p class="effects-head">${icon("alert")}<span>${title}</span></p>${body}<div class="options">${buttons}</div></div>`;
    if (clash.kind === "deleted")
      return box(
        "Someone deleted this document while you were editing it.",
        nothing,
        asNew("Save it as a new document"),
      );
    const { id, title, content, updatedAt } = clash.other;
    const replace = (label: string) => choice(label, { base: { id, updatedAt } });
    if (clash.kind === "same-title")
      return box(
        html`This agent has a document with this title, saved ${ago(updatedAt)}.`,
        nothing,
        replace("Replace it"),
        asNew("Keep both"),
      );
    return box(
      html`Someone else saved this document ${ago(updatedAt)}. Yours is not saved yet.`,
      html`<div class="theirs" role="group" aria-label="Their version" tabindex="0"><strong dir="auto">${title}</strong><div class="text" dir="auto">${content}</div></div>`,
      replace("Replace theirs with mine"),
      asNew("Keep both"),
    );
  }
}
