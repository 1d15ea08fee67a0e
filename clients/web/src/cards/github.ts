import { html, nothing } from "lit";
import { linkable, readable } from "../text/visible";
import { asText, type JsonObject } from "../transport/json";
import { type IconName, icon } from "../ui/icons";
import type { Look } from "../ui/part";
import { textFor } from "../ui/strings";

const LOOKS = new Map<string, [tone: string, IconName]>([
  ["success", ["success", "success"]],
  ["failure", ["error", "failure"]],
  ["timed_out", ["error", "clock"]],
  ["startup_failure", ["error", "failure"]],
  ["action_required", ["warning", "alert"]],
  ["in_progress", ["warning", "clock"]],
  ["cancelled", ["", "ban"]],
  ["skipped", ["", "ban"]],
]);

export function workflowRunCard(run: JsonObject, { strings }: Look) {
  const text = (name: string) => asText(run[name] ?? "");
  const outcome = text("conclusion") || text("status");
  const [tone, symbol] = LOOKS.get(outcome) ?? ["", "clock"];
  const url = linkable(run.url);
  const fact = (name: IconName, content: string) =>
    content ? html`<li>${icon(name)}${content}</li>` : nothing;
  return html`<div class="card event" part="card external">
    <div class="card-head">
      <span class="badge ${tone}">${icon(symbol)}</span>
      <div>
        <div class="eyebrow">GitHub · ${text("repository")}</div>
        <div class="card-title">${text("workflow")} <span class="muted">${run.runNumber ? `#${text("runNumber")}` : ""}</span></div>
      </div>
      <span class="pill ${tone}">${textFor(strings, "run", outcome) ?? readable(outcome)}</span>
    </div>
    <ul class="terms">
      ${fact("branch", text("branch"))} ${fact("commit", text("commit").slice(0, 7))} ${fact("person", text("actor"))}
      ${
        url
          ? html`<li class="last"><a href=${url.href} title=${url.href} target="_blank" rel="noopener noreferrer">${strings.viewRun}${icon("external")}</a></li>`
          : nothing
      }
    </ul>
  </div>`;
}
