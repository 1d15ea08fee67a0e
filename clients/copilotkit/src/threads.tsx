import { useAgent, useThreads } from "@copilotkit/react-core/v2";
import { useEffect } from "react";

export function Threads({ current, onOpen }: { current: string; onOpen: (threadId: string) => void }) {
  const { agent } = useAgent();
  const list = useThreads({ agentId: "default" });
  const { refetchThreads } = list;

  // The server pushes no changes to this list, so it is fetched again after each of them.
  useEffect(
    () => agent.subscribe({ onRunStartedEvent: () => refetchThreads() }).unsubscribe,
    [agent, refetchThreads],
  );

  async function archive(threadId: string) {
    await list.archiveThread(threadId);
    refetchThreads();
    if (threadId === current) onOpen(crypto.randomUUID());
  }

  return (
    <nav aria-label="Threads">
      <button type="button" className="primary" onClick={() => onOpen(crypto.randomUUID())}>
        New thread
      </button>
      {list.error && <p role="alert">{list.error.message}</p>}
      <ul>
        {list.threads.map(({ id, name }) => (
          <li key={id}>
            <button type="button" aria-current={id === current} onClick={() => onOpen(id)}>
              {name || "Untitled"}
            </button>
            <button type="button" aria-label={`Archive ${name}`} title="Archive" onClick={() => archive(id)}>
              ×
            </button>
          </li>
        ))}
      </ul>
      {list.hasMoreThreads && (
        <button type="button" onClick={list.fetchMoreThreads}>
          Older threads
        </button>
      )}
    </nav>
  );
}
