/** Offers bytes as a download. As an unknown type, so that no browser opens them as a page of this origin. */
export function save(bytes: Blob, name: string): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
