import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { fromNow } from "../cards/interrupt-card";
import type { AgentInfo, Answer } from "../thread/types";
import { type Api, ApiError } from "../transport/api";
import { notice, problem } from "../ui/controls";
import { icon } from "../ui/icons";
import { Part } from "../ui/part";
import { describe } from "../ui/strings";

/** A part of the console that asks things of the server, and says why when it is refused. */
export class View extends Part {
  @property({ attribute: false }) api!: Api;
  @property({ attribute: false }) agents: readonly AgentInfo[] = [];
  @state() protected working = false;
  @state() protected failure?: ApiError;
  @state() private superseded = false;

  /** Answers an interrupt through the inbox's route, which says what became of it. */
  protected async answer(id: string, answer: Answer): Promise<void> {
    const path = `interrupts/${encodeURIComponent(id)}`;
    this.superseded = false;
    this.superseded = (await this.api.json<{ status: string }>("POST", path, answer)).status === "superseded";
  }

  protected renderSuperseded() {
    const text = "That request was superseded by a new one. The call runs only once that is approved.";
    return this.superseded ? html`<div role="alert">${notice("info", text)}</div>` : nothing;
  }

  /** One action at a time, so that a double click does not do it twice. */
  protected async attempt(action: () => Promise<unknown>): Promise<void> {
    if (this.working) return;
    this.working = true;
    this.failure = undefined;
    try {
      await action();
    } catch (error) {
      this.failure = ApiError.from(error);
    }
    this.working = false;
  }

  protected renderFailure(other?: ApiError) {
    const error = this.failure ?? other;
    return problem(error && error.status !== 401 && describe(error, this.look.strings));
  }
}

export const heading = (title: string, about: string, actions: unknown = nothing) =>
  html`<div class="view-head"><div><h2 tabindex="-1">${title}</h2><p class="muted">${about}</p></div>${actions}</div>`;

export const emptyState = (symbol: unknown, text: string) =>
  html`<div class="empty"><span class="badge">${symbol}</span><p class="muted">${text}</p></div>`;

/** A drop-down list. Each option is a value and its label. */
export const choices = (
  label: string,
  options: string[][],
  chosen: string,
  choose: (value: string) => void,
) =>
  html`<span class="picker"><select class="input" aria-label=${label} @change=${(event: Event) => choose((event.target as HTMLSelectElement).value)}>
    ${repeat(
      options,
      ([value]) => value,
      ([value = "", text]) => html`<option value=${value} .selected=${value === chosen}>${text}</option>`,
    )}</select>${icon("chevronDown")}</span>`;

const TYPING_MS = 200;

/** A listener for a field's input, which passes its text on once typing has paused. */
export function afterPause(take: (text: string) => void) {
  let timer: ReturnType<typeof setTimeout>;
  return (event: Event) => {
    const text = (event.target as HTMLInputElement).value.trim();
    clearTimeout(timer);
    timer = setTimeout(() => take(text), TYPING_MS);
  };
}

export const ago = (time: string) =>
  html`<time datetime=${time} title=${new Date(time).toLocaleString()}>${Date.now() - Date.parse(time) < 60_000 ? "just now" : fromNow(time, "en")}</time>`;
