import { html, nothing, type ReactiveController, type ReactiveControllerHost } from "lit";
import { type Api, ApiError, type Page } from "../transport/api";

const POLL_MS = 3000;

/** Calls `refresh` every few seconds, or after each `pause`, while its host is on a page that is being looked at. */
export function poll(host: ReactiveControllerHost, refresh: () => unknown, pause = POLL_MS): void {
  let timer: ReturnType<typeof setInterval>;
  host.addController({
    hostConnected() {
      timer = setInterval(() => document.hidden || refresh(), pause);
    },
    hostDisconnected: () => clearInterval(timer),
  });
}

/** One of the server's paged lists, loaded again whenever its address changes. */
export class Listing<Item extends { id: string | number }> implements ReactiveController {
  items?: readonly Item[];
  error?: ApiError;
  /** How many pages are shown. */
  pages = 1;
  private cursor?: string;
  private source?: { api: Api; path: string };
  private loads = 0;
  private loading = false;
  /** The items are those of an earlier address, and must not be left under an error. */
  private stale = false;

  constructor(
    private readonly host: ReactiveControllerHost & { api: Api },
    /** With its `?`. */
    private readonly path: () => string,
    private readonly pagesAtFirst = () => 1,
  ) {
    host.addController(this);
  }

  hostUpdate(): void {
    const source = { api: this.host.api, path: this.path() };
    if (source.api === this.source?.api && source.path === this.source.path) return;
    this.source = source;
    this.stale = true;
    this.pages = this.pagesAtFirst();
    void this.load();
  }

  /** Whether the items are those of the present address. */
  get current(): boolean {
    return !this.stale;
  }

  /** Never overtakes a load that is under way, or on a slow server none would finish. */
  refresh(): void {
    if (!this.loading) void this.load();
  }

  /** Loads every page that is shown, or with `cursor` one more. */
  async load(cursor?: string): Promise<void> {
    const load = ++this.loads;
    const items = cursor ? [...(this.items ?? [])] : [];
    this.loading = true;
    let error: ApiError | undefined;
    let next = cursor;
    try {
      for (let left = cursor ? 1 : this.pages; left > 0; left = next ? left - 1 : 0) {
        const after = next ? `&cursor=${encodeURIComponent(next)}` : "";
        const page = await this.host.api.json<Page<Item>>("GET", this.path() + after);
        items.push(...page.items);
        next = page.nextCursor;
      }
    } catch (cause) {
      error = ApiError.from(cause);
    }
    if (load !== this.loads) return;
    [this.loading, this.error] = [false, error];
    if (error && this.stale) this.items = this.cursor = undefined;
    if (!error) {
      this.stale = false;
      // What has not changed keeps its identity, so that a card that is being filled in is left alone.
      const known = new Map(this.items?.map((item) => [JSON.stringify(item), item]));
      this.items = items.map((item) => known.get(JSON.stringify(item)) ?? item);
      this.cursor = next;
      if (cursor) this.pages++;
    }
    this.host.requestUpdate();
  }

  renderMore() {
    if (!this.cursor) return nothing;
    return html`<button class="button more" @click=${() => this.load(this.cursor)}>Show more</button>`;
  }
}
