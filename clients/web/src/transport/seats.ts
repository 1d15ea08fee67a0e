/**
 * Over HTTP/1.1 a browser allows six connections to a host, for all its tabs together. Were they all held by
 * feeds, nothing could be sent. So only a few feeds get a seat and stay connected; the rest look in briefly.
 */
const SEATS = 3;

/**
 * Takes a seat until `signal` aborts, and says whether there was one. With `insist` it takes another feed's if
 * need be, and that feed's `onLost` is called.
 */
export async function takeSeat(
  server: string,
  signal: AbortSignal,
  insist: boolean,
  onLost: () => void,
): Promise<boolean> {
  if (!navigator.locks) return true;
  const take = (seat: number, options: LockOptions) =>
    new Promise<boolean>((resolve) => {
      const hold = (lock: Lock | null) => {
        resolve(lock !== null);
        if (lock && !signal.aborted)
          return new Promise((release) => signal.addEventListener("abort", release));
      };
      navigator.locks.request(`agui:seat:${server}:${seat}`, options, hold).catch((error: DOMException) => {
        // Any other error is a sandboxed frame, which has no locks.
        if (error.name === "AbortError") onLost();
        resolve(true);
      });
    });
  for (let seat = 0; seat < SEATS; seat++) {
    if (await take(seat, { ifAvailable: true })) return true;
  }
  return insist && take(Math.floor(Math.random() * SEATS), { steal: true });
}
