import { CopilotChat, CopilotKitProvider, useDefaultRenderTool } from "@copilotkit/react-core/v2";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { AnswerCards } from "./answers";
import { SharedState } from "./state";
import { Threads } from "./threads";
import { ToolCard } from "./tools";
import "@copilotkit/react-core/v2/styles.css";
import "./page.css";

// A page that names no agent gets the first one of this server.
const SERVER = "http://127.0.0.1:8000";

function Page() {
  // The thread's id lives in the address, so that a reload comes back to it.
  const [threadId, setThreadId] = useState(() =>
    remember(decodeURIComponent(location.hash.slice(1)) || crypto.randomUUID()),
  );
  useDefaultRenderTool({ render: (call) => <ToolCard {...call} /> });
  return (
    <div className="page">
      <Threads current={threadId} onOpen={(id) => setThreadId(remember(id))} />
      <main>
        <CopilotChat threadId={threadId} />
      </main>
      {/* Without the key, an open card would follow the user into a new thread. */}
      <AnswerCards key={threadId} />
      <SharedState />
    </div>
  );
}

function remember(threadId: string): string {
  history.replaceState(null, "", `#${encodeURIComponent(threadId)}`);
  return threadId;
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <CopilotKitProvider runtimeUrl={`${SERVER}/copilotkit`} enableInspector={false}>
    <Page />
  </CopilotKitProvider>,
);
