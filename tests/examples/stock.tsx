// assistant-ui as its documentation sets it up, with no code that knows of this server.
import { HttpAgent } from "@ag-ui/client";
import { AssistantRuntimeProvider, ComposerPrimitive, MessagePrimitive, ThreadPrimitive } from "@assistant-ui/react";
import { useAgUiInterrupts, useAgUiRuntime, useAgUiSubmitInterruptResponses } from "@assistant-ui/react-ag-ui";
import { createRoot } from "react-dom/client";

const agent = new HttpAgent({
  url: "http://127.0.0.1:8000/agents/bank",
  headers: { Authorization: `Bearer ${location.hash.slice(1)}` },
});

const Call = ({ toolName, args, approval, respondToApproval }) => (
  <li>
    {toolName}
    {approval && approval.approved === undefined && (
      <input type="button" value={`Approve ${args.payee}`} onClick={() => respondToApproval({ approved: true })} />
    )}
  </li>
);

function AnswerAll() {
  const interrupts = useAgUiInterrupts();
  const submit = useAgUiSubmitInterruptResponses();
  const answers = interrupts.map(({ id, reason }) => ({
    interruptId: id,
    status: "resolved",
    payload: reason === "input_required" ? { answer: "checking" } : { approved: true },
  }));
  return <input type="button" value={`Answer ${answers.length}`} onClick={() => submit(answers)} />;
}

const Page = () => (
  <AssistantRuntimeProvider runtime={useAgUiRuntime({ agent })}>
    <ThreadPrimitive.Messages>
      {() => <MessagePrimitive.Parts components={{ tools: { Fallback: Call } }} />}
    </ThreadPrimitive.Messages>
    <AnswerAll />
    <ComposerPrimitive.Root>
      <ComposerPrimitive.Input />
      <ComposerPrimitive.Send>Send</ComposerPrimitive.Send>
    </ComposerPrimitive.Root>
  </AssistantRuntimeProvider>
);

createRoot(document.getElementById("root")).render(<Page />);
