import { useAgent } from "@copilotkit/react-core/v2";

/** A call and how it ended. CopilotKit's own card would show one that may or may not have run as done. */
export function ToolCard({ name, toolCallId, parameters, result }: ToolCardProps) {
  const { agent } = useAgent();
  const ended = agent.messages.find((each) => each.role === "tool" && each.toolCallId === toolCallId);
  const { uncertain, editedArgs, status = ended ? "ended" : "waiting" } = ended?.metadata ?? {};
  return (
    <details className="card call">
      <summary>
        {name}: {uncertain ? <strong className="warning">May have run</strong> : status}
      </summary>
      <pre>{JSON.stringify(editedArgs ?? parameters, null, 2)}</pre>
      <pre>{result}</pre>
    </details>
  );
}

interface ToolCardProps {
  name: string;
  toolCallId: string;
  parameters: unknown;
  result?: string;
}
