import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { fields } from "../../cards/values";
import { folded, visible } from "../../text/visible";
import { ApiError, threadPath } from "../../transport/api";
import { asText, type JsonObject, parseExact } from "../../transport/json";
import { element } from "../../ui/part";
import { View } from "../view";
import { type Piece, partsOf, type RequestParts, type Said } from "./request-parts";

/** What the server writes in place of a private result or a file's bytes. */
const MARKER = /(\[not recorded: [^\]]*\])/;
/** Of a long conversation, only the instructions and this many of the last messages are drawn at first. */
const RECENT = 8;

/** One recorded request: by role, or as JSON. Give each request an element of its own. */
@element("agui-request")
export class RequestView extends View {
  @property({ attribute: false }) threadId = "";
  @property({ attribute: false }) promptId = "";
  @state() private shown?: RequestParts & { body: string; pretty: string };
  @state() private tab = "Messages";
  @state() private whole = false;

  protected override willUpdate(changed: PropertyValues) {
    if (changed.has("api")) void this.load();
  }

  private async load(): Promise<void> {
    const path = `${threadPath(this.threadId)}/prompts/${encodeURIComponent(this.promptId)}`;
    const found = await this.api.json<{ body: string }>("GET", path).catch(ApiError.from);
    this.failure = found instanceof ApiError ? found : undefined;
    if (found instanceof ApiError) return;
    const data = parseExact(found.body) as JsonObject;
    this.shown = { ...partsOf(data), body: found.body, pretty: JSON.stringify(data, null, 2) };
  }

  override render() {
    const { shown, look } = this;
    if (!shown) return this.failure ? this.renderFailure() : html`<p class="muted">Loading the request…</p>`;
    const views: [string, unknown, () => unknown][] = [
      ["Messages", shown.messages.length, () => this.renderMessages(shown.messages)],
      ["Tools", shown.tools.length, () => shown.tools.map((tool) => this.renderTool(tool))],
      [
        "Settings",
        Object.keys(shown.settings).length,
        () => html`<div class="sheet">${fields(shown.settings, look)}</div>`,
      ],
      [
        "JSON",
        "",
        () =>
          html`<pre class="raw" tabindex="0" role="group" aria-label="The request's JSON">${this.marked(shown.pretty)}</pre>`,
      ],
    ];
    const tab = ([name, count]: (typeof views)[0]) =>
      html`<button aria-pressed=${this.tab === name} @click=${() => Object.assign(this, { tab: name })}>${name} <span class="muted">${count}</span></button>`;
    return html`<div class="tabs" role="group" aria-label="Show the request's">
        ${views.filter(([, count]) => count !== 0).map(tab)}
        <agui-copy .look=${look} .text=${shown.body} .label=${"Copy the request"}></agui-copy>
      </div>
      <div class="request-body">${views.find(([name]) => name === this.tab)?.[2]()}</div>`;
  }

  private readonly marked = (text: string) =>
    text
      .split(MARKER)
      .map((piece, at) =>
        at % 2 ? html`<mark>${visible(piece, this.look)}</mark>` : visible(piece, this.look),
      );

  private renderMessages(messages: Said[]) {
    const earlier = this.whole ? 0 : messages.length - 1 - RECENT;
    const draw = ({ role, pieces }: Said) =>
      html`<div class="said"><div class="said-role eyebrow">${role}</div><div>${pieces.map((piece) => this.renderPiece(piece))}</div></div>`;
    if (earlier < 2) return messages.map(draw);
    const showAll = () => {
      this.whole = true;
      void this.focusOn(".tabs button");
    };
    return html`${messages.slice(0, 1).map(draw)}
      <button class="button small" @click=${showAll}>Show ${earlier} earlier messages</button>
      ${messages.slice(-RECENT).map(draw)}`;
  }

  private renderPiece({ label, text, code }: Piece) {
    return html`${label ? html`<div class="eyebrow">${visible(label, this.look)}</div>` : nothing}
      <div class="text ${code ? "literal" : ""}">${folded(text, this.look, this.marked)}</div>`;
  }

  private renderTool({ name, description, ...rest }: JsonObject) {
    const { look } = this;
    return html`<details class="offered">
      <summary><span class="literal">${visible(asText(name ?? ""), look)}</span> <span class="muted">${visible(asText(description ?? ""), look)}</span></summary>
      <div class="text literal">${visible(JSON.stringify(rest, null, 2), look)}</div>
    </details>`;
  }
}
