/** A card for each approval and question that is open. It goes only when the server has taken its answer. */

import type { Interrupt } from "@ag-ui/client";
import { type SubmitEvent, useEffect, useState } from "react";
import { FATES, type Fate, type Field, Fields, fieldsOf } from "./calls";
import { useConversation } from "./conversation";
import { useDraft } from "./drafts";

const SETTLE_MS = 400;

/** The parts of an interrupt's `metadata` that a card shows. */
interface Facts {
  kind?: string;
  title?: string;
  reason?: string;
  fields?: Field[];
  details?: object;
  options?: string[];
  problem?: string;
  restoredAt?: string;
  repeats?: { callId: string; at: string; fate: Fate; fields: Field[] }[];
  editedBy?: string;
  changes?: { label: string; before?: string; after?: string }[];
  roles?: string[];
  quorum?: number;
  approvedBy?: string[];
  deadline?: string;
}

export function Interrupts() {
  const { interrupts, sending, messages } = useConversation();
  // When a card goes, the next one moves into its place. A click that was meant for the first must not approve it.
  const ids = interrupts.map(({ id }) => id).join();
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(ids), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [ids]);
  const isHeld = ids && messages.findLast(({ role }) => role !== "activity")?.role === "user";
  return (
    <>
      {isHeld && <p className="notice">Your message is held. The agent reads it once this is answered.</p>}
      {interrupts.map((interrupt) => (
        <Card key={interrupt.id} interrupt={interrupt} disabled={sending || settled !== ids} />
      ))}
    </>
  );
}

function Card({ interrupt, disabled }: { interrupt: Interrupt; disabled: boolean }) {
  const { answer } = useConversation();
  const [text, setText] = useDraft(`answer:${interrupt.id}`, "");
  const facts: Facts = interrupt.metadata ?? {};
  const button = (label: string, payload: object, className?: string) => (
    <button key={label} type="button" {...{ className, disabled }} onClick={() => answer(interrupt, payload)}>
      {label}
    </button>
  );
  const input = (label: string) => (
    <label>
      {label}
      <input value={text} onChange={(event) => setText(event.target.value)} />
    </label>
  );

  if (facts.kind === "question") {
    const submit = (event: SubmitEvent) => {
      event.preventDefault();
      answer(interrupt, { answer: text });
    };
    return (
      <form className="card" aria-label="Question" onSubmit={submit}>
        <h2>{interrupt.message}</h2>
        <div className="actions">{facts.options?.map((option) => button(option, { answer: option }))}</div>
        {input("Your answer")}
        <button type="submit" className="primary" disabled={disabled || !text.trim()}>
          Answer
        </button>
      </form>
    );
  }
  const inDoubt = facts.kind === "unknown_outcome";
  return (
    <section className="card" aria-label="Approval">
      <h2>{facts.kind === "paused" ? interrupt.message : (facts.reason ?? facts.title)}</h2>
      <Fields fields={[...(facts.fields ?? []), ...fieldsOf(facts.details ?? {})]} />
      <Warnings {...facts} />
      {input("Reason, if you decline")}
      <div className="actions">
        {button(inDoubt ? "Run it again" : "Approve", { approved: true }, "primary")}
        {button(inDoubt ? "Don't run it again" : "Decline", { approved: false, reason: text || undefined })}
      </div>
    </section>
  );
}

/** What an approver must know before deciding. */
function Warnings(facts: Facts) {
  const {
    kind,
    restoredAt,
    editedBy,
    changes,
    repeats,
    roles,
    quorum = 1,
    approvedBy = [],
    deadline,
  } = facts;
  const doubt = restoredAt
    ? `The database was restored from an earlier copy on ${when(restoredAt)}`
    : kind === "unknown_outcome" && "The server stopped during this call";
  return (
    <>
      {doubt && <p className="notice warning">{doubt}, so it may have run already. Check first.</p>}
      {editedBy && (
        <div className="notice warning">
          {editedBy} changed this request.
          {changes?.map(({ label, before = "nothing", after = "nothing" }) => (
            <div key={label}>{`${label}: from ${before} to ${after}`}</div>
          ))}
        </div>
      )}
      {repeats && (
        <div className="notice warning" role="note">
          <strong>This may repeat an earlier action.</strong>
          {repeats.map(({ callId, at, fate, fields }) => (
            <div key={callId}>
              {fate === "waiting" ? "Was waiting too, and may have run since" : FATES[fate]}, {when(at)}
              <Fields fields={fields} />
            </div>
          ))}
        </div>
      )}
      {!!roles?.length && <p>It needs someone with the role {roles.join(" or ")}.</p>}
      {quorum > 1 && <p>{`It has ${approvedBy.length} of ${quorum} approvals. ${approvedBy.join(", ")}`}</p>}
      {deadline && <p>It expires on {when(deadline)}.</p>}
      {facts.problem && <p role="alert">{facts.problem}</p>}
    </>
  );
}

const when = (time: string) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
