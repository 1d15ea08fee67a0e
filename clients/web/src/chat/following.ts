import type { ReactiveController, ReactiveControllerHost } from "lit";

const NEAR_PX = 32;

/** Keeps a scroller at its end while it grows, until the reader moves away, and again once they return. */
export class Following implements ReactiveController {
  active = true;
  private scroller?: HTMLElement;
  private top = 0;
  private readonly sizes = new ResizeObserver(() => this.resized());

  constructor(private readonly host: ReactiveControllerHost & Element) {
    host.addController(this);
  }

  hostUpdated(): void {
    if (this.scroller) return;
    const scroller = this.host.querySelector<HTMLElement>(".scroller");
    if (!scroller) return;
    this.scroller = scroller;
    for (const box of [scroller, ...scroller.children]) this.sizes.observe(box);
    scroller.addEventListener("scroll", () => this.scrolled(), { passive: true });
    // What the reader unfolds should stay where they clicked.
    scroller.addEventListener(
      "click",
      ({ target }) => (target as Element).closest("summary") && this.set(false),
    );
  }

  resume(): void {
    this.set(true);
    this.resized();
  }

  /** Holds the reader's place while `change` adds content above it. */
  async keepPlace(change: () => Promise<unknown>): Promise<void> {
    const { scroller } = this;
    if (!scroller) return;
    const fromEnd = scroller.scrollHeight - scroller.scrollTop;
    await change();
    await new Promise(requestAnimationFrame);
    scroller.scrollTop = scroller.scrollHeight - fromEnd;
  }

  private get distance(): number {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = this.scroller ?? {};
    return scrollHeight - scrollTop - clientHeight;
  }

  private scrolled(): void {
    const top = this.scroller?.scrollTop ?? 0;
    if (top < this.top && this.distance > 2) this.set(false);
    else if (this.distance < NEAR_PX) this.set(true);
    this.top = top;
  }

  private resized(): void {
    if (!this.scroller) return;
    if (this.distance <= 2) this.set(true);
    if (this.active) this.scroller.scrollTop = this.scroller.scrollHeight;
    this.top = this.scroller.scrollTop;
  }

  private set(active: boolean): void {
    if (active !== this.active) this.host.requestUpdate();
    this.active = active;
  }
}
