import { html, nothing, render } from "lit/html.js";
import { thisTab } from "./storage";

/** The key of whoever uses the server's own pages. It lasts as long as the tab, and is never put in a URL. */
const hasKey = () => thisTab.get<string>(KEY) !== undefined;

interface Ways {
  /** The host of the OpenID Connect provider. */
  provider?: string;
  keys: boolean;
  /** This browser is signed in with that provider. */
  session: boolean;
}

let ways: Ways = { keys: true, session: false };

/** Asks the server how people sign in. `signedIn` knows of a provider's session only after this. */
export async function learnWays(): Promise<void> {
  const answer = await fetch("auth", { cache: "no-store" }).catch(() => undefined);
  if (answer?.ok) ways = await answer.json();
}

export const signedIn = () => hasKey() || ways.session;

const KEY = `key:${new URL(".", location.href).pathname}`;

/** The tenant that a member of the platform's staff has entered. It is in the address, so that links keep it. */
const TENANT = new URLSearchParams(location.search).get("tenant") ?? "";

export const inTenant = (page: string, tenant = TENANT) =>
  tenant ? `${page}?tenant=${encodeURIComponent(tenant)}` : page;

export function keyHeaders(): HeadersInit {
  return {
    ...(hasKey() && { Authorization: `Bearer ${thisTab.get(KEY)}` }),
    ...(TENANT && { "Agui-Tenant": encodeURIComponent(TENANT) }),
  };
}

export const askingForKey = () => document.querySelector("dialog.sign-in") !== null;

/** The provider's session is the whole browser's. So when it ends, no other tab may go on showing that person's work. */
const signOuts = new BroadcastChannel(`sign-out:${new URL(".", location.href).pathname}`);
signOuts.onmessage = () => ways.session && !hasKey() && leave(location.pathname);

function leave(next: string): void {
  sessionStorage.clear();
  location.replace(next);
}

export async function signOut(): Promise<void> {
  let next = location.pathname;
  if (ways.session) {
    const answer = await fetch("auth/sign-out", { method: "POST" }).catch(() => undefined);
    if (!answer?.ok) return alert("You are still signed in: the server could not be reached. Try again.");
    next = (await answer.json()).url;
    signOuts.postMessage(null);
  }
  leave(next);
}

/** Leads through the provider and back to this very page, so that a link to an approval outlasts the sign-in. */
function providerLink(): string {
  const page = location.href.slice(new URL(".", location.href).href.length);
  return `auth/sign-in?${new URLSearchParams({ next: page })}`;
}

/**
 * Offers the ways to sign in, unless it is doing so already. It calls `then` once there is a key, and `leaving` before
 * it goes to the provider. With `asGuest` it offers that too. Styled by page.css.
 */
export function askForKey(then: () => void, asGuest?: () => void, leaving?: () => void): void {
  if (askingForKey()) return;
  const refused = hasKey();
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
  const keyField = () => html`
    <p>${ways.provider ? "Or use" : "This server needs"} an access key or a token. It is kept only until you close this tab.</p>
    <label>Access key
      <input name="key" type="password" required autocomplete="current-password" pattern="\\s*[!-~]+\\s*"
        title="A key has no spaces or accents." />
    </label>
    ${refused ? html`<p class="refused" role="alert">The server did not accept that key.</p>` : nothing}
    <button class=${ways.provider ? "plain" : nothing}>Continue</button>`;
  const draw = () =>
    render(
      html`<form method="dialog" @submit=${submit}>
        <h2 id="sign-in-title">Sign in</h2>
        ${ways.provider ? html`<a class="provider" href=${providerLink()} @click=${leaving}>Continue with ${ways.provider}</a>` : nothing}
        ${ways.keys || !ways.provider ? keyField() : nothing}
        ${asGuest ? html`<button type="button" class="plain" @click=${decline}>Continue as a guest</button>` : nothing}
      </form>`,
      dialog,
    );
  draw();
  void learnWays().then(draw);
  document.body.append(dialog);
  dialog.showModal();
}
