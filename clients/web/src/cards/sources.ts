import { html, nothing } from "lit";
import { linkable, visible } from "../text/visible";
import { isObject } from "../transport/json";
import type { Look } from "../ui/part";

/** The sources that a model cites for an answer. Each link shows its host, since a title can claim anything. */
export function sources(citations: unknown, look: Look) {
  const items = (Array.isArray(citations) ? citations : []).filter(isObject).map(({ url, title }) => {
    const name = typeof title === "string" && title.trim();
    const link = linkable(url);
    if (!link?.protocol.startsWith("http")) return html`<li>${visible(name || String(url), look)}</li>`;
    return html`<li>
      <a href=${link.href} title=${link.href} target="_blank" rel="noopener noreferrer" dir="auto">${visible(name || link.href, look)}</a>
      ${name ? html`<span class="muted">${link.host}</span>` : nothing}
    </li>`;
  });
  if (!items.length) return nothing;
  return html`<div class="sources" part="sources">
    <div class="eyebrow" aria-hidden="true">${look.strings.sources}</div>
    <ol aria-label=${look.strings.sources}>${items}</ol>
  </div>`;
}
