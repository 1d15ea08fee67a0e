/** A thread as the server has it, read live from its feed. It includes what other tabs and people do. */

import { type AgentSubscriber, HttpAgent, type Interrupt, type Message } from "@ag-ui/client";
import { useEffect, useState } from "react";
import { explain, type Refusal, request, threadPath } from "./server";

const RETRY_MS = 1000;

export interface Thread {
  /** `missing` is a thread that has no message yet, was deleted, or is someone else's. */
  feed: "connecting" | "live" | "missing" | "lost";
  /** Why the feed is lost. */
  problem?: string;
  messages: Message[];
  interrupts: Interrupt[];
  /** The ids of the front-end calls whose results the agent waits for. */
  pendingCalls: string[];
  running: boolean;
  /** The last run's `error`, or the `reason` for which it was cut short. After a `final` error, it cannot be tried again. */
  ending?: { error?: string; final?: boolean; reason?: string };
  state: Record<string, unknown>;
  stateVersion: number;
}

type Update = (change: Partial<Thread> | ((thread: Thread) => Partial<Thread>)) => void;

const EMPTY = {
  messages: [],
  interrupts: [],
  pendingCalls: [],
  running: false,
  ending: undefined,
  state: {},
  stateVersion: 0,
};

/** The thread, and a function that looks again for a missing one. A lost feed comes back by itself. */
export function useFeed(threadId: string) {
  const [thread, setThread] = useState<Thread>({ ...EMPTY, feed: "connecting" });
  const missing = thread.feed === "missing";
  useEffect(() => {
    if (missing) return;
    const leave = new AbortController();
    follow(threadId, leave.signal, (change) => {
      if (leave.signal.aborted) return;
      setThread((old) => ({ ...old, ...(typeof change === "function" ? change(old) : change) }));
    });
    return () => leave.abort();
  }, [threadId, missing]);
  return [
    thread,
    () => setThread((old) => (old.feed === "missing" ? { ...old, feed: "connecting" } : old)),
  ] as const;
}

async function follow(threadId: string, signal: AbortSignal, update: Update) {
  while (!signal.aborted) {
    try {
      const response = await request(`${threadPath(threadId)}/events?links=true`, { signal });
      await new HttpAgent({ url: response.url, fetch: async () => response }).runAgent({}, reader(update));
    } catch (error) {
      if ((error as Refusal).status === 404) return update({ ...EMPTY, feed: "missing" });
      update({ feed: "lost", problem: explain(error) });
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function reader(update: Update): AgentSubscriber {
  return {
    onRunStartedEvent({ event }) {
      const answered = event.input?.resume?.map(({ interruptId }) => interruptId) ?? [];
      update(({ interrupts }) => ({
        running: true,
        pendingCalls: [],
        ending: undefined,
        interrupts: interrupts.filter(({ id }) => !answered.includes(id)),
      }));
    },
    onMessagesChanged({ messages }) {
      // To reorder the history, the server empties it first. Showing that would make the page flicker.
      if (messages.some(({ role }) => role !== "reasoning"))
        update({ feed: "live", messages: [...messages] });
    },
    onStateChanged: ({ state }) => update({ state }),
    onEvent({ event: { metadata } }) {
      if (metadata?.stateVersion !== undefined) update({ stateVersion: metadata.stateVersion });
    },
    onRunFinishedEvent({ event: { outcome, metadata } }) {
      const interrupts = outcome?.type === "interrupt" ? outcome.interrupts : [];
      const ending = outcome?.type === "cancelled" ? metadata : metadata?.ending;
      const pendingCalls = (outcome?.type === "success" && outcome.pendingToolCallIds) || [];
      update({ feed: "live", running: false, interrupts, pendingCalls, ending });
    },
    onRunErrorEvent: ({ event }) =>
      update({
        running: false,
        interrupts: [],
        ending: { error: event.message, final: event.metadata?.final },
      }),
  };
}
