/** Markdown becomes templates straight from its tokens. No text is ever parsed as HTML, so none needs cleaning. */
import { html, nothing } from "lit";
import { Directive, directive } from "lit/directive.js";
import { guard } from "lit/directives/guard.js";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import "../ui/controls";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";
import { highlighted } from "./highlight";
import { linkable } from "./visible";

const ENTITY = /(&(?:[a-zA-Z][a-zA-Z0-9]{1,31}|#\d{1,7}|#[xX][\da-fA-F]{1,6});)/;
const MAX_DEPTH = 32;

function lex(text: string): Token[] {
  try {
    return new Lexer({ gfm: true, breaks: true }).lex(text);
  } catch {
    // Nesting deep enough to overflow the stack.
    return [{ type: "html", block: true, raw: text, text }];
  }
}

class Markdown extends Directive {
  private source?: string;
  private settled: Token[] = [];
  private settledText = "";
  private tokens: Token[] = [];

  override render(text: string, look: Look, growing = false) {
    if (growing) this.grow(text.replace(/\r\n?/g, "\n"));
    else if (text !== this.source) this.tokens = lex(text);
    this.source = growing ? undefined : text;
    return this.tokens.map((token) => guard([token, look], () => draw(token, look, 0)));
  }

  /** Reads only the last blocks again, so that a frame costs the same however long the answer gets. */
  private grow(text: string): void {
    if (!text.startsWith(this.settledText)) [this.settled, this.settledText] = [[], ""];
    const tail = lex(text.slice(this.settledText.length));
    this.tokens = [...this.settled, ...tail];
    const done = tail.slice(0, -3);
    const doneText = this.settledText + done.map(({ raw }) => raw).join("");
    if (text.startsWith(doneText)) [this.settled, this.settledText] = [[...this.settled, ...done], doneText];
  }
}

export const markdown = directive(Markdown);

function draw(anyToken: Token, look: Look, depth: number): unknown {
  const token = anyToken as MarkedToken;
  if (depth > MAX_DEPTH) return token.raw;
  const all = (tokens: Token[]) => tokens.map((child) => draw(child, look, depth + 1));
  switch (token.type) {
    case "paragraph":
      return html`<p dir="auto">${all(token.tokens)}</p>`;
    case "heading":
      // The first level is the host page's.
      return html`<div class="heading h${token.depth}" role="heading" dir="auto"
        aria-level=${Math.max(token.depth, 2)}>${all(token.tokens)}</div>`;
    case "blockquote":
      return html`<blockquote>${all(token.tokens)}</blockquote>`;
    case "list": {
      const items = token.items.map(
        (item) => html`<li class=${item.task ? "task" : ""}>${all(item.tokens)}</li>`,
      );
      return token.ordered
        ? html`<ol dir="auto" start=${token.start}>${items}</ol>`
        : html`<ul dir="auto">${items}</ul>`;
    }
    case "checkbox":
      return html`<input type="checkbox" disabled .checked=${token.checked}
        aria-label=${token.checked ? look.strings.taskDone : look.strings.taskOpen} />`;
    case "code":
      return codeBlock(token, look);
    case "table":
      return table(token, look, all);
    case "hr":
      return html`<hr />`;
    case "br":
      return html`<br />`;
    case "strong":
      return html`<strong>${all(token.tokens)}</strong>`;
    case "em":
      return html`<em>${all(token.tokens)}</em>`;
    case "del":
      return html`<del>${all(token.tokens)}</del>`;
    case "codespan":
      return html`<code>${token.text}</code>`;
    case "link":
      return link(token.href, all(token.tokens));
    case "image":
      return image(token, look);
    case "text":
      return token.tokens ? all(token.tokens) : withEntities(token.text);
    case "escape":
      return token.text;
    case "html":
      // Models break lines in table cells this way. All other HTML is shown as it was written.
      if (/^<br\s*\/?>$/i.test(token.text)) return html`<br />`;
      return token.block ? html`<p class="verbatim">${token.text.trimEnd()}</p>` : token.text;
    case "space":
    case "def":
      return nothing;
    default:
      return token.raw;
  }
}

/** Only what matches ENTITY reaches the HTML parser, and that can be nothing but a character. */
const withEntities = (text: string) =>
  text.includes("&")
    ? text.split(ENTITY).map((piece, index) => (index % 2 ? unsafeHTML(piece) : piece))
    : text;

function link(address: string, label: unknown) {
  const url = linkable(address.replaceAll("&amp;", "&"));
  if (!url) return label;
  return html`<a href=${url.href} title=${url.href} target="_blank" rel="noopener noreferrer">${label}</a>`;
}

/** Loading an image sends its address, which a model can be tricked into filling with the conversation. */
function image({ href, text }: Tokens.Image, look: Look) {
  const url = linkable(href.replaceAll("&amp;", "&"));
  if (url && look.imageOrigins.includes(url.origin)) {
    return html`<img src=${url.href} alt=${text} loading="lazy" referrerpolicy="no-referrer" />`;
  }
  return link(href, html`<span class="unloaded">${icon("image")}${text || look.strings.image}</span>`);
}

function codeBlock({ text, lang }: Tokens.Code, look: Look) {
  const language = lang?.split(/\s/)[0]?.toLowerCase() ?? "";
  return html`<div class="code" part="code">
    <div class="code-head">
      <span>${language}</span>
      <agui-copy .look=${look} .text=${text} .label=${look.strings.copyCode}></agui-copy>
    </div>
    <pre tabindex="0" role="group" aria-label=${look.strings.code}><code>${highlighted(text, language)}</code></pre>
  </div>`;
}

function table({ header, rows }: Tokens.Table, look: Look, all: (tokens: Token[]) => unknown) {
  const heads = header.map(
    (cell) => html`<th scope="col" class=${cell.align ?? ""}>${all(cell.tokens)}</th>`,
  );
  const cells = (row: Tokens.TableCell[]) =>
    row.map((cell) => html`<td class=${cell.align ?? ""}>${all(cell.tokens)}</td>`);
  return html`<div class="table" tabindex="0" role="group" aria-label=${look.strings.table}>
    <table>
      <thead><tr>${heads}</tr></thead>
      <tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>`)}</tbody>
    </table>
  </div>`;
}
