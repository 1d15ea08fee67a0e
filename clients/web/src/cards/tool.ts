import type { ToolCall, ToolMessage } from "@ag-ui/core";
import { html, nothing } from "lit";
import { readable, visible } from "../text/visible";
import { filesOf, textOf } from "../thread/types";
import { isObject, parseOrText } from "../transport/json";
import { type IconName, icon } from "../ui/icons";
import type { Look } from "../ui/part";
import { textFor } from "../ui/strings";
import { type Progress, progressBar } from "./activity";
import { hostCard, rendererFor } from "./host-card";
import { value } from "./values";

export interface CallView {
  call: ToolCall;
  result?: ToolMessage;
  progress?: Progress;
  running: boolean;
  /** Offered for a front-end call that another tab began. */
  runHere?: () => void;
}

const ICONS: Record<string, IconName> = {
  running: "spinner",
  waiting: "clock",
  succeeded: "success",
  failed: "failure",
  expired: "clock",
  uncertain: "alert",
};

export function toolCard(view: CallView, look: Look) {
  const { call, result, running } = view;
  const { name } = call.function;
  const settled = result && (result.metadata?.status ?? (result.error ? "failed" : "succeeded"));
  const uncertain = result?.metadata?.uncertain;
  const status: string = uncertain ? "uncertain" : (settled ?? (running ? "running" : "waiting"));
  const args = result?.metadata?.editedArgs ?? parseOrText(call.function.arguments || "{}");
  const output = result && !result.metadata?.private ? parseOrText(textOf(result.content)) : undefined;
  const answered = name === "ask_user" && status === "succeeded" && output !== undefined && isObject(args);
  const card = answered
    ? answeredCard(args.question, textOf(result?.content), look)
    : standardCard(view, status, args, output, look);
  const renderer = rendererFor(look.renderers.tools, name);
  // A host's card might show a call that is in doubt as done or as failed.
  if (!renderer || view.runHere || uncertain) return card;
  const data = { id: call.id, name, status, args: isObject(args) ? args : {}, result: output };
  return hostCard(renderer, data, card);
}

/** A question stays in the conversation with its answer, which is the reader's own words. */
function answeredCard(question: unknown, answer: string, { strings }: Look) {
  return html`<div class="card event" part="card question">
    <div class="card-head">
      <span class="badge">${icon("question")}</span>
      <div>
        <div class="eyebrow text" dir="auto">${question}</div>
        <div class="text" dir="auto"><span class="unseen-label">${strings.yourAnswer} </span>${answer}</div>
      </div>
    </div>
  </div>`;
}

function standardCard(view: CallView, status: string, args: unknown, output: unknown, look: Look) {
  const { call, result, progress, runHere } = view;
  const { strings } = look;
  const section = (label: string, body: unknown) =>
    html`<div class="tool-section"><div class="eyebrow">${label}</div>${body}</div>`;
  const given =
    isObject(args) && !Object.keys(args).length
      ? html`<span class="absent">${strings.noArguments}</span>`
      : value(args, look);
  const onlyFiles = output === "" && filesOf(result?.content).length > 0;
  const returned =
    output === undefined ? html`<span class="absent">${strings.privateResult}</span>` : value(output, look);
  return html`<div class="card tool ${status}" part="card tool">
    <details>
      <summary>
        ${icon(ICONS[status] ?? "ban")}
        <span class="tool-name">${visible(readable(call.function.name), look)}</span>
        <span class="tool-gist" aria-hidden="true">${visible(gist(args), look)}</span>
        <span class="tool-status">${textFor(strings, "tool", status) ?? status}</span>
        ${icon("chevronRight")}
      </summary>
      ${section(result?.metadata?.editedArgs ? strings.editedArguments : strings.arguments, given)}
      ${result && !onlyFiles ? section(strings.result, returned) : nothing}
    </details>
    ${progress && !result ? progressBar(progress, look) : nothing}
    ${runHere ? html`<div class="tool-section"><button class="button" @click=${runHere}>${strings.runHere}</button></div>` : nothing}
  </div>`;
}

/** A few of the arguments, to tell calls of one tool apart while they are folded. */
export function gist(args: unknown): string {
  const plain = Object.values(isObject(args) ? args : {}).filter((item) =>
    ["string", "number"].includes(typeof item),
  );
  return plain
    .filter((item) => item !== "")
    .join(" · ")
    .slice(0, 120)
    .replace(/\p{Cs}$/u, "");
}
