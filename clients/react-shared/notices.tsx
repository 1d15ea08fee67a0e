/** What the page says besides the messages: the server's activities, and whatever went wrong. */

import { contentToText } from "@ag-ui/client";
import { FATES, type Fate, type Field, Fields, readable } from "./calls";
import { resultOf, useConversation } from "./conversation";
import { Interrupts } from "./interrupts";
import { RevisionDialog } from "./revision";
import { isUnused } from "./threads";

const CUT_SHORT: Record<string, string> = {
  turn_limit: "Stopped: the agent reached its limit of steps.",
  token_limit: "Stopped: the agent reached its limit of tokens.",
  cost_limit: "Stopped: the agent reached its spending limit.",
  length: "The answer was cut off at its length limit.",
  filtered: "The answer was stopped by a content filter.",
  remote_cancelled: "The agent stopped before it had finished.",
};

interface Task {
  id: string;
  goal: string;
  status: string;
  uncertain?: boolean;
  carriedOut?: string[];
  undone?: object;
}

/** A task's status says only how its specialist ended. One whose payment was declined has `succeeded` too. */
function outcomeOf({ status, uncertain, carriedOut, undone }: Task): string {
  if (uncertain) return FATES.may_have_run;
  if (status === "succeeded" && !undone) return FATES.done;
  if (carriedOut && ["succeeded", "failed", "cancelled"].includes(status)) return "Partly done";
  return status === "succeeded" ? "Not done" : readable(status);
}

/** The content of the server's activity messages, by their `activityType`. */
export interface Activities {
  notification: {
    message: string;
    level: string;
    effects?: { callId: string; tool: string; fate: Fate; fields: Field[] }[];
  };
  progress: { done: number; total?: number; message?: string; toolCallId: string };
  external: { textContent: string };
  tasks: { tasks: Task[] };
}

export const ACTIVITIES = {
  notification: ({ message, level, effects }: Activities["notification"]) => (
    <div className={`notice ${level}`}>
      {effects ? "What was done in an earlier version of this conversation is not undone." : message}
      {effects?.map(({ callId, tool, fate, fields }) => (
        <div key={callId}>
          <strong>{`${readable(tool)}: ${FATES[fate]}`}</strong>
          <Fields fields={fields} />
        </div>
      ))}
    </div>
  ),
  progress: Progress,
  external: ({ textContent }: Activities["external"]) => <p className="notice">{textContent}</p>,
  tasks: ({ tasks }: Activities["tasks"]) => (
    <ul className="notice" aria-label="Tasks">
      {tasks.map((task) => (
        <li key={task.id}>
          {task.goal} <strong>{outcomeOf(task)}</strong>
        </li>
      ))}
    </ul>
  ),
};

function Progress({ done, total, message, toolCallId }: Activities["progress"]) {
  if (resultOf(useConversation().messages, toolCallId)) return null;
  return (
    <p className="notice">
      <progress value={total && done} max={total} /> {message}
    </p>
  );
}

/** Goes below the last message. */
export function Footer() {
  const { threadId, feed, busy, ending, problem, unsent, revision, runHere, retry, sendAgain, discard } =
    useConversation();
  const cannotSend = busy || feed === "lost";
  return (
    <div className="footer" aria-busy={busy || feed === "connecting"}>
      {feed === "missing" && !isUnused(threadId) && (
        <p role="alert">This conversation does not exist, or is someone else's.</p>
      )}
      {ending?.reason && !busy && <p className="notice">{CUT_SHORT[ending.reason] ?? "Stopped."}</p>}
      {ending?.error && !busy && (
        <p role="alert">
          {ending.error}{" "}
          {!ending.final && (
            <button type="button" disabled={cannotSend} onClick={retry}>
              Try again
            </button>
          )}
        </p>
      )}
      {runHere && (
        <p className="notice">
          The agent waits for a step that a page has to take. Another tab may be taking it.{" "}
          <button type="button" disabled={cannotSend} onClick={runHere}>
            Run it here
          </button>
        </p>
      )}
      <Interrupts />
      {unsent.map((message) => (
        <section key={message.id} className="card" aria-label="Unsent message">
          <h2>The server has not confirmed this message</h2>
          <blockquote>{contentToText(message.content)}</blockquote>
          <div className="actions">
            <button
              type="button"
              className="primary"
              disabled={cannotSend}
              onClick={() => sendAgain(message)}
            >
              Send again
            </button>
            <button type="button" onClick={() => discard(message.id)}>
              Discard
            </button>
          </div>
        </section>
      ))}
      {problem && <p role="alert">{problem}</p>}
      {revision && <RevisionDialog {...revision} />}
    </div>
  );
}
