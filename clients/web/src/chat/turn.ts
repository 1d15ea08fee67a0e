import type { Message, ToolCall, ToolMessage, UserMessage } from "@ag-ui/core";
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { activityCard, type Progress } from "../cards/activity";
import { filedAs } from "../cards/filed";
import { interruptCard } from "../cards/interrupt";
import type { Respond } from "../cards/interrupt-card";
import "../cards/tasks";
import { sources } from "../cards/sources";
import type { Work } from "../cards/tasks";
import { toolCard } from "../cards/tool";
import { fileList } from "../files/chip";
import { markdown } from "../text/markdown";
import { callsOf } from "../thread/reducer";
import { callIdOf, type Row, resultsIn } from "../thread/rows";
import type { Session } from "../thread/session";
import { authorOf, planOf, tasksIn } from "../thread/tasks";
import type { Fate } from "../thread/types";
import { iconButton } from "../ui/controls";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";
import "./rating";

export interface TurnContext {
  session: Session;
  look: Look;
  respond: Respond;
  /** The message that the turn answers, if it can be answered again. */
  prompt?: UserMessage;
  switcher: unknown;
  last: boolean;
}

/** Everything that the agent did between two messages. */
export function turn(row: Row, context: TurnContext) {
  const { session, look, prompt, switcher, last } = context;
  const { running, interrupts, pendingCalls, writing } = session.thread;
  const messages = row.messages.filter((message) => !authorOf(message));
  const work: Work = {
    tasks: tasksIn(row.messages),
    messagesOf: ({ id }) => row.messages.filter((message) => authorOf(message) === id),
    draw: (theirs, busy) => steps(theirs, busy, context),
  };
  const answers = messages.filter(({ role, content }) => role === "assistant" && content);
  const text = answers.map(({ content }) => content).join("\n\n");
  const ids = answers.map(({ id }) => id);
  const rateable = look.feedback && text && !ids.some((id) => writing.includes(id));
  const finished = !last || !(running || interrupts.length || pendingCalls.length);
  return html`<div class="turn ${last ? "last" : ""}" part="assistant-message">
    <span class="unseen-label">${look.strings.assistant}</span>
    ${steps(messages, running, context, work)}
    ${
      finished && (text || prompt)
        ? html`<div class="actions">
            ${switcher} ${text ? html`<agui-copy .look=${look} .text=${text}></agui-copy>` : nothing}
            ${prompt ? iconButton("refresh", look.strings.regenerate, () => session.busy || session.regenerate(prompt)) : nothing}
            ${rateable ? html`<agui-rating .look=${look} .ratings=${session.ratings} .answers=${ids}></agui-rating>` : nothing}
          </div>`
        : nothing
    }
  </div>`;
}

/** One author's messages with their calls. `work` is given at the top, where plans are drawn. */
function steps(messages: readonly Message[], running: boolean, context: TurnContext, work?: Work) {
  const { session, look } = context;
  const { interrupts, pendingCalls } = session.thread;
  const results = resultsIn(messages);

  const drawCall = (call: ToolCall) => {
    const interrupt = interrupts.find(({ toolCallId }) => toolCallId === call.id);
    if (interrupt && !interrupt.metadata?.taskId)
      return interruptCard(interrupt, context.respond, session.api, look);
    const result = results.get(call.id);
    const notes = messages
      .filter((message) => message.role === "activity")
      .filter((note) => callIdOf(note) === call.id);
    const edit = notes.find(({ activityType }) => activityType === "edit");
    const report = notes.findLast((note) => note !== edit);
    const plan = report && planOf(report);
    if (plan && work) return html`<agui-tasks .look=${look} .plan=${plan} .work=${work}></agui-tasks>`;
    const pending = !result && pendingCalls.includes(call.id);
    const working = !result && (running || (pending && session.driving));
    const view = {
      call,
      result,
      edit: edit?.content,
      progress: result || plan ? undefined : (report?.content as Progress | undefined),
      open: (interrupt?.metadata?.fate ?? (!interrupt && working ? "running" : "waiting")) as Fate,
      runHere: pending && session.offers(call) ? () => session.runPageTools(true) : undefined,
    };
    return guard([call, result, edit, view.progress, view.open, !view.runHere, look], () => [
      result && filedAs(result)
        ? html`<agui-filed .look=${look} .session=${session} .result=${result} 
            .ordinary=${(result: ToolMessage) => toolCard({ ...view, result }, look)}></agui-filed>`
        : toolCard(view, look),
      fileList(result?.content, session.api, look),
    ]);
  };

  return repeat(
    messages,
    ({ id }) => id,
    (message) => [body(message, context), repeat(callsOf(message), ({ id }) => id, drawCall)],
  );
}

function body(message: Message, { session, look, last }: TurnContext) {
  const { strings } = look;
  const growing = session.thread.writing.includes(message.id);
  if (message.role === "activity") {
    // A call's progress, plan or edit is drawn in the call's card.
    return callIdOf(message) ? nothing : guard([message, look], () => activityCard(message, look));
  }
  if (message.role === "reasoning") {
    return html`<details class="aside reasoning" part="reasoning">
      <summary><span class=${growing ? "shimmer" : ""}>${growing ? strings.thinking : strings.reasoning}</span>${icon("chevronRight")}</summary>
      <div class="prose">${markdown(message.content, look, growing)}</div>
    </details>`;
  }
  if (message.role !== "assistant" || !message.content) return nothing;
  const unexplained = message.metadata?.incomplete && !(last && session.thread.ending);
  return html`<div class="prose">${markdown(message.content, look, growing)}</div>
    ${sources(message.metadata?.citations, look)}
    ${unexplained ? html`<p class="muted footnote">${strings.incomplete}</p>` : nothing}`;
}
