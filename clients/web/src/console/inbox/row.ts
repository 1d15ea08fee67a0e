import { html, nothing } from "lit";
import { readable, visible } from "../../text/visible";
import { icon } from "../../ui/icons";
import type { Look } from "../../ui/part";
import { linkTo } from "../place";
import { editOf, type Item, standingOf, subjectOf } from "./item";

const LONGEST_FIGURE = 18;

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
] as const;

function age(time: string): string {
  const passed = Date.now() - Date.parse(time);
  const [unit, size] = UNITS.find(([, size]) => passed >= size) ?? [];
  return size ? `${Math.floor(passed / size)} ${unit}` : "now";
}

/** One line of the list. All have the same height, whatever becomes of their item. `item` is undefined while it loads. */
export function row(
  id: string,
  item: Item | null | undefined,
  chosen: boolean,
  tabStop: boolean,
  look: Look,
) {
  const standing = item && standingOf(item, look);
  return html`<a class="row ${standing || item === null ? "settled" : ""}" href=${linkTo({ view: "inbox", item: id })} data-id=${id}
    aria-current=${chosen ? "true" : nothing} tabindex=${tabStop ? 0 : -1}>${
      item
        ? html`${summary(item, look)}
            ${standing ? html`<span class="pill ${standing.level}">${standing.label}</span>` : html`<time class="muted" datetime=${item.createdAt}>${age(item.createdAt)}</time>`}`
        : html`<span class="muted">${item === null ? "No longer there" : "Loading…"}</span>`
    }</a>`;
}

function summary(item: Item, look: Look) {
  const { kind, tool = "", fields = [], requester, repeats, restoredAt } = item.metadata;
  const asks = kind === "question";
  const shown = (editOf(item)?.fields ?? fields).filter(({ kind }) => kind !== "empty");
  // A figure has a place of its own, since one that is cut off reads as another figure.
  const figure = shown.find(({ kind, text }) => kind === "number" && text.length <= LONGEST_FIGURE);
  const values = shown.filter((field) => field !== figure).map(({ text }) => text);
  const gist = (asks ? (item.message ?? "") : values.join(" · ")).slice(0, 160).replace(/\p{Cs}$/u, "");
  const doubtful = kind === "unknown_outcome" || repeats || restoredAt;
  const warning = html`<span class="doubt" role="img" aria-label="May have run before">${icon("alert")}</span>`;
  return html`<span class="row-call">
      <span dir="auto"><strong>${visible(asks ? "Question" : readable(tool), look)}</strong> ${visible(gist, look)}</span>
      ${figure ? html`<strong title=${figure.label}>${figure.text}</strong>` : nothing}</span>
    <span class="row-about muted" dir="auto">${doubtful && item.status === "open" ? warning : nothing}${requester ?? item.owner} · ${visible(subjectOf(item, look).slice(0, 160), look)}</span>`;
}
