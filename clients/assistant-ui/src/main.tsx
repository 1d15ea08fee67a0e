import { useCallback, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { api, explain, threadPath } from "../../react-shared/server";
import { SignedIn } from "../../react-shared/sign-in";
import { type ThreadList, Threads, useThreadId } from "../../react-shared/threads";
import { AGENT, Chat } from "./chat";
import "../../react-shared/page.css";
import "./thread.css";

interface Listed {
  items: { id: string; title: string }[];
  nextCursor?: string;
}

function Page() {
  const threadId = useThreadId();
  const list = useThreadList();
  return (
    <>
      <Threads current={threadId} list={list} />
      <Chat key={threadId} threadId={threadId} onChange={list.refresh} />
    </>
  );
}

function useThreadList(): ThreadList {
  const [{ items, nextCursor }, setListed] = useState<Listed>({ items: [] });
  const [problem, setProblem] = useState<string>();
  const load = useCallback(async (cursor?: string) => {
    try {
      const page = await api<Listed>(
        "GET",
        `/threads?${new URLSearchParams({ agent: AGENT, ...(cursor && { cursor }) })}`,
      );
      setListed((old) => ({ ...page, items: cursor ? [...old.items, ...page.items] : page.items }));
      setProblem(undefined);
    } catch (error) {
      setProblem(explain(error));
    }
  }, []);
  useEffect(() => void load(), [load]);
  return {
    threads: items.map(({ id, title }) => ({ id, name: title })),
    problem,
    refresh: () => load(),
    showMore: nextCursor ? () => load(nextCursor) : undefined,
    rename: (id, title) => api("PATCH", threadPath(id), { title }),
    remove: (id) => api("DELETE", threadPath(id)),
  };
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <SignedIn>
    <Page />
  </SignedIn>,
);
