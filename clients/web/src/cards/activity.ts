import type { ActivityMessage } from "@ag-ui/core";
import { html, nothing } from "lit";
import { folded, readable } from "../text/visible";
import { isObject, type JsonObject } from "../transport/json";
import { notice } from "../ui/controls";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";
import { fill } from "../ui/strings";
import { effectsWarning } from "./effects";
import { workflowRunCard } from "./github";
import { hostCard, rendererFor } from "./host-card";
import { value } from "./values";

export interface Progress {
  done: number;
  total?: number;
  message?: string;
}

export function activityCard({ activityType, content }: ActivityMessage, look: Look) {
  const { activities, external } = look.renderers;
  const renderer =
    (activityType === "external" && rendererFor(external, content.messageType)) ||
    rendererFor(activities, activityType);
  const card = standardCard(activityType, content, look);
  return renderer ? hostCard(renderer, content, card) : card;
}

function standardCard(type: string, content: ActivityMessage["content"], look: Look) {
  if (type === "notification" && content.effects?.length) return leftBehind(content, look);
  if (type === "notification") return notice(content.level, content.message);
  if (type === "progress") return progressBar(content as Progress, look);
  if (type !== "external") return plainCard(type, "", content, look);
  const { messageType, textContent, body } = content;
  if (messageType === "github.workflow_run" && isObject(body) && body.workflow)
    return workflowRunCard(body, look);
  return plainCard(messageType, textContent, body, look);
}

/** The notice on a new branch. Its message spells the calls out for plainer clients, and here they are a list. */
function leftBehind({ effects, displaced, unlisted }: ActivityMessage["content"], look: Look) {
  const { strings } = look;
  const heading = [
    displaced && strings.displaced,
    strings.leftBehind,
    unlisted && fill(strings.earlierCalls, { count: unlisted }),
  ];
  return effectsWarning(heading.filter(Boolean).join(" "), effects, look);
}

function plainCard(type: string, text: string, body: JsonObject | undefined, look: Look) {
  return html`<div class="card event" part="card external">
    <div class="card-head">
      <span class="badge">${icon("bell")}</span>
      <div>
        <div class="eyebrow">${readable(type)}</div>
        <div class="text" dir="auto">${folded(text, look, (part) => part)}</div>
      </div>
    </div>
    ${
      body == null
        ? nothing
        : html`<details class="aside"><summary>${look.strings.details}${icon("chevronRight")}</summary>
            <div class="sheet">${value(body, look)}</div></details>`
    }
  </div>`;
}

export function progressBar({ done, total, message }: Progress, { strings, locale }: Look) {
  const amount = total
    ? (done / total).toLocaleString(locale, { style: "percent" })
    : Number(done).toLocaleString(locale);
  return html`<div class="progress" part="progress">
    <span dir="auto">${message}</span><span>${amount}</span>
    <progress aria-label=${message || strings.progress} max=${total || 1} value=${total ? done : nothing}></progress>
  </div>`;
}
