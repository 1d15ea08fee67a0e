import { thisTab } from "../ui/storage";
import type { Viewer } from "./types";

/** Where the tab keeps a draft or an outbox. */
export const unsentKey = (server: string, name: string) => `unsent:${server} ${name}`;

/** Forgets what another user left unsent in this tab, and says whether it did. A guest's is kept, as they may sign in. */
export function forgetOthersUnsent(server: string, viewer: Viewer): boolean {
  const last = thisTab.get<string>(`user:${server}`);
  thisTab.set(`user:${server}`, viewer.guest ? undefined : viewer.id);
  if (last === undefined || last === viewer.id) return false;
  for (const key of thisTab.keys(unsentKey(server, ""))) thisTab.set(key, undefined);
  return true;
}
