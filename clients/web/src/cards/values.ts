import { html, nothing } from "lit";
import { folded, readable, visible } from "../text/visible";
import type { ShownField } from "../thread/types";
import { asText, isObject, type JsonObject } from "../transport/json";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";

/** Larger or deeper values read better, and cost less, as JSON. */
const MAX_ENTRIES = 40;
const MAX_DEPTH = 3;
/** A diff is the very thing to approve, so more of it shows before it folds. */
const DIFF_ROOM = 4;

/** Any JSON value, whole, laid out for reading. */
export function value(data: unknown, look: Look, depth = 0): unknown {
  if (typeof data === "string") {
    if (!data) return html`<span class="absent">${look.strings.empty}</span>`;
    // Quotes show space at either end.
    return html`<div class="text ${data.trim() === data || data.includes("\n") ? "" : "quoted"}">${folded(data, look)}</div>`;
  }
  const size = Array.isArray(data) || isObject(data) ? Object.keys(data).length : 0;
  if (size && size <= MAX_ENTRIES && depth < MAX_DEPTH) {
    if (isObject(data)) return fields(data, look, depth);
    return html`<ol class="items">${(data as unknown[]).map((item) => html`<li>${value(item, look, depth + 1)}</li>`)}</ol>`;
  }
  return html`<div class="text literal">${folded(JSON.stringify(data, null, 2) ?? "", look)}</div>`;
}

export function fields(data: JsonObject, look: Look, depth = 0) {
  return html`<dl class="fields">${Object.entries(data).map(
    ([name, item]) =>
      html`<div><dt>${visible(readable(name), look)}</dt><dd>${value(item, look, depth + 1)}</dd></div>`,
  )}</dl>`;
}

/** Arguments as the server has written them. */
export function fieldList(shown: readonly ShownField[], look: Look) {
  const styles: Partial<Record<ShownField["kind"], string>> = {
    empty: "absent",
    json: "literal",
    number: "figure",
  };
  return html`<dl class="fields">${shown.map(
    ({ label, text, kind }) => html`<div><dt>${visible(label, look)}</dt>
      <dd><div class="text ${styles[kind] ?? ""}">${kind === "file" ? icon("file") : nothing}${folded(text, look)}</div></dd></div>`,
  )}</dl>`;
}

/** An argument list as a shell would need it written, so that each argument's bounds are plain. */
export function command(argv: unknown[], look: Look) {
  const quote = (word: string) =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  return html`<div class="command text" role="group" aria-label=${look.strings.command}>${folded(
    argv.map((word) => quote(asText(word))).join(" "),
    look,
  )}</div>`;
}

export function diff(text: string, look: Look) {
  const draw = (part: string) => {
    let inHunk = false;
    return part.split("\n").map((line) => {
      inHunk ||= line.startsWith("@@");
      const kind = !inHunk ? "preamble" : { "+": "added", "-": "removed", "@": "hunk" }[line.charAt(0)];
      return html`<div class="line ${kind ?? ""}">${visible(line, look)}</div>`;
    });
  };
  return html`<div class="diff" role="group" aria-label=${look.strings.changes}>${folded(text.replace(/\n$/, ""), look, draw, DIFF_ROOM)}</div>`;
}
