import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { ChartGantt } from "lucide";
import { visible } from "../../text/visible";
import { drawIcon } from "../../ui/icons";
import { element } from "../../ui/part";
import { Listing, poll } from "../listing";
import { linkTo } from "../place";
import { ago, emptyState, heading, View } from "../view";
import type { InspectedThread } from "./shapes";
import { lasting, lengthOf, outcomePill } from "./wording";

/** The way into the inspector: each thread's last run. */
@element("agui-latest-runs")
export class LatestRuns extends View {
  private readonly list = new Listing<InspectedThread>(this, () => "threads?limit=50");

  constructor() {
    super();
    poll(this, () => this.querySelector(".latest:hover") || this.list.refresh());
  }

  override render() {
    const threads = this.list.items?.filter(({ lastRun }) => lastRun);
    return html`<div class="view">
      ${heading("Runs", "Each thread’s last run. Open one to see its model calls, tools and waits.")}
      ${this.renderFailure(this.list.error)}
      ${threads?.length === 0 ? emptyState(drawIcon(ChartGantt), "No run yet. Send a message in the chat, and it appears here.") : nothing}
      ${
        threads?.length
          ? html`<div class="card latest">${repeat(
              threads,
              ({ id }) => id,
              (thread) => this.renderThread(thread),
            )}</div>`
          : nothing
      }
      ${this.list.renderMore()}
    </div>`;
  }

  private renderThread({ id, title, agent, owner, lastRun: run }: InspectedThread) {
    const { look } = this;
    if (!run) return nothing;
    const about = run.error?.message ?? (owner === look.viewer?.id ? agent : `${agent}, for ${owner}`);
    return html`<a href=${linkTo({ view: "runs", thread: id })}>
      <span><span dir="auto">${title || look.strings.untitled}</span><span class="muted footnote">${visible(about, look)}</span></span>
      ${outcomePill(run)}
      <span class="muted footnote"><span>${ago(run.createdAt)}</span><span>${lasting(lengthOf(run))}</span></span>
    </a>`;
  }
}
