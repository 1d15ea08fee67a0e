import {
  type Attachment as Attached,
  AttachmentPrimitive,
  ComposerPrimitive,
  type DataMessagePartProps,
  MessagePrimitive,
  ThreadPrimitive,
  type ToolCallMessagePartProps,
  useAui,
  useAuiEvent,
  useAuiState,
} from "@assistant-ui/react";
import { MarkdownTextPrimitive } from "@assistant-ui/react-markdown";
import remarkGfm from "remark-gfm";
import { Attachment, Call } from "../../react-shared/calls";
import { useConversation } from "../../react-shared/conversation";
import { useKeptComposer, useKeptFiles } from "../../react-shared/drafts";
import { ACTIVITIES, Footer } from "../../react-shared/notices";
import { useRating } from "../../react-shared/rating";

const activities = Object.entries(ACTIVITIES).map(([type, Activity]) => [
  `agui-activity/${type}`,
  ({ data }: DataMessagePartProps) => <Activity {...data} />,
]);

const PARTS = {
  // A picture in the model's text could send the conversation to any address, in the picture's URL.
  Text: () => (
    <MarkdownTextPrimitive remarkPlugins={[remarkGfm]} disallowedElements={["img"]} smooth={false} />
  ),
  tools: {
    Fallback: ({ toolCallId, toolName, args }: ToolCallMessagePartProps) => (
      <Call id={toolCallId} name={toolName} args={args} />
    ),
  },
  data: { by_name: Object.fromEntries(activities) },
};

export function Thread() {
  return (
    <ThreadPrimitive.Root asChild>
      <main>
        <ThreadPrimitive.Viewport className="messages">
          <ThreadPrimitive.Messages>{() => <Message />}</ThreadPrimitive.Messages>
          <Footer />
        </ThreadPrimitive.Viewport>
        <Composer />
      </main>
    </ThreadPrimitive.Root>
  );
}

function Message() {
  const { mayRevise, revise } = useConversation();
  const { id, role, content } = useAuiState(({ message }) => message);
  const isUser = role === "user";
  return (
    <MessagePrimitive.Root className={role}>
      <div className="said">
        <MessagePrimitive.Attachments>
          {({ attachment }) => <Attachment {...describe(attachment)} />}
        </MessagePrimitive.Attachments>
        <MessagePrimitive.Parts components={isUser ? undefined : PARTS} />
      </div>
      {/* assistant-ui's own Edit and Reload would not wait for the warning about effects. */}
      {(isUser || content.at(-1)?.type === "text") && (
        <div className="tools">
          <button type="button" disabled={!mayRevise} onClick={() => revise(id, isUser)}>
            {isUser ? "Edit" : "Regenerate"}
          </button>
          {!isUser && <Thumbs messageId={id} />}
        </div>
      )}
    </MessagePrimitive.Root>
  );
}

/** assistant-ui's own feedback adapter would show a rating as given even if the server refused it. */
function Thumbs({ messageId }: { messageId: string }) {
  const { busy } = useConversation();
  const [rating, rate] = useRating(messageId);
  return (["up", "down"] as const).map((each) => (
    <button
      key={each}
      type="button"
      disabled={busy}
      aria-pressed={rating === each}
      onClick={() => rate(each)}
    >
      {each === "up" ? "Good response" : "Bad response"}
    </button>
  ));
}

function describe({ name, content: [part] = [] }: Attached) {
  const url = part?.type === "image" ? part.image : part?.type === "file" ? part.data : "";
  return { name, url, isImage: part?.type === "image" };
}

function Composer() {
  const { threadId, feed, busy, stop, fail } = useConversation();
  const aui = useAui();
  const text = useAuiState(({ composer }) => composer.text);
  useKeptComposer(threadId, text, (kept) => aui.composer.setText(kept));
  const files = useAuiState(({ composer }) => composer.attachments);
  useKeptFiles(threadId, files.map(describe), (file) => aui.composer.addAttachment(file), fail);
  useAuiEvent("composer.attachmentAddError", ({ message }) => fail(new Error(message)));
  const mustWait = busy || feed === "connecting";
  return (
    <ComposerPrimitive.Root className="composer" onSubmit={(event) => mustWait && event.preventDefault()}>
      <div className="actions">
        <ComposerPrimitive.Attachments>
          {({ attachment }) => (
            <AttachmentPrimitive.Remove aria-label={`Remove ${attachment.name}`}>
              {attachment.name} ×
            </AttachmentPrimitive.Remove>
          )}
        </ComposerPrimitive.Attachments>
      </div>
      <ComposerPrimitive.AddAttachment>Attach</ComposerPrimitive.AddAttachment>
      <ComposerPrimitive.Input
        aria-label="Message"
        placeholder="Send a message"
        cancelOnEscape={false}
        autoFocus
      />
      {/* assistant-ui's Cancel only hangs up, and would show a run as stopped that goes on. */}
      {busy ? (
        <button type="button" onClick={stop}>
          Stop
        </button>
      ) : (
        <ComposerPrimitive.Send className="primary" disabled={mustWait}>
          Send
        </ComposerPrimitive.Send>
      )}
    </ComposerPrimitive.Root>
  );
}
