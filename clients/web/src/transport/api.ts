import { parseExact } from "./json";

export type HeaderSource = HeadersInit | (() => HeadersInit | Promise<HeadersInit>);

export interface Access {
  /** The server's address, with any prefix that it is mounted under. */
  server: string;
  headers?: HeaderSource;
  credentials?: RequestCredentials;
}

export interface Page<Item> {
  items: Item[];
  nextCursor?: string;
}

export class ApiError extends Error {
  constructor(
    /** 0 when the server could not be reached. */
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }

  static from(error: unknown): ApiError {
    if (error instanceof ApiError) return error;
    return new ApiError(0, "unreachable", error instanceof Error ? error.message : String(error));
  }

  get passing(): boolean {
    return this.status === 0 || this.status >= 502;
  }
}

/** The code of a server under `--reload` whose project has a mistake. It is down until that is fixed. */
export const START_FAILED = "start_failed";

/** Whether an error's own words should be left out: its outage is over, or the chat shows its cause elsewhere. */
export const needsNoWords = (error: { status: number; code?: string } | undefined, reachable?: boolean) =>
  (error?.status === 0 && reachable) || error?.code === START_FAILED;

const TIMEOUT_MS = 30_000;
const RETRY_DELAYS_MS = [300, 1000, 2000, 4000];

export function newId(prefix: string): string {
  // crypto.randomUUID is missing on plain HTTP.
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return `${prefix}_${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

export const resolved = async (source?: HeaderSource) =>
  new Headers(typeof source === "function" ? await source() : source);

export const threadPath = (id: string) => `threads/${encodeURIComponent(id)}`;

/** Requests to one server. `access` is read anew for each, so that a refreshed token is used. */
export class Api {
  constructor(
    readonly access: () => Access,
    private readonly onUnauthorized: (error: ApiError) => void = () => {},
    private readonly onContact: (reached: boolean, mistake?: ApiError) => void = () => {},
  ) {}

  /** Where a request goes, and what signs it. */
  async addressed(path: string) {
    const { server, headers: source, credentials } = this.access();
    return { url: `${server.replace(/\/$/, "")}/${path}`, headers: await resolved(source), credentials };
  }

  refusal(status: number, body?: { error?: { code?: string; message?: string } }): ApiError {
    const { code = "http_error", message = `HTTP ${status}` } = body?.error ?? {};
    const error = new ApiError(status, code, message);
    if (status === 401) this.onUnauthorized(error);
    return error;
  }

  async open(path: string, init: RequestInit = {}): Promise<Response> {
    let response: Response;
    try {
      const { url, headers, credentials } = await this.addressed(path);
      for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
      // With a cache, browsers make one tab's stream wait for another's.
      response = await fetch(url, { ...init, headers, credentials, cache: "no-store" });
    } catch (error) {
      const cause = ApiError.from(error);
      const calledOff = error instanceof DOMException && error.name === "AbortError";
      if (cause.status === 0 && !calledOff) this.onContact(false);
      throw cause;
    }
    if (response.ok) {
      this.onContact(true);
      return response;
    }
    const refusal = this.refusal(response.status, await response.json().catch(() => ({})));
    if (refusal.code === START_FAILED) this.onContact(false, refusal);
    else this.onContact(true);
    throw refusal;
  }

  async json<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
    const response = await this.open(path, {
      method,
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...(body !== undefined && {
        body: JSON.stringify(body),
        headers: { "Content-Type": "application/json" },
      }),
    });
    return (response.status === 204 ? undefined : parseExact(await response.text())) as Answer;
  }

  /** Posts a body that is harmless to repeat, since it names its run, and repeats it through a short outage. */
  async deliver(path: string, body: { runId: string }): Promise<void> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.json("POST", `${path}?stream=false`, body);
      } catch (error) {
        const delay = RETRY_DELAYS_MS[attempt];
        if (delay === undefined || !ApiError.from(error).passing) throw ApiError.from(error);
        await new Promise((resolve) => setTimeout(resolve, delay));
      }
    }
  }
}
