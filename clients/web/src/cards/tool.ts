import type { ToolCall, ToolMessage } from "@ag-ui/core";
import { html, nothing } from "lit";
import { readable, visible } from "../text/visible";
import { type Fate, filesOf, type ShownField, textOf } from "../thread/types";
import { isObject, type JsonObject, parseOrText } from "../transport/json";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";
import { type Progress, progressBar } from "./activity";
import { fateIcon, fateLabel, fateOf } from "./fate";
import { hostCard, rendererFor } from "./host-card";
import { fieldList, value } from "./values";

export interface CallView {
  call: ToolCall;
  result?: ToolMessage;
  /** The arguments that it runs with, if a person has changed them. */
  edit?: { editedArgs?: JsonObject; fields?: ShownField[] };
  progress?: Progress;
  /** Its fate for as long as it has no result. */
  open: Fate;
  /** Offered for a front-end call that another tab began. */
  runHere?: () => void;
}

/** The server cuts a tool's own explanation to this length. */
const WHY_LENGTH = 500;

export function toolCard(view: CallView, look: Look) {
  const { call, result } = view;
  const { name } = call.function;
  const fate = result ? fateOf(result) : view.open;
  const status: string = result ? (result.metadata?.status ?? (result.error ? "failed" : "succeeded")) : fate;
  const args = (result?.metadata ?? view.edit)?.editedArgs ?? parseOrText(call.function.arguments || "{}");
  const output = result && !result.metadata?.private ? parseOrText(textOf(result.content)) : undefined;
  const answered = name === "ask_user" && status === "succeeded" && output !== undefined && isObject(args);
  const card = answered
    ? answeredCard(args.question, textOf(result?.content), look)
    : standardCard(view, fate, args, output, look);
  const renderer = rendererFor(look.renderers.tools, name);
  // A host's card might show a call that is in doubt, or still in the background, as done or as failed.
  if (!renderer || view.runHere || fate === "may_have_run" || result?.metadata?.background) return card;
  const data = { id: call.id, name, status, fate, args: isObject(args) ? args : {}, result: output };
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

function standardCard(view: CallView, fate: Fate, args: unknown, output: unknown, look: Look) {
  const { call, result, edit, progress, runHere } = view;
  const { strings } = look;
  const section = (label: string, body: unknown) =>
    html`<div class="tool-section"><div class="eyebrow">${label}</div>${body}</div>`;
  const { fields, editedArgs, why, status }: CallView["edit"] & { why?: string; status?: string } =
    result?.metadata ?? edit ?? { fields: describedFields(call) };
  const given = fields?.length
    ? fieldList(fields, look)
    : isObject(args) && !Object.keys(args).length
      ? html`<span class="absent">${strings.noArguments}</span>`
      : value(args, look);
  // Until the model has written all of them, the arguments are only a piece of JSON.
  const unfinished = fate === "running" && !isObject(args);
  const onlyFiles = output === "" && filesOf(result?.content).length > 0;
  // Where a call did not work, its result is mostly written for the model, and `why` takes its place.
  const explained =
    status !== "succeeded" && (why || fate === "declined") && textOf(result?.content).length <= WHY_LENGTH;
  const returned =
    output === undefined ? html`<span class="absent">${strings.privateResult}</span>` : value(output, look);
  return html`<div class="card tool ${fate}" part="card tool">
    <details>
      <summary>
        ${icon(fateIcon(fate))}
        <span class="tool-name">${visible(readable(call.function.name), look)}</span>
        <span class="tool-gist" aria-hidden="true">${visible(gist(fields?.map(({ text }) => text) ?? args, !!result), look)}</span>
        <span class="tool-status">${fateLabel(fate, strings)}</span>
        ${icon("chevronRight")}
      </summary>
      ${unfinished ? nothing : section(editedArgs ? strings.editedArguments : strings.arguments, given)}
      ${result && !onlyFiles && !explained ? section(strings.result, returned) : nothing}
    </details>
    ${why ? html`<p class="tool-why text" dir="auto">${visible(why, look)}</p>` : nothing}
    ${progress && !result ? progressBar(progress, look) : nothing}
    ${runHere ? html`<div class="tool-section"><button class="button" @click=${runHere}>${strings.runHere}</button></div>` : nothing}
  </div>`;
}

/** The arguments with their tool's titles and formats. A client can import calls with any metadata. */
function describedFields({ metadata }: ToolCall): ShownField[] | undefined {
  const fields = metadata?.fields;
  const isField = (item: unknown) =>
    isObject(item) && typeof item.label === "string" && typeof item.text === "string";
  return Array.isArray(fields) && fields.every(isField) ? fields : undefined;
}

/** A few of the arguments, to tell calls of one tool apart while they are folded. A number may yet get a format. */
export function gist(args: unknown, withNumbers = true): string {
  return Object.values(isObject(args) || Array.isArray(args) ? args : {})
    .filter((item) =>
      typeof item === "string" ? item && !item.startsWith("att_") : withNumbers && typeof item === "number",
    )
    .join(" · ")
    .slice(0, 120)
    .replace(/\p{Cs}$/u, "");
}
