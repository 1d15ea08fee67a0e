import { html, nothing } from "lit";
import { readable, visible } from "../text/visible";
import type { Effect } from "../thread/types";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";
import { fill } from "../ui/strings";
import { fateLabel } from "./fate";
import { fieldList, fields } from "./values";

/** A warning about calls that have changed something, or may have, each with its arguments. Those past `room` are folded. */
export function effectsWarning(heading: unknown, effects: readonly Effect[], look: Look, room = Infinity) {
  const list = (some: readonly Effect[]) => html`<ul>${some.map((each) => effect(each, look))}</ul>`;
  const more = fill(look.strings.moreEffects, { count: effects.length - room });
  return html`<div class="effects warning" part="effects">
    <p class="effects-head">${icon("alert")}<span class="text">${heading}</span></p>
    ${effects.length ? list(effects.slice(0, room)) : nothing}
    ${
      effects.length > room
        ? html`<details class="aside"><summary>${more}${icon("chevronRight")}</summary>${list(effects.slice(room))}</details>`
        : nothing
    }
  </div>`;
}

export const timeOf = (at: string, { locale }: Look) =>
  new Date(at).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });

function effect({ tool, args, fields: shown, fate, status, at }: Effect, look: Look) {
  const { strings } = look;
  // What is said of an earlier call is not kept up to date, so one that was waiting may have gone on.
  const label =
    fate === "waiting"
      ? strings.effect_awaiting
      : fateLabel(fate ?? (status === "succeeded" ? "done" : "may_have_run"), strings);
  const when = at && timeOf(at, look);
  return html`<li>
    <p><span class="tool-name">${visible(readable(tool), look)}</span> <span class="pill">${label}</span>
      ${when ? html`<time class="muted" datetime=${at}>${when}</time>` : nothing}</p>
    ${shown ? fieldList(shown, look) : fields(args, look)}
  </li>`;
}
