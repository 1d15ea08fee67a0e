import type { ReactiveControllerHost } from "lit";
import type { InterruptMetadata } from "../thread/types";
import { type Api, ApiError } from "../transport/api";
import type { JsonObject } from "../transport/json";

const PAUSE_MS = 250;

export type Shown = Pick<InterruptMetadata, "reason" | "details" | "repeats" | "changes">;

/** Fetches how the server would show edited arguments. It only ever holds the preview of the latest ones. */
export class Preview {
  /** Undefined while it is being fetched. */
  outcome?: Shown | ApiError;
  private args?: JsonObject;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly host: ReactiveControllerHost & { api: Api; interrupt: { id: string } }) {}

  /** Whether the preview of exactly these arguments has come. */
  shows(args = this.args): boolean {
    const { outcome } = this;
    return !!outcome && !(outcome instanceof ApiError) && JSON.stringify(args) === JSON.stringify(this.args);
  }

  /** Drops the last preview, and fetches the next once typing has paused, unless it is `known`. */
  follow(args?: JsonObject, known?: Shown | ApiError): void {
    clearTimeout(this.timer);
    [this.args, this.outcome] = [args, known];
    if (args && !known) this.timer = setTimeout(() => this.load(args), PAUSE_MS);
    this.host.requestUpdate();
  }

  again(): void {
    this.follow(this.args);
  }

  private async load(args: JsonObject): Promise<void> {
    const { api, interrupt } = this.host;
    const path = `interrupts/${encodeURIComponent(interrupt.id)}/preview`;
    const outcome = await api.json<Shown>("POST", path, { args }).catch(ApiError.from);
    if (args === this.args) this.follow(args, outcome);
  }
}
