import {
  CopilotChat,
  CopilotChatAssistantMessage,
  type CopilotChatAssistantMessageProps,
  CopilotChatMessageView,
  type CopilotChatMessageViewProps,
  CopilotChatView,
  type CopilotChatViewProps,
  type ReactActivityMessageRenderer,
  useAgent,
  useCopilotKit,
  useDefaultRenderTool,
  useFrontendTool,
} from "@copilotkit/react-core/v2";
import { type ComponentType, createElement, type KeyboardEvent, useState } from "react";
import { Call } from "../../react-shared/calls";
import {
  ConversationContext,
  type Library,
  useConversation,
  useNewConversation,
} from "../../react-shared/conversation";
import { useKeptComposer, useKeptFiles } from "../../react-shared/drafts";
import { ACTIVITIES, Footer } from "../../react-shared/notices";
import { TIME_ZONE } from "../../react-shared/page-tools";
import { useRating } from "../../react-shared/rating";
import { upload } from "../../react-shared/server";
import { SharedState } from "./state";

export const activityRenderers = Object.entries(ACTIVITIES).map(
  ([activityType, Activity]): ReactActivityMessageRenderer<object> => ({
    activityType,
    // CopilotKit wants a schema for the content. This one takes whatever the server sent.
    content: {
      "~standard": { version: 1, vendor: "page", validate: (value) => ({ value: value as object }) },
    },
    render: ({ content }) => createElement(Activity as ComponentType, content),
  }),
);

export function Chat({ threadId, onChange }: { threadId: string; onChange: () => void }) {
  const { copilotkit } = useCopilotKit();
  const { agent } = useAgent({ updates: [] });
  const library: Library = {
    agent,
    show: (messages) => agent.setMessages(messages),
    // `useInterrupt` would add a result of its own before the server has the answer, and lose the card on a failure.
    run(messages, answer) {
      agent.setMessages(messages);
      copilotkit.runAgent({
        agent,
        resume: answer && [{ interruptId: answer.interrupt.id, status: "resolved", payload: answer.payload }],
      });
    },
  };
  const conversation = useNewConversation(threadId, library, onChange);
  useFrontendTool({ name: TIME_ZONE.name, description: TIME_ZONE.description, handler: TIME_ZONE.run });
  useDefaultRenderTool({
    render: ({ toolCallId, name, parameters }) => (
      <Call id={toolCallId} name={name} args={parameters ?? {}} />
    ),
  });

  // CopilotChat loads its thread only once, and sends nothing if that failed. So it waits until the server answers.
  const [reached, setReached] = useState(false);
  if (!reached && ["live", "missing"].includes(conversation.feed)) setReached(true);

  async function onUpload(file: File) {
    const { source } = await upload(file);
    return { type: "url" as const, value: source.value, mimeType: source.mimeType };
  }

  return (
    <ConversationContext value={conversation}>
      <main>
        {reached ? (
          <CopilotChat
            threadId={threadId}
            chatView={View as typeof CopilotChatView}
            attachments={{ enabled: true, onUpload, onUploadFailed: conversation.fail }}
          />
        ) : (
          <Footer />
        )}
      </main>
      <SharedState />
    </ConversationContext>
  );
}

function View(props: CopilotChatViewProps) {
  const { threadId, busy, stop, fail } = useConversation();
  useKeptComposer(threadId, props.inputValue ?? "", (text) => props.onInputChange?.(text));
  const { attachments = [] } = props;
  const uploading = attachments.some(({ status }) => status === "uploading");
  const files = attachments.map(({ filename = "File", source }) => ({ name: filename, url: source.value }));
  useKeptFiles(
    threadId,
    files.filter(({ url }) => url),
    drop,
    fail,
  );

  // A drop is the only way in which a page can hand CopilotChat a file.
  function drop(file: File) {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(file);
    return props.onDrop?.(new DragEvent("drop", { dataTransfer }) as never);
  }

  // During a run, CopilotKit would take the text out of the composer and queue it where nobody sees it.
  function keepText(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <CopilotChatView
      {...props}
      isRunning={busy}
      onStop={stop}
      onSubmitMessage={uploading ? undefined : props.onSubmitMessage}
      input={{ onKeyDownCapture: busy ? keepText : undefined }}
      messageView={Messages as typeof CopilotChatMessageView}
    />
  );
}

// By default only a mouse can bring up this toolbar.
const VISIBLE = { style: { visibility: "visible" } } as const;

// A picture in the model's text could send the conversation to any address, in the picture's URL.
const NO_PICTURES = { components: { img: () => null } };

function Answer(props: CopilotChatAssistantMessageProps) {
  const { mayRevise, revise } = useConversation();
  const [rating, rate] = useRating(props.message.id);
  return (
    <CopilotChatAssistantMessage
      {...props}
      markdownRenderer={NO_PICTURES}
      onRegenerate={mayRevise ? ({ id }) => revise(id, false) : undefined}
      onThumbsUp={() => rate("up")}
      onThumbsDown={() => rate("down")}
      thumbsUpButton={{ "aria-pressed": rating === "up" }}
      thumbsDownButton={{ "aria-pressed": rating === "down" }}
    />
  );
}

function Messages(props: CopilotChatMessageViewProps) {
  const { mayRevise, revise } = useConversation();
  return (
    <>
      <CopilotChatMessageView
        {...props}
        userMessage={
          mayRevise
            ? { toolbar: VISIBLE, onEditMessage: ({ message }) => revise(message.id, true) }
            : undefined
        }
        assistantMessage={Answer as typeof CopilotChatAssistantMessage}
      />
      <Footer />
    </>
  );
}
