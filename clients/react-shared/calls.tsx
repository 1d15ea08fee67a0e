/** A tool call: what it was given, and what became of it. */

import { contentToText, type Message } from "@ag-ui/client";
import { resultOf, useConversation } from "./conversation";
import { type FilePart, SERVER } from "./server";

export const FATES = {
  waiting: "Waiting",
  running: "Running",
  done: "Done",
  declined: "Declined",
  expired: "Expired",
  failed: "Failed",
  may_have_run: "May have run",
};
export type Fate = keyof typeof FATES;

/** One argument, which the server has worded for the user. */
export interface Field {
  label: string;
  text: string;
}

/** Only the server's result can say that a call is done. Both libraries make up results of their own. */
export function Call({ id, name, args, open }: { id: string; name: string; args: object; open?: boolean }) {
  const { messages, interrupts, running } = useConversation();
  const result = resultOf(messages, id);
  const asked = interrupts.find(({ toolCallId }) => toolCallId === id);
  const facts = result?.metadata ?? asked?.metadata ?? editOf(messages, id) ?? {};
  // A front-end tool's result comes from the page, so it has no fate.
  const unstated = result ? (result.error ? "failed" : "done") : running ? "running" : "waiting";
  const fate: Fate = facts.fate ?? unstated;
  const files = Array.isArray(result?.content) ? result.content.filter((part) => part.type !== "text") : [];
  return (
    <div className="call" data-call={id}>
      <details open={open}>
        <summary>
          {readable(name)} <span className={`fate ${fate}`}>{FATES[fate]}</span>
        </summary>
        <Fields fields={facts.fields ?? fieldsOf(facts.editedArgs ?? args)} />
        {result && fate === "done" && <pre>{contentToText(result.content)}</pre>}
      </details>
      {facts.why && <p>{facts.why}</p>}
      {files.map((file) => (
        <Attachment key={file.source.value} {...describe(file)} />
      ))}
    </div>
  );
}

/** What a call runs with, if a person has changed its arguments. */
const editOf = (messages: Message[], callId: string) =>
  messages
    .filter((message) => message.role === "activity")
    .find(({ activityType, content }) => activityType === "edit" && content.toolCallId === callId)?.content;

export function Fields({ fields }: { fields: Field[] }) {
  return (
    <dl>
      {fields.map(({ label, text }) => (
        <div key={`${label}: ${text}`}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A picture, or a link to any other file. Only the server's own links are loaded. */
export function Attachment({ name, url, isImage }: { name: string; url: string; isImage: boolean }) {
  if (!url.startsWith(`${SERVER}/links/`)) return <span className="file">{name}</span>;
  return (
    <a className="file" href={url}>
      {isImage ? <img src={url} alt={name} /> : name}
    </a>
  );
}

const describe = ({ type, source, metadata }: FilePart) => ({
  name: metadata?.filename ?? "File",
  url: source.value,
  isImage: type === "image",
});

export const fieldsOf = (args: object): Field[] =>
  Object.entries(args).map(([name, value]) => ({
    label: readable(name),
    text: typeof value === "string" ? value : JSON.stringify(value),
  }));

export const readable = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
