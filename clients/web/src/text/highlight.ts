import type { RootContent } from "hast";
import { html, nothing } from "lit";
import { until } from "lit/directives/until.js";
import { HOME } from "../transport/home";

type Colours = typeof import("../highlight");

/** Longer code stays plain, because a streaming block is coloured anew in each frame. */
const MAX_CHARACTERS = 12_000;

let loading: Promise<Colours | undefined> | undefined;
let loaded: Colours | undefined;

/** The code is plain until the highlighter has come, and stays so if it cannot be fetched. */
export function highlighted(code: string, language: string): unknown {
  if (!language || code.length > MAX_CHARACTERS) return code;
  const coloured = () =>
    loaded?.lowlight.registered(language)
      ? loaded.lowlight.highlight(language, code).children.map(draw)
      : code;
  if (loaded) return coloured();
  loading ??= import(`${HOME}assets/highlight.js`).catch(() => undefined);
  const later = loading.then((colours) => {
    loaded = colours;
    return coloured();
  });
  return until(later, code);
}

function draw(node: RootContent): unknown {
  if (node.type === "text") return node.value;
  if (node.type !== "element") return nothing;
  const [kind] = node.properties.className as string[];
  return html`<span class=${kind ?? ""}>${node.children.map(draw)}</span>`;
}
