import { type Interrupt, useInterrupt } from "@copilotkit/react-core/v2";
import { useId, useState } from "react";
import { History, promptOf } from "./history";

/** Shows a card in the chat for each open interrupt. CopilotKit resumes once all of them have an answer. */
export function AnswerCards() {
  useInterrupt({
    render: ({ interrupts, resolve }) => (
      <>
        {interrupts.map((interrupt) => (
          <Card
            key={interrupt.id}
            interrupt={interrupt}
            resolve={(answer) => resolve(answer, interrupt.id)}
          />
        ))}
      </>
    ),
  });
  return null;
}

function Card({ interrupt, resolve }: { interrupt: Interrupt; resolve: (answer: object) => void }) {
  const [text, setText] = useState("");
  const [answered, setAnswered] = useState(false);
  const list = useId();
  const isQuestion = interrupt.reason === "input_required";
  const answer = (payload: object) => {
    setAnswered(true);
    resolve(payload);
  };
  return (
    <fieldset className="card" disabled={answered}>
      <legend>{promptOf(interrupt)}</legend>
      {!isQuestion && <pre>{JSON.stringify(interrupt.metadata?.args, null, 2)}</pre>}
      <History {...interrupt} />
      <label>
        {isQuestion ? "Your answer" : "Reason, if you decline"}
        <input value={text} list={list} onChange={(event) => setText(event.target.value)} />
      </label>
      <datalist id={list}>
        {interrupt.metadata?.options?.map((option: string) => (
          <option key={option} value={option} />
        ))}
      </datalist>
      {isQuestion ? (
        <button
          type="button"
          className="primary"
          disabled={!text.trim()}
          onClick={() => answer({ answer: text })}
        >
          Answer
        </button>
      ) : (
        <>
          <button type="button" className="primary" onClick={() => answer({ approved: true })}>
            Approve
          </button>
          <button type="button" onClick={() => answer({ approved: false, reason: text || undefined })}>
            Decline
          </button>
        </>
      )}
    </fieldset>
  );
}
