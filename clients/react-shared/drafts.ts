/** What someone has typed, kept in the tab's storage so that a reload or another thread does not lose it. */

import { useEffect, useEffectEvent, useState } from "react";

/** Like `useState`, but the value outlives the page. The key must not change while the component lives. */
export function useDraft<Value>(key: string, blank: Value) {
  const [value, setValue] = useState<Value>(() => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? blank);
  const text = JSON.stringify(value);
  const isBlank = text === JSON.stringify(blank);
  useEffect(() => {
    if (isBlank) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  }, [key, text, isBlank]);
  return [value, setValue] as const;
}

/** Keeps the text of a composer that has its own state, and puts it back when the composer appears. */
export function useKeptComposer(threadId: string, text: string, setText: (text: string) => void) {
  const [kept, keep] = useDraft(`composer:${threadId}`, "");
  const restore = useEffectEvent(() => kept && setText(kept));
  useEffect(() => void restore(), []);
  useEffect(() => keep(text), [keep, text]);
}

export interface AttachedFile {
  name: string;
  /** The signed link that its upload gave. */
  url: string;
}

/** Does the same for a composer's files. Only their links are kept, and each file is fetched to attach it again. */
export function useKeptFiles(
  threadId: string,
  files: AttachedFile[],
  attach: (file: File) => unknown,
  onLost: (error: Error) => void,
) {
  const [kept, keep] = useDraft<AttachedFile[]>(`files:${threadId}`, []);
  const [restored, setRestored] = useState(false);
  const restore = useEffectEvent(async () => {
    for (const { name, url } of kept) {
      const response = await fetch(url).catch(() => undefined);
      const blob = response?.ok && (await response.blob());
      if (blob) await attach(new File([blob], name, { type: blob.type }));
      else onLost(new Error(`${name} is no longer attached. Attach it again.`));
    }
  });
  useEffect(() => void restore().finally(() => setRestored(true)), []);
  const listed = JSON.stringify(files);
  useEffect(() => void (restored && keep(JSON.parse(listed))), [keep, restored, listed]);
}
