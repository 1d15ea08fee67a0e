import { html, nothing, type PropertyValues } from "lit";
import { state } from "lit/decorators.js";
import { ChartColumn } from "lucide";
import { visible } from "../text/visible";
import { ApiError, type Page } from "../transport/api";
import { notice } from "../ui/controls";
import { drawIcon } from "../ui/icons";
import { element } from "../ui/part";
import { costOf, count, dollars } from "./figures";
import { choices, emptyState, heading, View } from "./view";

type Grouping = "day" | "user" | "agent" | "tenant";

interface Figures extends Partial<Record<Grouping, string>> {
  staff?: boolean;
  runs: number;
  inputTokens: number;
  outputTokens: number;
  cost?: number;
  unpricedCalls?: number;
}

type Usage = Page<Figures> & { total: Figures };

const DAY_MS = 86_400_000;
const PERIODS = [7, 30, 90].map((days) => [String(days), `Last ${days} days`]);
const GROUPINGS = { user: "User", agent: "Agent", day: "Day", tenant: "Tenant" };
/** Of users, agents and tenants, only this many of the dearest are listed. */
const LISTED = 100;

const tokens = (figures: Figures) => figures.inputTokens + figures.outputTokens;
const dayName = (day: string) =>
  new Date(day).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

@element("agui-usage")
export class UsageView extends View {
  @state() private period = 30;
  @state() private by: Grouping = "user";
  @state() private shown?: { by: Grouping; days: string[]; daily: Usage; grouped: Usage };
  private loads = 0;

  protected override willUpdate(changed: PropertyValues) {
    if (["api", "period", "by"].some((name) => changed.has(name))) void this.load();
  }

  private async load(): Promise<void> {
    const { by, period } = this;
    const load = ++this.loads;
    const days = Array.from({ length: period }, (_, at) =>
      new Date(Date.now() - (period - 1 - at) * DAY_MS).toISOString().slice(0, 10),
    );
    const ask = (by: Grouping) =>
      this.api.json<Usage>("GET", `usage?by=${by}&since=${days[0]}&limit=${LISTED}`);
    const found = await Promise.all([ask("day"), ask(by)]).catch(ApiError.from);
    if (load !== this.loads) return;
    if (found instanceof ApiError) [this.failure, this.shown] = [found, undefined];
    else [this.failure, this.shown] = [undefined, { by, days, daily: found[0], grouped: found[1] }];
  }

  override render() {
    const { shown, look } = this;
    const whose = look.viewer?.operator ? "all runs" : "your runs";
    const period = choices("Period", PERIODS, String(this.period), (days) => {
      this.period = Number(days);
    });
    return html`<div class="view usage">
      ${heading("Usage", `What ${whose} have cost, in US dollars. Days are in UTC.`, period)}
      ${this.renderFailure()}
      ${shown?.daily.items.length === 0 ? emptyState(drawIcon(ChartColumn), "No run has ended in this period.") : nothing}
      ${shown?.daily.items.length ? [this.renderTotal(shown.daily.total), this.renderChart(shown.days, shown.daily)] : nothing}
      ${shown && (shown.daily.items.length || look.viewer?.staff) ? this.renderTable(shown.by, shown.grouped) : nothing}
    </div>`;
  }

  private renderTotal(total: Figures) {
    const { unpricedCalls: missing } = total;
    const figures = [
      ["Cost", costOf(total)],
      ["Runs", count(total.runs)],
      ["Input tokens", count(total.inputTokens)],
      ["Output tokens", count(total.outputTokens)],
    ];
    const calls = missing === 1 ? "1 model call is" : `${count(missing ?? 0)} model calls are`;
    const why =
      "Either the model has no known price (set its input_price and output_price), or its answer was cut off.";
    return html`<dl class="figures">${figures.map(([name, value]) => html`<div class="card"><dt class="eyebrow">${name}</dt><dd>${value}</dd></div>`)}</dl>
      ${missing ? notice("info", `${calls} missing from the cost. ${why}`) : nothing}`;
  }

  /** Where nothing had a price, it charts tokens. */
  private renderChart(days: string[], { items, total }: Usage) {
    const priced = Boolean(total.cost);
    const size = (figures?: Figures) => (figures ? (priced ? (figures.cost ?? 0) : tokens(figures)) : 0);
    const highest = Math.max(...items.map(size)) || 1;
    const scale = priced ? dollars : (value: number) => count(Math.round(value));
    const title = priced ? "Cost by day" : "Tokens by day";
    const byDay = new Map(items.map((item) => [item.day, item]));
    const column = (day: string) => {
      const figures = byDay.get(day);
      const value = priced && figures ? costOf(figures) : scale(size(figures));
      // Set as a property, because the page's content security policy refuses a style attribute.
      const height = `height: ${(100 * size(figures)) / highest}%`;
      return html`<div title="${dayName(day)}: ${value}">${size(figures) ? html`<div .style=${height}></div>` : nothing}</div>`;
    };
    const ticks = [0, days.length >> 1, days.length - 1].map((at) => dayName(days[at] ?? ""));
    return html`<section class="card chart">
      <h3>${title}</h3>
      <div class="plot" role="img" aria-label="${title}. The highest is ${scale(highest)}. Group the table by day for each figure.">
        <div class="scale eyebrow">${[highest, highest / 2, 0].map((value) => html`<span>${scale(value)}</span>`)}</div>
        <div class="columns">${days.map(column)}</div>
        <div class="ticks eyebrow">${ticks.map((tick) => html`<span>${tick}</span>`)}</div>
      </div>
    </section>`;
  }

  private renderTable(by: Grouping, { items, nextCursor }: Usage) {
    const { look } = this;
    const offered = Object.entries(GROUPINGS)
      .filter(([key]) => key !== "tenant" || look.viewer?.staff)
      .map(([key, name]) => [key, `By ${name.toLowerCase()}`]);
    const choose = (key: string) => {
      this.by = key as Grouping;
    };
    const row = (item: Figures) => {
      const key = item[by] || "Default tenant";
      return html`<tr>
        <th scope="row">${by === "day" ? dayName(key) : visible(key, look)}${item.staff ? html` <span class="muted">(platform staff)</span>` : nothing}</th>
        <td>${costOf(item)}</td>${[item.runs, item.inputTokens, item.outputTokens].map((value) => html`<td>${count(value)}</td>`)}
      </tr>`;
    };
    const names = [GROUPINGS[by], "Cost", "Runs", "Input tokens", "Output tokens"];
    return html`<div class="grouping">${choices("Group", offered, this.by, choose)}</div>
      <div class="card ledger" tabindex="0" role="region" aria-label="Usage by ${by}"><table>
        <thead><tr>${names.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
        <tbody>${(by === "day" ? [...items].reverse() : items).map(row)}</tbody>
      </table></div>
      ${nextCursor ? html`<p class="muted footnote">These are the ${LISTED} that cost most.</p>` : nothing}`;
  }
}
