import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { WireEvent } from "../thread/types";
import { type Api, ApiError, threadPath } from "./api";
import { parseExact } from "./json";
import { takeSlot } from "./slots";

export type Connection = "connecting" | "live" | "reconnecting" | "refused" | "missing";

export interface FeedListener {
  event(event: WireEvent): void;
  connection(state: Connection, error?: ApiError): void;
  /** Whether to stay connected although the page is hidden. */
  busy(): boolean;
}

/** The server pings every 15 s, so this much silence is a connection that died unnoticed. */
const SILENCE_MS = 35_000;
const VISIT_MS = 300;
const BETWEEN_VISITS_MS = 2000;
const BACKOFF_MS = [250, 500, 1000, 2000, 3000, 5000];
const REFUSED_MS = 15_000;

/** The cursor for a thread that is only just made. A snapshot would keep its first run's events from the host. */
export const BEGINNING = "0";

/** Follows a thread's events, and rejoins after the last one seen whenever the connection ends. */
export class Feed {
  private failures = 0;
  private insist = false;
  private hasSlot = false;
  private attempt = new AbortController();
  private readonly lifetime = new AbortController();
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly api: Api,
    private readonly threadId: string,
    private readonly listener: FeedListener,
    private cursor?: string,
  ) {
    const { signal } = this.lifetime;
    addEventListener("online", () => this.rejoin(), { signal });
    addEventListener("offline", () => this.rejoin(), { signal });
    document.addEventListener("visibilitychange", () => (document.hidden ? this.rest() : this.wake()), {
      signal,
    });
    this.rejoin();
  }

  /** Connects now unless connected: the reader is here, or has just acted. */
  wake(): void {
    if (this.hasSlot) return;
    this.insist = true;
    this.rejoin();
  }

  /** Starts again from a snapshot. */
  resync(): void {
    this.cursor = undefined;
    this.rejoin();
  }

  close(): void {
    this.lifetime.abort();
    this.hangUp();
  }

  private rest(): void {
    if (document.hidden && this.cursor !== undefined && !this.listener.busy()) this.hangUp();
  }

  private hangUp(): void {
    clearTimeout(this.timer);
    this.attempt.abort();
    this.hasSlot = false;
  }

  private rejoin(delay = 0): void {
    this.hangUp();
    if (this.lifetime.signal.aborted) return;
    if (delay) this.timer = setTimeout(() => this.connect(), delay);
    else void this.connect();
  }

  private async connect(): Promise<void> {
    this.attempt = new AbortController();
    const { signal } = this.attempt;
    const lost = () => signal.aborted || this.rejoin(BETWEEN_VISITS_MS);
    try {
      const slot = await takeSlot(this.api.access().server, signal, this.insist, lost);
      signal.throwIfAborted();
      this.insist = false;
      await this.read(signal, slot);
      if (!signal.aborted) this.fail();
    } catch (error) {
      if (!signal.aborted) this.fail(ApiError.from(error));
    }
  }

  private async read(signal: AbortSignal, slot: boolean): Promise<void> {
    this.after(SILENCE_MS, () => this.fail());
    const headers: HeadersInit = this.cursor === undefined ? {} : { "Last-Event-ID": this.cursor };
    const response = await this.api.open(`${threadPath(this.threadId)}/events`, { headers, signal });
    signal.throwIfAborted();
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    const held: WireEvent[] = [];
    const parser = createParser({ onEvent: (message) => this.receive(message, held, signal) });
    const [joinedAt, joinedAfter] = [Date.now(), this.cursor];
    this.hasSlot = slot;
    this.listener.connection("live");
    while (reader && !signal.aborted) {
      if (slot || this.cursor === undefined || held.length) this.after(SILENCE_MS, () => this.fail());
      else this.after(VISIT_MS, () => this.rejoin(BETWEEN_VISITS_MS));
      const { value, done } = await reader.read();
      if (done || signal.aborted) return;
      parser.feed(value);
      const lasted = Date.now() - joinedAt > VISIT_MS;
      const advanced = this.cursor !== undefined && this.cursor !== joinedAfter;
      // A server that accepts and then hangs up at once is still failing.
      if (lasted) this.failures = 0;
      if (!slot && lasted && advanced) this.rejoin(BETWEEN_VISITS_MS);
      if (lasted) this.rest();
    }
  }

  /**
   * An event without an id is part of a snapshot, such as the empty one that goes before a whole one. It waits
   * for the next id, so that the listener never holds half a snapshot, however the bytes arrive or are cut.
   */
  private receive({ id, data }: EventSourceMessage, held: WireEvent[], signal: AbortSignal): void {
    held.push(parseExact(data) as WireEvent);
    if (!id || signal.aborted) return;
    this.cursor = id;
    for (const each of held.splice(0)) this.listener.event(each);
  }

  private after(delay: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, delay);
  }

  private fail(error?: ApiError): void {
    if (error?.status === 404) {
      this.cursor = BEGINNING;
      this.rejoin(REFUSED_MS);
      this.listener.connection("missing", error);
    } else if (error && error.status >= 400 && error.status < 500) {
      this.rejoin(REFUSED_MS);
      this.listener.connection("refused", error);
    } else {
      const delay = BACKOFF_MS[Math.min(this.failures++, BACKOFF_MS.length - 1)] ?? 0;
      // Jitter spreads the clients of a restarted server.
      this.rejoin(delay * (0.75 + Math.random() / 2));
      this.listener.connection("reconnecting", error);
    }
  }
}
