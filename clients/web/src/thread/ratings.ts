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
  sending?: boolean;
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

  note(messageId: string, change: Rated): void {
    this.answers.set(messageId, { ...this.of(messageId), ...change });
    this.dispatchEvent(new Event("change"));
  }

  /** Stores a rating, or without one withdraws it. False if that failed, or another change is still on its way. */
  async save(messageId: string, rating?: Rating, comment?: string): Promise<boolean> {
    if (this.of(messageId).sending) return false;
    const { api, threadId } = this;
    const path = `${threadPath(threadId)}/messages/${encodeURIComponent(messageId)}/feedback`;
    this.note(messageId, { sending: true, error: undefined });
    try {
      const stored = await this.inTurn(() =>
        rating ? api.json<Feedback>("POST", path, { rating, comment }) : api.json<undefined>("DELETE", path),
      );
      this.note(messageId, { stored, sending: false });
      this.tabs?.postMessage("changed");
      this.told({ threadId, messageId, rating, comment: stored?.comment });
      return true;
    } catch (error) {
      this.note(messageId, { error: ApiError.from(error), sending: false });
      return false;
    }
  }

  private load(): void {
    const path = `me/feedback?threadId=${encodeURIComponent(this.threadId)}`;
    this.missed = false;
    this.inTurn(async () => {
      const { items } = await this.api.json<Page<Feedback>>("GET", path);
      for (const rated of this.answers.values()) rated.stored = undefined;
      for (const stored of items)
        this.answers.set(stored.messageId, { ...this.of(stored.messageId), stored });
      this.dispatchEvent(new Event("change"));
    }).catch(() => {
      this.missed = true;
    });
  }

  private inTurn<Outcome>(request: () => Promise<Outcome>): Promise<Outcome> {
    const outcome = this.queue.then(request);
    this.queue = outcome.catch(() => {});
    return outcome;
  }
}
