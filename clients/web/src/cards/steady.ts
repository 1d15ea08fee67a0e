import type { ReactiveControllerHost } from "lit";

const STEADY_MS = 600;

/**
 * When one card comes or goes, another slides under the pointer, and a click meant for the first would approve it.
 * So for a moment after `cards` has changed, their buttons take no clicks.
 */
export function keepSteady(
  host: ReactiveControllerHost & Element,
  cards: () => readonly { id: string }[],
): void {
  let shown = "";
  let timer: ReturnType<typeof setTimeout>;
  host.addController({
    hostUpdated() {
      const before = shown;
      shown = cards()
        .map(({ id }) => id)
        .join();
      if (!before || before === shown) return;
      host.classList.add("unsteady");
      clearTimeout(timer);
      timer = setTimeout(() => host.classList.remove("unsteady"), STEADY_MS);
    },
  });
}
