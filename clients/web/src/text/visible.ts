import { html } from "lit";
import type { Look } from "../ui/part";
import { fill } from "../ui/strings";

/** Controls, direction marks, and anything else that draws nothing or passes for a plain space. */
const UNSEEN = /((?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** The same, or the code that the server has written in its place. */
const MARKED = new RegExp(`(${UNSEEN.source.slice(1, -1)}|⟨U\\+[0-9A-F]{4,6}⟩)`, "u");

const FOLD_LINES = 12;
const FOLD_CHARACTERS = 1400;

export const hasUnseen = (text: string) => UNSEEN.test(text);

const codeOf = (character: string) =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** Text in which nothing can hide or reorder what is around it. */
export function visible(text: string, { strings }: Look) {
  return text
    .split(MARKED)
    .map((piece, index) =>
      index % 2
        ? html`<span class="unseen" title=${strings.invisible}>${piece.startsWith("⟨") ? piece.slice(1, -1) : codeOf(piece)}</span>`
        : piece,
    );
}

/** Long text as its beginning, with a control that says how much there is and shows the rest. */
export function folded(
  text: string,
  look: Look,
  draw = (part: string): unknown => visible(part, look),
  room = 1,
) {
  const [maxLines, maxCharacters] = [FOLD_LINES * room, FOLD_CHARACTERS * room];
  const lines = text.split("\n");
  const head = lines.slice(0, maxLines).join("\n");
  const byLines = head.length <= maxCharacters;
  if (byLines && lines.length <= maxLines + 2 && text.length <= maxCharacters) return draw(text);
  const label = byLines
    ? fill(look.strings.moreLines, { count: lines.length })
    : fill(look.strings.moreCharacters, { count: text.length });
  const start = byLines ? head : head.slice(0, maxCharacters).replace(/\p{Cs}$/u, "");
  return html`<div class="fold"><div class="fold-start">${draw(start)}</div><details><summary>${label}</summary>${draw(text)}</details></div>`;
}

/** `send_payment` as "Send payment". Any other shape is left alone, so that no two names look the same. */
export function readable(name: string): string {
  if (!/^[a-z][a-z0-9]*(_[a-z0-9]+)*$/.test(name)) return name;
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** The address if it is safe to link to. Relative ones are not: they would lead into the host's own site. */
export function linkable(address: unknown): URL | undefined {
  if (typeof address !== "string" || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  return ["https:", "http:", "mailto:", "tel:"].includes(url.protocol) ? url : undefined;
}
