import type { UserMessage } from "@ag-ui/core";
import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { fileList } from "../files/chip";
import type { Outgoing } from "../thread/outbox";
import type { Session } from "../thread/session";
import { type Content, filesOf, textOf } from "../thread/types";
import { needsNoWords } from "../transport/api";
import { iconButton } from "../ui/controls";
import { element, type Look, onEscape, onSubmit, Part, submitOnEnter } from "../ui/part";
import { describe } from "../ui/strings";

function bubble(content: Content, { api }: Session, look: Look) {
  const { strings } = look;
  const text = textOf(content);
  return html`<span class="unseen-label">${strings.you}</span>
    ${fileList(content, api, look)}
    ${text ? html`<div class="bubble text" part="user-message" dir="auto">${text}</div>` : nothing}`;
}

/** A message that the feed has not shown yet. */
export function outgoingMessage({ request, error, accepted }: Outgoing, session: Session, look: Look) {
  const { strings } = look;
  let note: unknown =
    accepted && session.thread.running ? html`<span class="muted late">${strings.queued}</span>` : nothing;
  if (error) {
    const resend = async () =>
      (!request.replaces || (await session.mayLeave(request.replaces))) && session.resend(request);
    note = html`<span class="unsent" role="alert">${strings.notSent} ${needsNoWords(error, look.reachable) ? nothing : describe(error, strings)}</span>
      <button class="button quiet small" @click=${() => session.discard(request)}>${strings.discard}</button>
      <button class="button small" @click=${resend}>${strings.retry}</button>`;
  }
  if (!request.messageId && !error) return nothing;
  return html`<div class="user">${bubble(request.content, session, look)}<div class="actions shown">${note}</div></div>`;
}

@element("agui-user-message")
export class UserMessageView extends Part {
  @property({ attribute: false }) message!: UserMessage;
  @property({ attribute: false }) session!: Session;
  @property({ attribute: false }) switcher: unknown = nothing;
  @property({ attribute: false }) fixed = false;
  @state() private draft?: string;

  protected override willUpdate(changed: PropertyValues) {
    if (changed.has("message") && changed.get("message")?.id !== this.message.id) this.draft = undefined;
  }

  private edit(draft: string | undefined) {
    this.draft = draft;
    void this.focusOn(draft === undefined ? ".actions > button" : "textarea");
  }

  private async submit() {
    const { message, session, draft } = this;
    if (!draft?.trim()) return;
    if (draft.trim() === textOf(message.content)) {
      if ((await session.regenerate(message)) && this.draft === draft) this.edit(undefined);
      return;
    }
    // The editor stays open during a warning, so backing out loses nothing and the text may still change.
    const text = (await session.mayLeave(message.id)) && this.draft?.trim();
    if (!text) return;
    const files = filesOf(message.content);
    void session.send(files.length ? [{ type: "text", text }, ...files] : text, message.id);
    this.edit(undefined);
  }

  override render() {
    const { look, message, draft } = this;
    const { strings } = look;
    const text = textOf(message.content);
    if (draft === undefined) {
      return html`<div class="user">${bubble(message.content, this.session, look)}
        <div class="actions">
          <agui-copy .look=${look} .text=${text}></agui-copy>
          ${this.fixed ? nothing : iconButton("pencil", strings.editMessage, () => this.edit(text))} ${this.switcher}
        </div>
      </div>`;
    }
    const typed = (event: Event) => {
      this.draft = (event.target as HTMLTextAreaElement).value;
    };
    return html`<form class="editor" @submit=${onSubmit(() => this.submit())} @keydown=${onEscape(() => this.edit(undefined))}>
      <div class="growing" data-text=${draft}>
        <textarea rows="1" dir="auto" aria-label=${strings.editMessage} .value=${text} @input=${typed}
          @keydown=${submitOnEnter}></textarea>
      </div>
      <div class="card-actions">
        <button type="button" class="button quiet" @click=${() => this.edit(undefined)}>${strings.cancel}</button>
        <button class="button primary">${strings.send}</button>
      </div>
    </form>`;
  }
}
