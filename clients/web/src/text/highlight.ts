import type { RootContent } from "hast";
import bash from "highlight.js/lib/languages/bash";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { html, nothing } from "lit";
import { createLowlight } from "lowlight";

const lowlight = createLowlight({ bash, json, python, sql, typescript, xml, yaml });
lowlight.registerAlias({ typescript: ["javascript", "js", "jsx"], bash: ["shell", "console"] });

/** Longer code stays plain, because a streaming block is coloured anew in each frame. */
const MAX_CHARACTERS = 12_000;

export function highlighted(code: string, language: string): unknown {
  if (code.length > MAX_CHARACTERS || !lowlight.registered(language)) return code;
  return lowlight.highlight(language, code).children.map(draw);
}

function draw(node: RootContent): unknown {
  if (node.type === "text") return node.value;
  if (node.type !== "element") return nothing;
  const [kind] = node.properties.className as string[];
  return html`<span class=${kind ?? ""}>${node.children.map(draw)}</span>`;
}
