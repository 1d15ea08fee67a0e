import type { ApiError } from "../transport/api";
import { thisTab } from "../ui/storage";
import type { Content } from "./types";

export interface MessageRequest {
  runId: string;
  agent?: string;
  content: Content;
  messageId?: string;
  replaces?: string;
}

export interface Outgoing {
  /** Kept whole, because a repeat must be the same request. */
  request: MessageRequest;
  accepted?: boolean;
  error?: Pick<ApiError, "status" | "message">;
}

/** Messages that the feed has not shown yet. Those that the server may not have outlive a reload. */
export class Outbox {
  items: readonly Outgoing[];

  constructor(private readonly key: string) {
    const unsent = thisTab.get<MessageRequest[]>(key) ?? [];
    this.items = unsent.map((request) => ({ request, error: { status: 0, message: "" } }));
  }

  add(request: MessageRequest): void {
    this.keep([...this.items.filter((item) => item.request.runId !== request.runId), { request }]);
  }

  mark(request: MessageRequest, outcome: Omit<Outgoing, "request">): void {
    this.keep(this.items.map((item) => (item.request === request ? { request, ...outcome } : item)));
  }

  /** Call it after a request has been changed in place. */
  save(): void {
    const unsent = this.items.filter((item) => !item.accepted).map((item) => item.request);
    thisTab.set(this.key, unsent.length ? unsent : undefined);
  }

  drop(test: (item: Outgoing) => boolean | undefined): void {
    if (this.items.some(test)) this.keep(this.items.filter((item) => !test(item)));
  }

  private keep(items: Outgoing[]): void {
    this.items = items;
    this.save();
  }
}
