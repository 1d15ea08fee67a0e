import { useAgent } from "@copilotkit/react-core/v2";
import { useEffect, useState } from "react";
import { useConversation } from "../../react-shared/conversation";
import { useDraft } from "../../react-shared/drafts";
import { api, explain, threadPath } from "../../react-shared/server";

const PAUSE_MS = 500;

/** The agent's tools write this state, and so does the page. An edit is kept as a draft until the server has it. */
export function SharedState() {
  const { agent } = useAgent({ updates: [] });
  const { threadId, feed, busy, state, stateVersion } = useConversation();
  const [draft, setDraft] = useDraft<string | null>(`note:${threadId}`, null);
  const [problem, setProblem] = useState<string>();
  const { note = "", ...rest } = state;
  if (draft === note) setDraft(null);

  useEffect(() => {
    if (busy) return;
    const edited = draft === null ? state : { ...state, note: draft };
    // CopilotKit sends this with the next message, also if that comes before the pause is over.
    agent.setState(edited);
    if (draft === null || feed !== "live") return;
    const save = () =>
      api("PUT", `${threadPath(threadId)}/state`, { state: edited, stateVersion }).then(
        () => setProblem(undefined),
        (error) => setProblem(explain(error)),
      );
    const timer = setTimeout(save, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [agent, threadId, feed, busy, state, stateVersion, draft]);

  return (
    <aside aria-label="Shared state">
      <details open={innerWidth >= 800}>
        <summary>Shared state</summary>
        <label>
          Note for the agent
          <input value={draft ?? String(note)} onChange={(event) => setDraft(event.target.value)} />
        </label>
        <p role="status">{draft === null ? note !== "" && "Saved." : `Not saved yet. ${problem ?? ""}`}</p>
        <pre>{JSON.stringify(rest, null, 2)}</pre>
      </details>
    </aside>
  );
}
