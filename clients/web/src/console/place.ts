/** Where the operator is. It lives in the address, so that Back, reloads and links work. */
export interface Place {
  view?: string;
  thread?: string;
  task?: string;
}

export const here = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const query = (values: object) =>
  String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));

export const linkTo = (place: Place) => `#${query(place)}`;

export function goTo(place: Place): void {
  location.hash = query(place);
}
