/** Requests to the server, with the user's sign-in. */

import type { ContentPart } from "@ag-ui/client";

export const SERVER = "http://127.0.0.1:8000";

export type FilePart = Exclude<ContentPart, { type: "text" }>;

/** A refused request, in the shape that `@ag-ui/client` gives its own. */
export interface Refusal extends Error {
  status?: number;
  payload?: { error?: { message: string } };
}

/** Fires `needed` when the server refuses the sign-in. */
export const signIn = new EventTarget();

/** The headers that sign a request. With an identity provider, return its token here. */
export function authorization(): Record<string, string> {
  const key = sessionStorage.getItem("key");
  return key ? { Authorization: `Bearer ${key}` } : {};
}

/** `fetch` with the sign-in, for a path on the server. It throws unless the server accepts the request. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const signed = authorization();
  const response = await fetch(SERVER + path, { ...init, headers: { ...init.headers, ...signed } });
  if (response.ok) return response;
  const payload = await response.json().catch(() => undefined);
  const refusal = Object.assign(
    new Error(payload?.error?.message ?? `The server answered ${response.status}.`),
    {
      status: response.status,
      payload,
    },
  );
  // A late refusal of the previous key must not ask for a key again.
  if (signed.Authorization === authorization().Authorization) askToSignInAfter(refusal);
  throw refusal;
}

export async function api<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const response = await request(path, { method, body: body && JSON.stringify(body) });
  return response.status === 204 ? (undefined as Answer) : response.json();
}

export const threadPath = (threadId: string) => `/threads/${encodeURIComponent(threadId)}`;

/** Stores a file, and returns the part that stands for it in a message. */
export async function upload(file: File): Promise<FilePart> {
  const body = new FormData();
  body.append("file", file);
  return (await (await request("/attachments?links=true", { method: "POST", body })).json()).part;
}

export function askToSignInAfter(error: Refusal) {
  if (error.status === 401) signIn.dispatchEvent(new CustomEvent("needed", { detail: explain(error) }));
}

/** Why a request failed, in words for the user. */
export function explain(error: unknown): string {
  const { payload, message } = error as Refusal;
  return payload?.error?.message ?? (error instanceof TypeError ? "The server cannot be reached." : message);
}
