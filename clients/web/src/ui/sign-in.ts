import { html, nothing, render } from "lit/html.js";
import { thisTab } from "./storage";

/** The key of whoever uses the server's own pages. It lasts as long as the tab, and is never put in a URL. */
export const signedIn = () => thisTab.get<string>(KEY) !== undefined;

const KEY = `key:${new URL(".", location.href).pathname}`;

/** The tenant that a member of the platform's staff has entered. It is in the address, so that links keep it. */
const TENANT = new URLSearchParams(location.search).get("tenant") ?? "";

export const inTenant = (page: string, tenant = TENANT) =>
  tenant ? `${page}?tenant=${encodeURIComponent(tenant)}` : page;

export function keyHeaders(): HeadersInit {
  return {
    ...(signedIn() && { Authorization: `Bearer ${thisTab.get(KEY)}` }),
    ...(TENANT && { "Agui-Tenant": encodeURIComponent(TENANT) }),
  };
}

export const askingForKey = () => document.querySelector("dialog.sign-in") !== null;

export function signOut(): void {
  sessionStorage.clear();
  location.replace(location.pathname);
}

/**
 * Asks for a key, unless it is asking already, and calls `then` once there is one. With `asGuest` it offers that
 * instead. Styled by page.css.
 */
export function askForKey(then: () => void, asGuest?: () => void): void {
  if (askingForKey()) return;
  const refused = signedIn();
  thisTab.set(KEY, undefined);
  const dialog = Object.assign(document.createElement("dialog"), { className: "sign-in" });
  dialog.setAttribute("aria-labelledby", "sign-in-title");
  dialog.addEventListener("close", () => dialog.remove());
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    thisTab.set(KEY, String(new FormData(event.target as HTMLFormElement).get("key")).trim());
    dialog.close();
    dialog.remove();
    then();
  };
  const decline = () => {
    dialog.close();
    asGuest?.();
  };
  // Behind it there is nothing that works without signing in.
  dialog.addEventListener("cancel", (event) => asGuest || event.preventDefault());
  render(
    html`<form method="dialog" @submit=${submit}>
      <h2 id="sign-in-title">Sign in</h2>
      <p>This server needs an access key or a token. It is kept only until you close this tab.</p>
      <label>Access key
        <input name="key" type="password" required autocomplete="current-password" pattern="\\s*[!-~]+\\s*"
          title="A key has no spaces or accents." />
      </label>
      ${refused ? html`<p class="refused" role="alert">The server did not accept that key.</p>` : nothing}
      <button>Continue</button>
      ${asGuest ? html`<button type="button" class="plain" @click=${decline}>Continue as a guest</button>` : nothing}
    </form>`,
    dialog,
  );
  document.body.append(dialog);
  dialog.showModal();
}
