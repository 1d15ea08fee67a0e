import { CopilotKitProvider, useThreads } from "@copilotkit/react-core/v2";
import { createRoot } from "react-dom/client";
import { authorization, explain, SERVER } from "../../react-shared/server";
import { SignedIn } from "../../react-shared/sign-in";
import { Threads, useThreadId } from "../../react-shared/threads";
import { activityRenderers, Chat } from "./chat";
import "@copilotkit/react-core/v2/styles.css";
import "../../react-shared/page.css";

function Page() {
  const threadId = useThreadId();
  // A page that names no agent gets the server's first one, under this id.
  const found = useThreads({ agentId: "default" });
  const list = {
    threads: found.threads,
    problem: found.error ? explain(found.error) : undefined,
    refresh: found.refetchThreads,
    showMore: found.hasMoreThreads ? found.fetchMoreThreads : undefined,
    rename: found.renameThread,
    remove: found.deleteThread,
  };
  return (
    <>
      <Threads current={threadId} list={list} />
      <Chat key={threadId} threadId={threadId} onChange={list.refresh} />
    </>
  );
}

// CopilotKit's dark theme follows this class.
const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark", dark.matches);
document.documentElement.classList.toggle("dark", dark.matches);

createRoot(document.getElementById("root") as HTMLElement).render(
  <SignedIn>
    <CopilotKitProvider
      runtimeUrl={`${SERVER}/copilotkit`}
      headers={authorization}
      renderActivityMessages={activityRenderers}
      enableInspector={false}
    >
      <Page />
    </CopilotKitProvider>
  </SignedIn>,
);
