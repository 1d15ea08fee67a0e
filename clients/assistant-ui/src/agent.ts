import { HttpAgent } from "@ag-ui/client";

export const agent = new HttpAgent({ url: "http://127.0.0.1:8000/agents/bank" });

/** How each call ended, by its id. assistant-ui drops this metadata of a result. */
export const endings = new Map<string, { uncertain?: boolean; editedArgs?: object } | undefined>();

agent.subscribe({
  onToolCallResultEvent({ event }) {
    endings.set(event.toolCallId, event.metadata);
  },
  onMessagesSnapshotEvent({ event }) {
    for (const message of event.messages)
      if (message.role === "tool") endings.set(message.toolCallId, message.metadata);
  },
});
