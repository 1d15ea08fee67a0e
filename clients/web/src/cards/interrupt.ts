import type { Interrupt } from "@ag-ui/core";
import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Api } from "../transport/api";
import type { Look } from "../ui/part";
import "./approval";
import type { Respond } from "./interrupt-card";
import "./paused";
import "./question";

export const isApproval = (interrupt: Interrupt) => interrupt.reason === "tool_call";

/** The card that answers an interrupt. Keyed, so that nothing typed for one is ever sent for another. */
export function interruptCard(interrupt: Interrupt, respond: Respond, api: Api, look: Look, whyNot?: string) {
  const paused = interrupt.metadata?.kind === "paused";
  return keyed(
    interrupt.id,
    paused
      ? html`<agui-paused .look=${look} .interrupt=${interrupt} .respond=${respond}></agui-paused>`
      : isApproval(interrupt)
        ? html`<agui-approval .look=${look} .api=${api} .interrupt=${interrupt} .respond=${respond} .whyNot=${whyNot}></agui-approval>`
        : html`<agui-question .look=${look} .interrupt=${interrupt} .respond=${respond} .whyNot=${whyNot}></agui-question>`,
  );
}
