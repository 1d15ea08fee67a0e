import { useState } from "react";
import { useConversation } from "./conversation";
import { api, threadPath } from "./server";

type Rating = "up" | "down";

/** The rating that this page has given to an answer, once the server has stored it, and a function that gives one. */
export function useRating(messageId: string) {
  const { threadId, fail } = useConversation();
  const [given, setGiven] = useState<Record<string, Rating>>({});
  const path = `${threadPath(threadId)}/messages/${encodeURIComponent(messageId)}/feedback`;
  const rate = (rating: Rating) =>
    api("POST", path, { rating }).then(() => setGiven({ [messageId]: rating }), fail);
  return [given[messageId], rate] as const;
}
