/** Where the operator is. It lives in the address, so that Back, reloads and links work. */
export interface Place {
  view?: string;
  thread?: string;
  task?: string;
  /** The interrupt that is chosen in the inbox. */
  item?: string;
  /** The run that the inspector shows, or else a message that it wrote. */
  run?: string;
  message?: string;
}

const IN_INBOX = /^#inbox(?:\/([\w-]*))?/;
const IN_RUNS = /^#runs(?:\?|$)(.*)/;

export function here(): Place {
  const inbox = IN_INBOX.exec(location.hash);
  if (inbox) return { view: "inbox", item: inbox[1] || undefined };
  const runs = IN_RUNS.exec(location.hash);
  if (runs) return { ...Object.fromEntries(new URLSearchParams(runs[1])), view: "runs" };
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export const query = (values: object) =>
  String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));

/** Addresses that are sent to people are short: `#inbox/ID` and `#runs?thread=ID&run=ID`. */
export function linkTo({ view, ...rest }: Place): string {
  if (view === "inbox") return `#inbox${rest.item ? `/${rest.item}` : ""}`;
  if (view === "runs") return rest.thread ? `#runs?${query(rest)}` : "#runs";
  return `#${query({ view, ...rest })}`;
}

export function goTo(place: Place): void {
  location.hash = linkTo(place);
}

/** Goes there without adding a step for the Back button. */
export const shiftTo = (place: Place) => location.replace(linkTo(place));
