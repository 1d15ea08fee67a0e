import type { ReactiveController, ReactiveControllerHost } from "lit";
import { type Api, ApiError, type Page } from "../../transport/api";
import { query } from "../place";
import { type Item, underWay } from "./item";

export interface Outline {
  ids: string[];
  more: boolean;
  agents: string[];
  tools: string[];
}

export interface Filters {
  show: "mine" | "all" | "decided";
  q: string;
  tool: string;
  agent: string;
}

interface Host extends ReactiveControllerHost {
  api: Api;
  filters: Filters;
  chosen?: string;
}

/** How many items the server gives for one request. */
const BATCH = 50;

/**
 * The inbox's list, kept up to date without moving a row. An item that is settled keeps its place, and a new one goes
 * to the end. Only `tidy`, which the reader asks for, takes up the server's order again.
 *
 * It polls only the ids. An item itself is fetched when its row is first shown, and when it may have changed.
 */
export class Queue implements ReactiveController {
  /** The ids of the rows. Undefined until they have loaded. */
  order?: readonly string[];
  outline?: Outline;
  error?: ApiError;
  /** How many of the rows are drawn. */
  reach = BATCH;
  /** Every agent and tool that has been listed, so that a filter's choices do not shrink as it is used. */
  readonly names = { agent: new Set<string>(), tool: new Set<string>() };
  /** `null` stands for an item that the server no longer gives. */
  private readonly items = new Map<string, Item | null>();
  private listed = new Set<string>();
  private source?: { api: Api; path: string };
  private shownPath?: string;
  private chosen?: string;
  private loads = 0;
  private loading = false;

  constructor(private readonly host: Host) {
    host.addController(this);
  }

  get(id: string): Item | null | undefined {
    return this.items.get(id);
  }

  /** How many rows `tidy` would remove, and how many it would add. */
  get untidy(): { settled: number; fresh: number } {
    const order = this.order ?? [];
    const settled = order.filter((id) => !this.listed.has(id)).length;
    return { settled, fresh: this.listed.size - (order.length - settled) };
  }

  hostUpdate(): void {
    const { api, chosen } = this.host;
    const { show, ...rest } = this.host.filters;
    const decided = show === "decided";
    const path = `inbox?${query({ ...rest, all: show === "all", decided, limit: decided && 500 })}`;
    const moved = api !== this.source?.api || path !== this.source.path;
    const unknown = chosen !== this.chosen && chosen !== undefined && !this.items.has(chosen);
    [this.source, this.chosen] = [{ api, path }, chosen];
    if (moved || unknown) void this.load();
  }

  /** Never overtakes a load that is under way, or on a slow server none would finish. */
  refresh(): void {
    if (!this.loading) void this.load();
  }

  /** Draws the rows up to this one, and some more. */
  extendTo(index: number): void {
    if (index < this.reach - BATCH / 5 || this.reach >= (this.order?.length ?? 0)) return;
    this.reach = index + BATCH;
    this.host.requestUpdate();
    void this.load();
  }

  tidy(): void {
    this.order = this.outline?.ids;
    this.host.requestUpdate();
    void this.load();
  }

  /** An unchanged item keeps its identity, so that a card that is being filled in is left alone. */
  put(item: Item): void {
    const known = this.items.get(item.id);
    // A poll that began before an answer can end after it.
    const older = known && known.decisions.length > item.decisions.length;
    if (!older && JSON.stringify(known) !== JSON.stringify(item)) this.items.set(item.id, item);
    this.host.requestUpdate();
  }

  async load(): Promise<void> {
    if (!this.source) return;
    const load = ++this.loads;
    const { api, path } = this.source;
    const anew = path !== this.shownPath;
    this.loading = true;
    try {
      const outline = await api.json<Outline>("GET", path);
      const listed = new Set(outline.ids);
      const drawn = this.arranged(outline, anew).slice(0, anew ? BATCH : this.reach);
      const wanted = drawn.filter((id) => anew || this.mayHaveChanged(id, listed));
      await this.fetch(api, [...new Set([...(this.chosen ? [this.chosen] : []), ...wanted])]);
      if (load !== this.loads) return;
      [this.order, this.outline, this.listed] = [this.arranged(outline, anew), outline, listed];
      [this.shownPath, this.reach, this.error] = [path, anew ? BATCH : this.reach, undefined];
      for (const name of outline.agents) this.names.agent.add(name);
      for (const name of outline.tools) this.names.tool.add(name);
    } catch (error) {
      if (load !== this.loads) return;
      this.error = ApiError.from(error);
      // The old rows would pass for what the new filters found.
      if (anew) this.order = this.outline = this.shownPath = undefined;
    }
    this.loading = false;
    this.host.requestUpdate();
  }

  private arranged({ ids }: Outline, anew: boolean): readonly string[] {
    if (anew || !this.order?.length) return ids;
    // The newest decision belongs at the top, where it would push every row down.
    return this.host.filters.show === "decided" ? this.order : [...new Set([...this.order, ...ids])];
  }

  private mayHaveChanged(id: string, listed: Set<string>): boolean {
    const item = this.items.get(id);
    if (!item) return item === undefined;
    const leftOpen = item.status === "open" && (!listed.has(id) || this.host.filters.show === "decided");
    return leftOpen || underWay(item) || listed.has(id) !== this.listed.has(id);
  }

  private async fetch(api: Api, ids: string[]): Promise<void> {
    for (let start = 0; start < ids.length; start += BATCH) {
      const some = ids.slice(start, start + BATCH);
      const { items } = await api.json<Page<Item>>("GET", `interrupts?${query({ ids: some.join() })}`);
      for (const id of some) {
        const item = items.find((each) => each.id === id);
        if (item) this.put(item);
        else this.items.set(id, null);
      }
    }
  }
}
