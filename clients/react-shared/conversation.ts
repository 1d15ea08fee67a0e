/**
 * Keeps a chat library in step with the server.
 *
 * The library sends each request and shows its run. At all other times it is given the server's history, so
 * whatever it assumed about a request that failed does not stay on the screen.
 */

import {
  type AbstractAgent,
  type AgentSubscriber,
  contentToText,
  type Interrupt,
  type Message,
  type UserMessage,
} from "@ag-ui/client";
import { createContext, use, useEffect, useEffectEvent, useState } from "react";
import { useDraft } from "./drafts";
import { useFeed } from "./feed";
import { runPageTool } from "./page-tools";
import { api, askToSignInAfter, explain, type Refusal, threadPath } from "./server";
import { markUsed } from "./threads";

/** What CopilotKit and assistant-ui each do in their own way. */
export interface Library {
  agent: AbstractAgent;
  show(messages: Message[]): void;
  /** Runs the agent on these messages, with the answer to one interrupt if there is one. */
  run(messages: Message[], answer?: { interrupt: Interrupt; payload: object }): void;
}

/** A message that is about to be edited or answered again, and the calls that this would leave behind. */
export interface Revision {
  message: UserMessage;
  edit: boolean;
  effects: { callId: string; tool: string; args: object }[];
}

export const ConversationContext = createContext<Conversation | null>(null);
export const useConversation = () => use(ConversationContext) as Conversation;
export type Conversation = ReturnType<typeof useNewConversation>;

/** `onChange` is called whenever the list of threads may have changed. */
export function useNewConversation(threadId: string, library: Library, onChange: () => void) {
  const { agent } = library;
  const [thread, lookAgain] = useFeed(threadId);
  const [sending, setSending] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [revision, setRevision] = useState<Revision>();
  const [outbox, setOutbox] = useDraft<UserMessage[]>(`outbox:${threadId}`, []);
  /** Who is running front-end calls in this tab: the library, or else this page. */
  const [runner, setRunner] = useState<"library" | "page">();
  /** The first of the front-end calls that this tab's last request left for the page to run. */
  const [left, setLeft] = useState<string>();
  const { feed, messages, pendingCalls } = thread;

  const discard = (id?: string) => setOutbox((all) => all.filter((message) => message.id !== id));
  const fail = (error: unknown) => setProblem(explain(error));

  const subscriber = useEffectEvent(
    (): AgentSubscriber => ({
      onRunInitialized({ input }) {
        const last = input.messages.at(-1);
        if (last?.role === "user") setOutbox((all) => [...all.filter(({ id }) => id !== last.id), last]);
        setRunner(undefined);
        setProblem(undefined);
        setSending(true);
      },
      onRunStartedEvent({ input }) {
        discard(input.messages.at(-1)?.id);
        lookAgain();
      },
      onRunFinishedEvent({ event: { outcome }, input }) {
        const [first] = (outcome?.type === "success" && outcome.pendingToolCallIds) || [];
        // A library runs only the calls that it has just received, and not one that waited behind an approval.
        if (callsIn(input.messages).some(({ id }) => id === first)) setLeft(first);
        else if (first) setRunner("library");
      },
      onRunFailed({ error }) {
        askToSignInAfter(error);
        setProblem(`${(error as Refusal).status ? "That was not sent. " : ""}${explain(error)}`);
        lookAgain();
      },
      onRunFinalized() {
        // The client would refuse to send anything but answers to all of these. The server takes single answers,
        // and holds a message until the last one.
        agent.pendingInterrupts = [];
        setSending(false);
      },
    }),
  );
  useEffect(() => agent.subscribe(subscriber()).unsubscribe, [agent]);

  const show = useEffectEvent(library.show);
  useEffect(() => {
    const isKnown = feed === "live" || feed === "missing" || messages.length > 0;
    // While front-end tools run, the library holds results that the server does not have yet.
    if (isKnown && !sending && !agent.isRunning && runner !== "library") show(messages);
  }, [agent, feed, sending, runner, messages]);

  async function runHere() {
    setLeft(undefined);
    setRunner("page");
    const calls = callsIn(messages).filter(({ id }) => pendingCalls.includes(id));
    library.run([...messages, ...(await Promise.all(calls.map(runPageTool)))]);
  }
  const runLeft = useEffectEvent(runHere);
  const isDue = !sending && pendingCalls.some((id) => id === left);
  useEffect(() => void (isDue && runLeft()), [isDue]);

  // A request can reach the server though its response is lost, so the history has the last word.
  const stored = outbox.find((each) => messages.some((message) => isSame(message, each)));
  if (stored) discard(stored.id);

  useEffect(() => (feed === "lost" ? () => setProblem(undefined) : undefined), [feed]);

  const changed = useEffectEvent(() => {
    markUsed(threadId);
    onChange();
  });
  // Each run can change a thread's title, and its place in the list.
  useEffect(() => void (feed === "live" && changed()), [feed, thread.running]);

  /** Sends a new message, or puts it in the place of the one with its id. */
  function send(message: UserMessage) {
    const at = messages.findIndex(({ id }) => id === message.id);
    library.run([...(at < 0 ? messages : messages.slice(0, at)), message]);
  }

  async function revise(message: UserMessage, edit: boolean) {
    const path = `${threadPath(threadId)}/effects?after=${encodeURIComponent(message.id)}`;
    const { items: effects } = await api<{ items: Revision["effects"] }>("GET", path);
    if (edit || effects.length) setRevision({ message, edit, effects });
    else send(message);
  }

  /** The user message with this id, or else the last one before it. */
  const promptOf = (messageId: string) =>
    messages
      .slice(0, messages.findIndex(({ id }) => id === messageId) + 1)
      .findLast((message) => message.role === "user");

  const busy = sending || thread.running;
  const interrupts = thread.interrupts.filter(({ toolCallId }) => !resultOf(messages, toolCallId));
  return {
    ...thread,
    threadId,
    interrupts,
    sending,
    busy,
    /** While an interrupt is open, the server starts no new branch. */
    mayRevise: !busy && !interrupts.length,
    problem: feed === "lost" ? `${thread.problem} What you see may be out of date.` : problem,
    unsent: sending || feed === "connecting" ? [] : outbox,
    /** Present while the agent waits for front-end calls that this tab is not running, as after a reload. */
    runHere: pendingCalls.length && !sending && !runner ? runHere : undefined,
    revision,
    closeRevision: () => setRevision(undefined),
    send,
    discard,
    fail,
    sendAgain: (message: UserMessage) =>
      promptOf(message.id) ? revise(message, false).catch(fail) : send(message),
    revise(messageId: string, edit: boolean) {
      const message = promptOf(messageId);
      if (message) revise(message, edit).catch(fail);
    },
    answer: (interrupt: Interrupt, payload: object) => library.run(messages, { interrupt, payload }),
    /** The server goes on from the last result, so nothing that has run is run again. */
    retry: () => library.run(messages),
    stop: () => void api("POST", `${threadPath(threadId)}/cancel`).catch(fail),
  };
}

export const resultOf = (messages: Message[], callId?: string) =>
  messages.filter((message) => message.role === "tool").find(({ toolCallId }) => toolCallId === callId);

const callsIn = (messages: Message[]) =>
  messages.flatMap((message) => (message.role === "assistant" && message.toolCalls) || []);

const isSame = (stored: Message, sent: UserMessage) =>
  stored.id === sent.id &&
  stored.role === "user" &&
  contentToText(stored.content) === contentToText(sent.content);
