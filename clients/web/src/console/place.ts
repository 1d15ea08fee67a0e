/** Where the operator is. It lives in the address, so that Back, reloads and links work. */
export interface Place {
  view?: string;
  thread?: string;
  task?: string;
  /** The interrupt that is chosen in the inbox. */
  item?: string;
}

const IN_INBOX = /^#inbox(?:\/([\w-]*))?/;

export function here(): Place {
  const inbox = IN_INBOX.exec(location.hash);
  if (inbox) return { view: "inbox", item: inbox[1] || undefined };
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export const query = (values: object) =>
  String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));

/** The inbox's addresses are short, because they are sent to people: `#inbox/ID`. */
export const linkTo = (place: Place) =>
  place.view === "inbox" ? `#inbox${place.item ? `/${place.item}` : ""}` : `#${query(place)}`;

export function goTo(place: Place): void {
  location.hash = linkTo(place);
}

/** Goes there without adding a step for the Back button. */
export const shiftTo = (place: Place) => location.replace(linkTo(place));
