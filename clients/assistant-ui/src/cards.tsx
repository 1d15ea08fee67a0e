import type { ToolCallMessagePartProps } from "@assistant-ui/react";
import { useAgUiInterrupts, useAgUiSubmitInterruptResponses } from "@assistant-ui/react-ag-ui";
import { useState } from "react";
import { endings } from "./agent";
import { History, promptOf } from "./history";

/** assistant-ui turns the server's approval interrupts into its own `approval` on the call. */
export function ToolCard(call: ToolCallMessagePartProps) {
  const { toolCallId, toolName, args, result, approval, respondToApproval } = call;
  const [reason, setReason] = useState("");
  const waiting = approval && approval.approved === undefined && !approval.resolution;
  const ending = endings.get(toolCallId);
  const asked = useAgUiInterrupts().find((interrupt) => interrupt.toolCallId === toolCallId);
  return (
    <fieldset className={waiting ? "card waiting" : "card"}>
      <legend>{waiting ? promptOf(asked ?? { message: approval.prompt }) : toolName}</legend>
      {/* After someone's edit, `args` are no longer the arguments that run. */}
      <pre>{JSON.stringify(asked?.metadata?.args ?? ending?.editedArgs ?? args, null, 2)}</pre>
      {waiting && <History {...asked} />}
      {ending?.uncertain && <p className="warning">May have run</p>}
      {result !== undefined && (
        <output>{typeof result === "string" ? result : JSON.stringify(result)}</output>
      )}
      {waiting && (
        <>
          <label>
            Reason, if you decline
            <input value={reason} onChange={(event) => setReason(event.target.value)} />
          </label>
          <button type="button" className="primary" onClick={() => respondToApproval({ approved: true })}>
            Approve
          </button>
          <button
            type="button"
            onClick={() => respondToApproval({ approved: false, reason: reason || undefined })}
          >
            Decline
          </button>
        </>
      )}
    </fieldset>
  );
}

/** It leaves questions to the page, and with them any approval that is open at the same time. */
export function Questions() {
  const interrupts = useAgUiInterrupts();
  const submit = useAgUiSubmitInterruptResponses();
  if (interrupts.every(({ reason }) => reason === "tool_call")) return null;

  const answer = (form: FormData) =>
    submit(
      interrupts.map(({ id, reason }) => ({
        interruptId: id,
        status: "resolved",
        payload: reason === "input_required" ? { answer: form.get(id) } : { approved: form.has(id) },
      })),
    );

  return (
    <form className="card waiting" action={answer}>
      {interrupts.map(({ id, reason, message, metadata }) => (
        <label key={id}>
          {promptOf({ message, metadata })}
          {reason === "tool_call" && <code>{JSON.stringify(metadata?.args)}</code>}
          <History metadata={metadata} />
          <input
            name={id}
            type={reason === "input_required" ? "text" : "checkbox"}
            required={reason === "input_required"}
          />
        </label>
      ))}
      <button type="submit" className="primary">
        Answer
      </button>
    </form>
  );
}
