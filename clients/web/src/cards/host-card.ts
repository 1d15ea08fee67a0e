import { html } from "lit";
import { property } from "lit/decorators.js";
import { newId } from "../transport/api";
import { plain } from "../transport/json";
import { element, Part } from "../ui/part";

/**
 * Draws a card in the host's own way. It returns a node or plain text, or fills `container` itself, and is
 * called again with the same container when the data changes.
 */
export type Renderer = (data: never, container: HTMLElement) => Node | string | undefined;

export interface Renderers {
  /** By tool name. */
  tools?: Record<string, Renderer>;
  /** By an external message's `messageType`. */
  external?: Record<string, Renderer>;
  /** By `activityType`. */
  activities?: Record<string, Renderer>;
}

export function rendererFor(renderers: Record<string, Renderer> | undefined, name: string) {
  return renderers && Object.hasOwn(renderers, name) ? renderers[name] : undefined;
}

export const hostCard = (renderer: Renderer, data: unknown, fallback: unknown) =>
  html`<agui-host-card .renderer=${renderer} .data=${data} .fallback=${fallback}></agui-host-card>`;

/** The card lives in the host's document, where the host's styles reach it, and shows here through a slot. */
@element("agui-host-card")
export class HostCard extends Part {
  @property({ attribute: false }) renderer?: Renderer;
  @property({ attribute: false, hasChanged: (now, old) => JSON.stringify(now) !== JSON.stringify(old) })
  data: unknown;
  /** Shown if the renderer throws. */
  fallback: unknown;

  private readonly container = Object.assign(document.createElement("div"), { slot: newId("card") });

  override connectedCallback() {
    super.connectedCallback();
    (this.getRootNode() as ShadowRoot).host.append(this.container);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.container.remove();
  }

  override render() {
    try {
      const card = this.renderer?.(plain(this.data) as never, this.container);
      if (card !== undefined && card !== this.container) this.container.replaceChildren(card);
      return html`<slot name=${this.container.slot}></slot>`;
    } catch (error) {
      reportError(error);
      return this.fallback;
    }
  }
}
