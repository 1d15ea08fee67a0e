import type { Interrupt } from "@ag-ui/core";
import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Look } from "../ui/part";
import "./approval";
import type { Respond } from "./interrupt-card";
import "./question";

export const isApproval = (interrupt: Interrupt) => interrupt.reason === "tool_call";

/** The card that answers an interrupt. Keyed, so that nothing typed for one is ever sent for another. */
export function interruptCard(interrupt: Interrupt, respond: Respond, look: Look) {
  return keyed(
    interrupt.id,
    isApproval(interrupt)
      ? html`<agui-approval .look=${look} .interrupt=${interrupt} .respond=${respond}></agui-approval>`
      : html`<agui-question .look=${look} .interrupt=${interrupt} .respond=${respond}></agui-question>`,
  );
}
