import type { ContentPart } from "@ag-ui/core";
import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { Wrench } from "lucide";
import { fileList } from "../../files/chip";
import { markdown } from "../../text/markdown";
import { folded, readable, visible } from "../../text/visible";
import { Api, ApiError } from "../../transport/api";
import { drawIcon, icon } from "../../ui/icons";
import { element } from "../../ui/part";
import { poll } from "../listing";
import { ago, View } from "../view";
import { type Item, itemPath } from "./item";

interface Line {
  speaker: "user" | "agent" | "external" | "tool";
  text: string;
  at: string;
  files?: ContentPart[];
  held?: boolean;
}

/** Lines before the last few are folded, so that the request is near its card. A file is never folded away. */
const UNFOLDED = 6;

const SPEAKERS = { user: "User", agent: "Agent", external: "Message from outside" };

/** What led to an item: its caller's reason, or the end of its conversation with the files that were sent. */
@element("agui-exchange")
export class Exchange extends View {
  @property({ attribute: false }) item!: Item;
  @state() private exchange?: { items: Line[]; partial: boolean };
  /** Fetches files through the item, since an approver may not be allowed to open them by themselves. */
  private files!: Api;

  constructor() {
    super();
    // The user may write more while the item is open.
    poll(this, () => (this.item.status === "open" || this.failure) && this.load());
  }

  protected override willUpdate(changed: PropertyValues) {
    if (!changed.has("api")) return;
    const { api, item } = this;
    const access = () => ({ ...api.access(), server: `${api.access().server}${itemPath(item.id)}` });
    this.files = new Api(access, ({ status }) => api.refusal(status));
    void this.load();
  }

  private async load(): Promise<void> {
    const path = `${itemPath(this.item.id)}/exchange`;
    const outcome = await this.api.json<typeof this.exchange>("GET", path).catch(ApiError.from);
    if (outcome instanceof ApiError) this.failure = outcome;
    else [this.exchange, this.failure] = [outcome, undefined];
  }

  override render() {
    const { exchange, look } = this;
    const { reason, goal } = this.item.context;
    const section = (title: string, text?: string) =>
      text ? html`<h3>${title}</h3><div class="text" dir="auto">${folded(text, look)}</div>` : nothing;
    return html`${section("Why", reason)} ${section("The specialist’s task", goal)}
      ${exchange ? nothing : this.renderFailure()}
      ${exchange?.items.length ? this.renderLines(exchange.items, exchange.partial) : nothing}`;
  }

  private renderLines(lines: Line[], partial: boolean) {
    const withFile = lines.findIndex(({ files }) => files);
    const recent = lines.filter(({ held }) => !held).length - UNFOLDED;
    const start = Math.max(0, withFile < 0 ? recent : Math.min(withFile, recent));
    const list = (label: string, some: Line[]) =>
      html`<ol class="exchange" aria-label=${label}>${some.map((line) => this.renderLine(line))}</ol>`;
    return html`<h3>What led to it</h3>
      ${partial ? html`<p class="muted footnote">This is only the end of the conversation.</p>` : nothing}
      ${start ? html`<details class="aside"><summary>Earlier messages${icon("chevronRight")}</summary>${list("Earlier messages", lines.slice(0, start))}</details>` : nothing}
      ${list("What led to it", lines.slice(start))}`;
  }

  private renderLine({ speaker, text, at, files, held }: Line) {
    const { look } = this;
    if (speaker === "tool")
      return html`<li class="used muted footnote">${drawIcon(Wrench)}${visible(readable(text), look)}</li>`;
    const words =
      speaker === "agent"
        ? html`<div class="prose">${markdown(text, look)}</div>`
        : html`<div class="text" dir="auto">${folded(text, look)}</div>`;
    return html`<li class="from-${speaker}">
      <div class="eyebrow">${SPEAKERS[speaker]} · ${ago(at)} ${held ? html`<span class="pill warning">Written since, and not yet read by the agent</span>` : nothing}</div>
      ${text ? words : nothing} ${fileList(files, this.files, look)}
    </li>`;
  }
}
