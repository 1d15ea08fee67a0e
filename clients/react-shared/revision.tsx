import { contentToText } from "@ag-ui/client";
import { Call } from "./calls";
import { type Revision, useConversation } from "./conversation";
import { Dialog } from "./dialog";
import { useDraft } from "./drafts";

/** Edits a message, or confirms that it is answered again. Neither undoes a call, so those are listed first. */
export function RevisionDialog({ message, edit, effects }: Revision) {
  const { send, closeRevision, mayRevise } = useConversation();
  const [text, setText] = useDraft(`edit:${message.id}`, contentToText(message.content));

  function submit() {
    if (!mayRevise) throw new Error("The conversation has moved on meanwhile. Go back and look at it first.");
    const files = Array.isArray(message.content) ? message.content.filter(({ type }) => type !== "text") : [];
    // The same id with other text is how an AG-UI client says that this is an edit.
    send(edit ? { ...message, content: files.length ? [{ type: "text", text }, ...files] : text } : message);
  }

  return (
    <Dialog
      title={edit ? "Edit the message" : "Answer again?"}
      action={effects.length ? "Continue anyway" : "Send"}
      onSubmit={submit}
      onClose={closeRevision}
    >
      {edit && (
        <textarea
          aria-label="New text"
          rows={3}
          required
          value={text}
          onChange={(e) => setText(e.target.value)}
        />
      )}
      {effects.length > 0 && (
        <p className="notice warning">
          This does not undo what was done, and the agent may offer to do it again.
        </p>
      )}
      {effects.map(({ callId, tool, args }) => (
        <Call key={callId} id={callId} name={tool} args={args} open />
      ))}
    </Dialog>
  );
}
