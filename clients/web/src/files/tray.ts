import type { ContentPart } from "@ag-ui/core";
import { type Api, ApiError } from "../transport/api";
import { MAX_MEGABYTES, tooLarge, upload } from "../transport/upload";
import { thisTab } from "../ui/storage";
import { describe, fill, type Strings } from "../ui/strings";

export interface Pending {
  name: string;
  size?: number;
  /** Absent after a reload. */
  file?: File;
  share?: number;
  /** Set once the server has it. */
  part?: ContentPart;
  problem?: string;
  error?: string;
  stop?: AbortController;
}

/** The files of a message that is being written. Those that are uploaded outlive a reload, as its text does. */
export class Tray {
  items: readonly Pending[];

  constructor(
    private readonly key: string,
    private readonly changed: () => void,
  ) {
    this.items = thisTab.get<Pending[]>(key) ?? [];
  }

  get uploading(): boolean {
    return this.items.some(({ part, error }) => !part && !error);
  }

  get failed(): boolean {
    return this.items.some(({ error }) => error);
  }

  add(file: File, api: Api, strings: Strings): void {
    const item = { name: file.name, size: file.size, file };
    this.items = [...this.items, item];
    void this.send(item, api, strings);
  }

  async send(item: Pending, api: Api, strings: Strings): Promise<void> {
    const { file } = item;
    if (!file) return;
    const note = (news: Partial<Pending>) => {
      Object.assign(item, news);
      this.keep(this.items);
    };
    if (tooLarge(file)) return note({ error: fill(strings.tooLarge, { limit: MAX_MEGABYTES }) });
    note({ error: undefined, share: 0, stop: new AbortController() });
    try {
      const { part, problem } = await upload(api, file, (share) => note({ share }), item.stop?.signal);
      note({ part, problem });
    } catch (error) {
      note({ error: describe(ApiError.from(error), strings) });
    }
  }

  remove(item: Pending): void {
    item.stop?.abort();
    this.keep(this.items.filter((other) => other !== item));
  }

  /** Empties the tray into a message. */
  take(): ContentPart[] {
    const parts = this.items.flatMap(({ part }) => part ?? []);
    this.keep([]);
    return parts;
  }

  private keep(items: readonly Pending[]): void {
    this.items = items;
    const done = items.flatMap(({ name, size, part, problem }) =>
      part ? { name, size, part, problem } : [],
    );
    thisTab.set(this.key, done.length ? done : undefined);
    this.changed();
  }
}
