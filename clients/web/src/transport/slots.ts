/**
 * Over HTTP/1.1 a browser allows six connections to a host, for all its tabs together. If feeds held them all,
 * nothing could be sent. So only a few feeds get a slot and stay connected. The others connect briefly, now and then.
 */
const SLOTS = 3;

/**
 * Takes a slot until `signal` aborts, and says whether there was one. With `insist`, it takes another feed's
 * when none is free, and that feed's `onLost` is called.
 */
export async function takeSlot(
  server: string,
  signal: AbortSignal,
  insist: boolean,
  onLost: () => void,
): Promise<boolean> {
  if (!navigator.locks) return true;
  const take = (slot: number, options: LockOptions) =>
    new Promise<boolean>((resolve) => {
      const hold = (lock: Lock | null) => {
        resolve(lock !== null);
        if (lock && !signal.aborted)
          return new Promise((release) => signal.addEventListener("abort", release));
      };
      navigator.locks.request(`agui:seat:${server}:${slot}`, options, hold).catch((error: DOMException) => {
        // Any other error is a sandboxed frame, which has no locks.
        if (error.name === "AbortError") onLost();
        resolve(true);
      });
    });
  for (let slot = 0; slot < SLOTS; slot++) {
    if (await take(slot, { ifAvailable: true })) return true;
  }
  return insist && take(Math.floor(Math.random() * SLOTS), { steal: true });
}
