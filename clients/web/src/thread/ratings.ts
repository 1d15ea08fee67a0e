import { type Api, ApiError, type Page, threadPath } from "../transport/api";

export type Rating = "up" | "down";

/** A rating as the host page is told of it. One that was withdrawn has no `rating`. */
export interface Feedback {
  threadId: string;
  messageId: string;
  rating?: Rating;
  comment?: string;
}

/** What the chat holds for one answer. It is kept here, because the answer's buttons go while a run adds to it. */
export interface Rated {
  stored?: Feedback;
  /** The text in the comment's box, for as long as that is open. */
  draft?: string;
  error?: ApiError;
}

/** The reader's own ratings in one thread. One request loads them all, and `change` fires when there is news. */
export class Ratings extends EventTarget {
  private readonly answers = new Map<string, Rated>();
  private readonly lifetime = new AbortController();
  /** Tells the reader's other tabs that they should load the ratings again. */
  private tabs?: BroadcastChannel;
  /** Requests go one at a time, so that an older list never overwrites a newer rating. */
  private queue: Promise<unknown> = Promise.resolve();
  private missed = false;
  /** The messages that a client imported, which cannot be rated. It is unknown until the first request has ended. */
  private imported?: ReadonlySet<string>;

  constructor(
    private readonly api: Api,
    private readonly threadId: string,
    private readonly told: (feedback: Feedback) => void,
  ) {
    super();
  }

  /** Loads them when the first thumbs are shown, so that a chat without any asks for nothing. */
  watch(): void {
    const { signal } = this.lifetime;
    if (this.tabs || signal.aborted) return;
    this.tabs = new BroadcastChannel(`agui-feedback:${this.threadId}`);
    this.tabs.onmessage = () => this.load();
    document.addEventListener("visibilitychange", () => document.hidden || this.load(), { signal });
    this.load();
  }

  /** Loads them again if an outage kept the last request from its answer. */
  catchUp(): void {
    if (this.missed) this.load();
  }

  close(): void {
    this.lifetime.abort();
    this.tabs?.close();
    this.tabs = undefined;
  }

  of(messageId: string): Rated {
    return this.answers.get(messageId) ?? {};
  }

  takesRating(messageId: string): boolean {
    return this.imported?.has(messageId) === false;
  }

  /** Closes the comment boxes in which nothing is typed, so that they do not pile up as the chat goes on. */
  closeEmptyBoxes(): void {
    for (const [id, { draft }] of this.answers) if (draft === "") this.note(id, { draft: undefined });
  }

  note(messageId: string, change: Rated): void {
    this.answers.set(messageId, { ...this.of(messageId), ...change });
    this.dispatchEvent(new Event("change"));
  }

  /** Stores a rating, or without one withdraws it. Without a comment, the stored one stays. False if that failed. */
  async save(messageId: string, rating?: Rating, comment?: string): Promise<boolean> {
    const { api, threadId } = this;
    const path = `${threadPath(threadId)}/messages/${encodeURIComponent(messageId)}/feedback`;
    this.note(messageId, { error: undefined });
    try {
      const stored = await this.inTurn(async () => {
        const body = rating && { rating, comment: comment ?? this.of(messageId).stored?.comment };
        const stored = await api.json<Feedback | undefined>(body ? "POST" : "DELETE", path, body);
        this.note(messageId, { stored, error: undefined });
        return stored;
      });
      this.tabs?.postMessage("changed");
      this.told({ threadId, messageId, rating, comment: stored?.comment });
      return true;
    } catch (error) {
      const refusal = ApiError.from(error);
      this.note(messageId, { error: refusal });
      // The message was imported after the ratings were loaded.
      if (refusal.code === "not_an_answer") this.load();
      return false;
    }
  }

  private load(): void {
    const path = `me/feedback?threadId=${encodeURIComponent(this.threadId)}`;
    this.missed = false;
    this.inTurn(async () => {
      const { items, imported } = await this.api.json<Page<Feedback> & { imported: string[] }>("GET", path);
      this.imported = new Set(imported);
      for (const rated of this.answers.values()) rated.stored = undefined;
      for (const stored of items)
        this.answers.set(stored.messageId, { ...this.of(stored.messageId), stored });
      this.dispatchEvent(new Event("change"));
    }).catch(() => {
      this.missed = true;
      this.imported ??= new Set();
      this.dispatchEvent(new Event("change"));
    });
  }

  private inTurn<Outcome>(request: () => Promise<Outcome>): Promise<Outcome> {
    const outcome = this.queue.then(request);
    this.queue = outcome.catch(() => {});
    return outcome;
  }
}
