import type { ApiError } from "../transport/api";
import { thisTab } from "../ui/storage";
import type { Content } from "./types";
import { unsentKey } from "./unsent";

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
  error?: Pick<ApiError, "status" | "message"> & { code?: string };
}

type Saved = MessageRequest & { accepted?: boolean };

const keyOf = (server: string, threadId: string) => unsentKey(server, `outbox:${threadId}`);

/** The first message of each new thread that has not reached the server, by thread id. */
export function unsentThreads(server: string): [string, MessageRequest][] {
  const prefix = keyOf(server, "");
  return thisTab.keys(prefix).flatMap((key): [string, MessageRequest][] => {
    const [first] = thisTab.get<Saved[]>(key) ?? [];
    return first?.agent && !first.accepted ? [[key.slice(prefix.length), first]] : [];
  });
}

/** Messages that the feed has not shown yet, whether unsent or queued on the server. They outlive a reload. */
export class Outbox {
  items: readonly Outgoing[];
  private readonly key: string;

  constructor(server: string, threadId: string) {
    this.key = keyOf(server, threadId);
    this.items = (thisTab.get<Saved[]>(this.key) ?? []).map(({ accepted, ...request }) =>
      accepted ? { request, accepted } : { request, error: { status: 0, message: "" } },
    );
  }

  add(request: MessageRequest): void {
    this.keep([...this.items.filter((item) => item.request.runId !== request.runId), { request }]);
  }

  mark(request: MessageRequest, outcome: Omit<Outgoing, "request">): void {
    this.keep(this.items.map((item) => (item.request === request ? { request, ...outcome } : item)));
  }

  /** Call it after a request has been changed in place. */
  save(): void {
    // Only a message with an id of its own can be recognised in the history later.
    const saved = this.items.flatMap(({ request, accepted }): Saved[] =>
      accepted && !request.messageId ? [] : [{ ...request, accepted }],
    );
    thisTab.set(this.key, saved.length ? saved : undefined);
  }

  drop(test: (item: Outgoing) => boolean | undefined): void {
    if (this.items.some(test)) this.keep(this.items.filter((item) => !test(item)));
  }

  private keep(items: Outgoing[]): void {
    this.items = items;
    this.save();
  }
}
