import { useAgent } from "@copilotkit/react-core/v2";

/** The agent's tools write this state, and so does the page: the model reads the note with the next message. */
export function SharedState() {
  const { agent } = useAgent();
  const { note = "", ...rest } = agent.state ?? {};
  return (
    <aside aria-label="Shared state">
      <h2>Shared state</h2>
      <label>
        Note for the agent
        <input value={note} onChange={(event) => agent.setState({ ...rest, note: event.target.value })} />
      </label>
      <pre>{JSON.stringify(rest, null, 2)}</pre>
    </aside>
  );
}
