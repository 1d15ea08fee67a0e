import type { ReactiveControllerHost } from "lit";

/** Takes files that are dropped on an element, and knows while some hover over it. */
export class Dropping {
  over = false;
  /** Entering a child comes before leaving its parent. */
  private depth = 0;

  constructor(
    host: ReactiveControllerHost & HTMLElement,
    enabled: () => boolean,
    take: (files: File[]) => void,
  ) {
    const handle = (event: DragEvent) => {
      if (!enabled() || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "dragover") return;
      this.depth =
        event.type === "drop" ? 0 : Math.max(0, this.depth + (event.type === "dragenter" ? 1 : -1));
      this.over = this.depth > 0;
      host.requestUpdate();
      if (event.type === "drop") take([...event.dataTransfer.files]);
    };
    // Inside the shadow root, since a move between two of its children never reaches the host.
    host.addController({
      hostConnected() {
        for (const type of ["dragenter", "dragover", "dragleave", "drop"])
          host.shadowRoot?.addEventListener(type, handle as EventListener);
      },
    });
  }
}
