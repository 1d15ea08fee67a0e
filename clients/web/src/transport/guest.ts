import { allTabs } from "../ui/storage";
import { type Access, Api, ApiError } from "./api";

interface Pass {
  token: string;
  /** Halfway through its life, by this browser's clock. */
  renewAt: number;
}

const MIN_AGE_MS = 60_000;
const keyOf = (server: string) => `guest:${server}`;
let queue: Promise<unknown> = Promise.resolve();

export const forgetGuest = (server: string) => allTabs.set(keyOf(server), undefined);

/** This browser's guest token: made on first use, and renewed before it runs out. */
export async function guestToken(access: Access): Promise<string> {
  const key = keyOf(access.server);
  const held = allTabs.get<Pass>(key);
  if (held && held.renewAt > Date.now()) return held.token;
  // One at a time, also across tabs: two requests at once would make two guests, and lose one's threads.
  const work = () => renew(access, key);
  const turn = queue.then(() => navigator.locks?.request(`agui:${key}`, work).catch(work) ?? work());
  queue = turn.catch(() => {});
  return turn;
}

async function renew({ server, credentials }: Access, key: string): Promise<string> {
  const held = allTabs.get<Pass>(key);
  if (held && held.renewAt > Date.now()) return held.token;
  const headers: HeadersInit = held ? { Authorization: `Bearer ${held.token}` } : {};
  try {
    const api = new Api(() => ({ server, credentials, headers }));
    const { token, expiresAt } = await api.json<{ token: string; expiresAt: string }>("POST", "guests", {});
    const renewAt = Date.now() + Math.max(MIN_AGE_MS, (Date.parse(expiresAt) - Date.now()) / 2);
    allTabs.set(key, { token, renewAt });
    return token;
  } catch (error) {
    // It may well be valid still, and if it is not, its next use says so.
    if (held) return held.token;
    throw ApiError.from(error);
  }
}
