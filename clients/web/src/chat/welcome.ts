import { html, nothing } from "lit";
import type { AgentInfo } from "../thread/types";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";

export function welcome(agent: Partial<AgentInfo>, send: (text: string) => void, { strings }: Look) {
  const suggestion = (text: string) =>
    html`<button class="suggestion" part="suggestion" @click=${() => send(text)}><span dir="auto">${text}</span>${icon("external")}</button>`;
  return html`<div class="welcome" part="welcome">
    <slot name="welcome">
      <span class="mark">${icon("sparkles")}</span>
      <h2>${strings.greeting}</h2>
      ${agent.description ? html`<p class="muted" dir="auto">${agent.description}</p>` : nothing}
    </slot>
    ${
      agent.suggestions?.length
        ? html`<div class="suggestions" role="group" aria-label=${strings.suggestions}>${agent.suggestions.map(suggestion)}</div>`
        : nothing
    }
  </div>`;
}
