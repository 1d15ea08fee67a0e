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
