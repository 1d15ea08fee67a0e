import { html, nothing, type PropertyValues } from "lit";
import { property, query, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { ChevronUp, Inbox } from "lucide";
import { keepSteady } from "../../cards/steady";
import { readable } from "../../text/visible";
import { iconButton } from "../../ui/controls";
import { drawIcon, icon } from "../../ui/icons";
import { composing, element } from "../../ui/part";
import { thisTab } from "../../ui/storage";
import { poll } from "../listing";
import { goTo, here, shiftTo } from "../place";
import { afterPause, choices, emptyState, View } from "../view";
import "./detail";
import type { ItemView } from "./detail";
import { type Item, underWay } from "./item";
import { type Filters, Queue } from "./queue";
import { row } from "./row";

const TABS = {
  mine: { label: "For me", none: "Nothing is waiting for you." },
  all: { label: "All open", none: "Nothing is waiting." },
  decided: { label: "Decided", none: "What you decide will be listed here." },
};

const KEYS = [
  ["J K", "next, previous"],
  ["Ctrl ↵", "approve"],
  ["D", "decline"],
  ["E", "edit"],
  ["/", "search"],
];

/** After an answer its outcome is looked up after each of these pauses, until it is known. */
const FOLLOW_UP_MS = [150, 300, 600, 1200];

/** Below this width the chosen item covers the list. The style sheet has the same figure. */
const NARROW = matchMedia("(max-width: 760px)");

/** The list of approvals and questions, beside the chosen one. Only the reader ever changes which one that is. */
@element("agui-inbox")
export class InboxView extends View {
  @property({ attribute: false }) chosen?: string;
  @property({ attribute: false }) changed!: () => void;
  @state() filters: Filters = { show: "mine", q: "", tool: "", agent: "" };
  @query("agui-inbox-item") private detail?: ItemView;
  @query(".rows") private rows!: HTMLElement;
  private readonly queue = new Queue(this);
  /** The row that was chosen last, to which a phone returns. */
  private last?: string;

  constructor() {
    super();
    poll(this, () => this.queue.refresh());
    keepSteady(this, () => [{ id: this.chosen ?? "none" }]);
    this.addEventListener("keydown", (event) => this.pressed(event));
  }

  private get memoryKey(): string {
    return `inbox-filters:${location.pathname}:${this.look.viewer?.id}`;
  }

  protected override willUpdate() {
    if (!this.hasUpdated) this.filters = thisTab.get(this.memoryKey) ?? this.filters;
    this.last = this.chosen ?? this.last;
  }

  protected override firstUpdated() {
    this.tabIndex = -1;
    this.focus();
  }

  protected override updated(changed: PropertyValues) {
    const { chosen, queue } = this;
    const first = queue.order?.[0];
    if (first && !NARROW.matches && here().view === "inbox" && !here().item)
      shiftTo({ view: "inbox", item: first });
    if (!changed.has("chosen")) return;
    const current = this.querySelector<HTMLElement>(".row[tabindex='0']");
    if (chosen) current?.scrollIntoView({ block: "nearest" });
    // What had the focus may have been replaced or covered.
    const covered =
      NARROW.matches && !!this.querySelector(chosen ? ".queue:focus-within" : ".chosen:focus-within");
    if (covered || document.activeElement === document.body)
      (NARROW.matches && chosen ? this : (current ?? this)).focus({ preventScroll: true });
  }

  private filter(change: Partial<Filters>): void {
    this.filters = { ...this.filters, ...change };
    thisTab.set(this.memoryKey, this.filters);
    this.rows.scrollTop = 0;
  }

  private readonly search = afterPause((q) => this.filter({ q }));

  /** Chooses the row that is `by` rows on. The address is read, since `chosen` follows it only a moment later. */
  private async move(by: number, focus = true): Promise<void> {
    const order = this.queue.order ?? [];
    const at = order.indexOf(here().item ?? this.last ?? "");
    const index = at < 0 ? 0 : Math.max(0, Math.min(order.length - 1, at + by));
    const item = order[index];
    if (!item) return;
    this.queue.extendTo(index);
    shiftTo({ view: "inbox", item });
    if (focus) await this.focusOn(`[data-id="${CSS.escape(item)}"]`);
  }

  private pressed(event: KeyboardEvent): void {
    const target = event.target as HTMLElement;
    const action =
      composing(event) || event.defaultPrevented || event.altKey ? undefined : this.actionFor(event, target);
    if (!action) return;
    event.preventDefault();
    action();
  }

  private actionFor(
    { key, ctrlKey, metaKey, repeat }: KeyboardEvent,
    target: HTMLElement,
  ): (() => unknown) | undefined {
    // The card of the item that is being left may still be on the page.
    const detail = here().item === this.detail?.item?.id ? this.detail : undefined;
    if (target.matches("[type=search]"))
      return key === "ArrowDown" || key === "Enter" ? () => this.move(-Infinity) : undefined;
    if (key === "Escape") return () => (NARROW.matches ? goTo({ view: "inbox" }) : this.move(0));
    if (target.matches("input:not([type=checkbox]), textarea, select")) return undefined;
    // Approving takes a chord, which no text that is typed in the wrong place contains.
    if (ctrlKey || metaKey) return key === "Enter" && !repeat ? () => detail?.press("approve") : undefined;
    const anywhere = {
      j: () => this.move(1),
      k: () => this.move(-1),
      d: () => detail?.press("decline"),
      e: () => detail?.press("edit"),
      "/": () => this.focusOn("[type=search]"),
    };
    const inList = {
      ArrowDown: anywhere.j,
      ArrowUp: anywhere.k,
      Home: () => this.move(-Infinity),
      ...(target.dataset.id === this.chosen && { Enter: () => detail?.focus() }),
    };
    const actions: Record<string, () => unknown> = { ...anywhere, ...(target.matches(".row") && inList) };
    return actions[key];
  }

  private readonly answered = async (item?: Item) => {
    const { queue } = this;
    if (item) queue.put(item);
    this.changed();
    for (const pause of FOLLOW_UP_MS) {
      await new Promise((resolve) => setTimeout(resolve, pause));
      await queue.load();
      const now = item && queue.get(item.id);
      if (!now || !underWay(now)) return;
    }
  };

  private scrolled(): void {
    const { scrollTop, clientHeight, scrollHeight } = this.rows;
    if (scrollTop + 2 * clientHeight >= scrollHeight) this.queue.extendTo(this.queue.reach);
  }

  override render() {
    const { chosen, queue, api, look } = this;
    const item = chosen ? queue.get(chosen) : undefined;
    return html`<div class="inbox ${chosen ? "reading" : ""}">
      <section class="queue" aria-label="Requests">${this.renderFilters()} ${this.renderRows()} ${this.renderFoot()}</section>
      <section class="chosen" aria-label="Chosen request">
        ${this.renderBar()}
        ${
          item === undefined
            ? nothing
            : keyed(
                chosen,
                html`<agui-inbox-item .api=${api} .look=${look} .item=${item} .answered=${this.answered}></agui-inbox-item>`,
              )
        }
      </section>
      <div class="toast">${this.renderFailure(queue.error)}</div>
    </div>`;
  }

  private renderFilters() {
    const { filters, queue } = this;
    const tab = ([show, { label }]: [string, { label: string }]) =>
      html`<button aria-pressed=${filters.show === show} @click=${() => this.filter({ show: show as Filters["show"] })}>${label}</button>`;
    const picker = (name: "tool" | "agent") => {
      const names = [...new Set([...queue.names[name], filters[name]])].filter(Boolean).sort();
      const options = [["", `Any ${name}`], ...names.map((each) => [each, readable(each)])];
      return choices(readable(name), options, filters[name], (value) => this.filter({ [name]: value }));
    };
    return html`<div class="queue-head"><h2>Inbox</h2><div class="tabs" role="group" aria-label="Show">${Object.entries(TABS).map(tab)}</div></div>
      <div class="queue-filters">
        <label class="search">${icon("search")}<input type="search" aria-label="Search the inbox" placeholder="Search" maxlength="200"
          value=${guard([], () => filters.q)} @input=${this.search} /></label>
        ${picker("tool")} ${picker("agent")}
      </div>`;
  }

  private renderRows() {
    const { queue, chosen, look, filters } = this;
    const drawn = queue.order?.slice(0, queue.reach) ?? [];
    const stop = this.last && drawn.includes(this.last) ? this.last : drawn[0];
    const minute = Math.floor(Date.now() / 60_000);
    const none = filters.q || filters.tool || filters.agent ? "Nothing matches." : TABS[filters.show].none;
    return html`<div class="rows" @scroll=${this.scrolled}>
      ${queue.order?.length === 0 ? emptyState(drawIcon(Inbox), none) : nothing}
      <ul>${repeat(
        drawn,
        (id) => id,
        (id) =>
          guard(
            [queue.get(id), id === chosen, id === stop, minute],
            () => html`<li>${row(id, queue.get(id), id === chosen, id === stop, look)}</li>`,
          ),
      )}</ul>
    </div>`;
  }

  private renderFoot() {
    const { outline, untidy } = this.queue;
    const decided = this.filters.show === "decided";
    const count =
      outline &&
      `${outline.ids.length.toLocaleString("en")}${outline.more ? "+" : ""} ${decided ? "decided" : "waiting"}`;
    const label = untidy.fresh
      ? `Show ${untidy.fresh} new`
      : untidy.settled && `Clear ${untidy.settled} settled`;
    const tidy = () => {
      this.queue.tidy();
      this.focus();
    };
    return html`<div class="queue-foot"><span class="muted footnote">${count}</span>
      ${outline && label ? html`<button class="button quiet small" @click=${tidy}>${label}</button>` : nothing}</div>`;
  }

  private renderBar() {
    const order = this.queue.order ?? [];
    const at = order.indexOf(this.chosen ?? "");
    if (!this.chosen) return nothing;
    return html`<div class="chosen-bar">
      <button class="button quiet small back" @click=${() => goTo({ view: "inbox" })}>${icon("chevronLeft")}Back to the list</button>
      <p class="keys muted">${KEYS.map(([keys = "", does]) => html`<span>${keys.split(" ").map((key) => html`<kbd>${key}</kbd>`)} ${does}</span>`)}</p>
      <span class="muted footnote">${at < 0 ? "" : `${at + 1} of ${order.length.toLocaleString("en")}`}</span>
      ${iconButton(ChevronUp, "Previous request", () => this.move(-1, false), at <= 0)}
      ${iconButton("chevronDown", "Next request", () => this.move(1, false), at === order.length - 1)}
    </div>`;
  }
}
