/** The list of threads, and which of them is open. That is in the address, so a reload comes back to it. */

import { useEffect, useState, useSyncExternalStore } from "react";
import { Dialog } from "./dialog";

export interface Entry {
  id: string;
  name: string | null;
}

export interface ThreadList {
  threads: Entry[];
  problem?: string;
  refresh(): void;
  /** Absent when there are no more. */
  showMore?: () => void;
  rename(id: string, name: string): Promise<unknown>;
  remove(id: string): Promise<unknown>;
}

const addressOf = (threadId: string) => `#${new URLSearchParams({ thread: threadId })}`;
const inAddress = () => new URLSearchParams(location.hash.slice(1)).get("thread");

function onNavigation(changed: () => void) {
  addEventListener("hashchange", changed);
  return () => removeEventListener("hashchange", changed);
}

export function useThreadId(): string {
  const threadId = useSyncExternalStore(onNavigation, inAddress) || unusedId();
  useEffect(() => history.replaceState(null, "", addressOf(threadId)));
  return threadId;
}

/** The id of the next new thread. It stays the same until the server has it, so what was typed there is found again. */
function unusedId(): string {
  const threadId = sessionStorage.getItem("unused") ?? crypto.randomUUID();
  sessionStorage.setItem("unused", threadId);
  return threadId;
}

export const isUnused = (threadId: string) => threadId === sessionStorage.getItem("unused");
export const markUsed = (threadId: string) => isUnused(threadId) && sessionStorage.removeItem("unused");
const openNew = () => location.assign(addressOf(unusedId()));

export function Threads({ current, list }: { current: string; list: ThreadList }) {
  const [renaming, setRenaming] = useState<Entry>();
  const [deleting, setDeleting] = useState<Entry>();
  const [expanded, setExpanded] = useState(false);

  async function remove(threadId: string) {
    await list.remove(threadId);
    list.refresh();
    if (threadId === current) openNew();
  }

  return (
    <nav aria-label="Conversations">
      <div className="actions">
        <button type="button" className="primary" onClick={openNew}>
          New conversation
        </button>
        <button
          type="button"
          className="narrow"
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        >
          Conversations
        </button>
      </div>
      <ul className={expanded ? undefined : "wide"}>
        {list.threads.map(({ id, name }) => (
          <li key={id}>
            <a href={addressOf(id)} aria-current={id === current} onClick={() => setExpanded(false)}>
              {name || "Untitled"}
            </a>
            <button
              type="button"
              aria-label={`Rename ${name}`}
              title="Rename"
              onClick={() => setRenaming({ id, name })}
            >
              ✎
            </button>
            <button
              type="button"
              aria-label={`Delete ${name}`}
              title="Delete"
              onClick={() => setDeleting({ id, name })}
            >
              ×
            </button>
          </li>
        ))}
        {list.showMore && (
          <li>
            <button type="button" onClick={list.showMore}>
              Older conversations
            </button>
          </li>
        )}
        {list.problem && <li>{list.problem}</li>}
      </ul>
      {renaming && (
        <Dialog
          title="Rename the conversation"
          action="Rename"
          onSubmit={() => list.rename(renaming.id, renaming.name ?? "").then(list.refresh)}
          onClose={() => setRenaming(undefined)}
        >
          <input
            aria-label="Name"
            required
            value={renaming.name ?? ""}
            onChange={(event) => setRenaming({ ...renaming, name: event.target.value })}
          />
        </Dialog>
      )}
      {deleting && (
        <Dialog
          title={`Delete “${deleting.name || "Untitled"}”?`}
          action="Delete"
          onSubmit={() => remove(deleting.id)}
          onClose={() => setDeleting(undefined)}
        >
          <p>Its messages are gone for good. What its tools did is not undone.</p>
        </Dialog>
      )}
    </nav>
  );
}
