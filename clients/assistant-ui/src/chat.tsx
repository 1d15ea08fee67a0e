import { HttpAgent, type Message } from "@ag-ui/client";
import {
  type AssistantRuntime,
  AssistantRuntimeProvider,
  type AttachmentAdapter,
  type ThreadMessageLike,
  useAssistantTool,
} from "@assistant-ui/react";
import { fromAgUiMessages, useAgUiRuntime, useAgUiSubmitInterruptResponses } from "@assistant-ui/react-ag-ui";
import { useState } from "react";
import { ConversationContext, type Library, useNewConversation } from "../../react-shared/conversation";
import { TIME_ZONE } from "../../react-shared/page-tools";
import { request, upload } from "../../react-shared/server";
import { Thread } from "./thread";

export const AGENT = "bank";

interface Props {
  threadId: string;
  onChange: () => void;
}

const attachments: AttachmentAdapter = {
  accept: "*",
  // The file is uploaded as it is added, so that a refusal comes before the message is sent.
  async add({ file }) {
    const { source } = await upload(file);
    const { value: data, mimeType = file.type } = source;
    return {
      id: crypto.randomUUID(),
      type: "file",
      name: file.name,
      file,
      content: [{ type: "file", filename: file.name, data, mimeType }],
      status: { type: "requires-action", reason: "composer-send" },
    };
  },
  send: async (added) => ({ ...added, content: added.content ?? [], status: { type: "complete" } }),
  remove: async () => {},
};

const timeZone = {
  toolName: TIME_ZONE.name,
  description: TIME_ZONE.description,
  parameters: { type: "object", properties: {} } as const,
  execute: TIME_ZONE.run,
};

export function Chat(props: Props) {
  // With `continue`, a reload does not stop the run. With `links`, an <img> can load the thread's pictures.
  const url = `/agents/${AGENT}?on_disconnect=continue&links=true`;
  const [agent] = useState(() => new HttpAgent({ url, threadId: props.threadId, fetch: request }));
  const runtime = useAgUiRuntime({ agent, adapters: { attachments } });
  return (
    <AssistantRuntimeProvider runtime={runtime}>
      <InStep {...props} agent={agent} runtime={runtime} />
    </AssistantRuntimeProvider>
  );
}

function InStep({
  threadId,
  onChange,
  agent,
  runtime,
}: Props & { agent: HttpAgent; runtime: AssistantRuntime }) {
  useAssistantTool(timeZone);
  const submit = useAgUiSubmitInterruptResponses();
  /** Replaces what the thread shows, and returns the id of its last message. */
  function show(messages: Message[]) {
    const converted = fromAgUiMessages(messages.flatMap(withHolder));
    runtime.thread.reset(converted.map(neverRun));
    return converted.at(-1)?.id ?? null;
  }
  const library: Library = {
    agent,
    show,
    run(messages, answer) {
      if (!answer) return runtime.thread.startRun({ parentId: show(messages) });
      // assistant-ui wants answers to all the interrupts on its last message, so that gets only this one.
      const { interrupt, payload } = answer;
      const metadata = { custom: { agui: { interrupts: [interrupt] } } };
      show([...messages, { id: interrupt.id, role: "assistant", metadata }]);
      // The conversation hears of a failure from the agent, and shows it.
      submit([{ interruptId: interrupt.id, status: "resolved", payload }]).catch(console.error);
    },
  };
  return (
    <ConversationContext value={useNewConversation(threadId, library, onChange)}>
      <Thread />
    </ConversationContext>
  );
}

/** assistant-ui puts an activity into the last assistant message, so one that follows the user needs its own. */
function withHolder(message: Message, index: number, all: Message[]): Message[] {
  const isAlone = message.role === "activity" && (all[index - 1]?.role ?? "user") === "user";
  return isAlone ? [{ id: `${message.id}:holder`, role: "assistant" }, message] : [message];
}

/** assistant-ui would run a front-end call of the history that has no result yet, in every tab that shows it. */
function neverRun(message: ThreadMessageLike): ThreadMessageLike {
  if (typeof message.content === "string") return message;
  const content = message.content.map((part) =>
    part.type === "tool-call" ? { ...part, providerExecuted: true } : part,
  );
  return { ...message, content };
}
