/** A module has no `currentScript`. */
const script = document.currentScript ?? document.querySelector('script[src*="widget.js"]');
const source = (script as HTMLScriptElement | null)?.src || location.href;

/** The server that this script came from. It gives out the element at its top, and the console under `assets/`. */
export const HOME = new URL(source.endsWith("/assets/console.js") ? ".." : ".", source).href;
