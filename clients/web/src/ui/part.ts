import { LitElement } from "lit";
import { property } from "lit/decorators.js";
import type { Renderers } from "../cards/host-card";
import type { Viewer } from "../thread/types";
import { ENGLISH, type Strings } from "./strings";

/** The host's choices that every part of the interface follows, and who is reading. */
export interface Look {
  strings: Strings;
  locale?: string;
  /** Origins from which Markdown may load images. */
  imageOrigins: readonly string[];
  renderers: Renderers;
  viewer?: Viewer;
  /** Whether answers have thumbs. */
  feedback?: boolean;
  /** The last request got an answer, so any outage that an older error tells of is over. */
  reachable?: boolean;
}

export const DEFAULT_LOOK: Look = { strings: ENGLISH, imageOrigins: [], renderers: {} };

/** An element without a shadow root of its own, so that one style sheet and `::part()` reach all of it. */
export class Part extends LitElement {
  @property({ attribute: false }) look = DEFAULT_LOOK;

  protected override createRenderRoot() {
    return this;
  }

  protected async focusOn(selector: string): Promise<void> {
    await this.updateComplete;
    this.querySelector<HTMLElement>(selector)?.focus();
  }
}

/** Like Lit's `customElement`, but a page may load the script twice. */
export const element = (name: string) => (definition: CustomElementConstructor) => {
  if (!customElements.get(name)) customElements.define(name, definition);
};

/** Whether a key belongs to an input method. Safari ends composition first, and marks only the key code. */
export const composing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** Enter submits the field's form, and Shift+Enter breaks the line. */
export function submitOnEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.shiftKey || composing(event)) return;
  event.preventDefault();
  (event.target as HTMLTextAreaElement).form?.requestSubmit();
}

export const onEscape = (action: () => void) => (event: KeyboardEvent) => {
  if (event.key !== "Escape" || composing(event)) return;
  event.stopPropagation();
  action();
};

export const onSubmit =
  (action: (data: FormData, form: HTMLFormElement) => unknown) => (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    action(new FormData(form), form);
  };
