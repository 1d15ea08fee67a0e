/** The page at `/`: the element, with its thread in the address and a key asked for when the server wants one. */
import type { Chat } from "./chat/chat";
import { guestToken } from "./transport/guest";
import { askForKey, askingForKey, inTenant, keyHeaders, learnWays, signedIn, signOut } from "./ui/sign-in";
import { allTabs } from "./ui/storage";

const chat = document.createElement("agui-chat") as Chat;
const parameter = (name: string) => new URLSearchParams(location.search).get(name) ?? undefined;

const AS_GUEST = `as-guest:${new URL(".", location.href).pathname}`;

const account = Object.assign(document.createElement("button"), {
  slot: "sidebar",
  className: "sidebar-link",
  onclick: () => (signedIn() ? signOut() : signIn()),
});

const toConsole = Object.assign(document.createElement("a"), {
  slot: "sidebar",
  className: "sidebar-link",
  href: inTenant("console"),
  textContent: "Console",
});

function showAccount(): void {
  toConsole.hidden = chat.guest && !signedIn();
  account.hidden = !signedIn() && !chat.guest;
  account.textContent = signedIn() ? "Sign out" : "Sign in";
}

/** Several requests are refused at once. If each asked for a key, a slow one would discard the key just given. */
let preparing = false;

async function signIn(): Promise<void> {
  if (preparing || askingForKey()) return;
  preparing = true;
  const enter = (guest: boolean) => () => {
    allTabs.set(AS_GUEST, guest || undefined);
    // A guest's thread is not the signed-in user's.
    if (chat.guest && !guest) chat.newThread();
    chat.guest = guest;
    showAccount();
    chat.reload();
    chat.focus();
  };
  const takesGuests = await guestToken({ server: chat.server }).then(Boolean, () => false);
  preparing = false;
  askForKey(enter(false), takesGuests ? enter(true) : undefined, () => allTabs.set(AS_GUEST, undefined));
}

Object.assign(chat, {
  remember: "none",
  guest: allTabs.get(AS_GUEST) === true,
  headers: keyHeaders,
  agent: parameter("agent"),
  thread: parameter("thread"),
});
chat.append(toConsole, account);
showAccount();
void learnWays().then(showAccount);

chat.addEventListener("agui-thread", () => {
  const url = new URL(location.href);
  if (chat.thread) url.searchParams.set("thread", chat.thread);
  else url.searchParams.delete("thread");
  history.pushState(null, "", url);
});

addEventListener("popstate", () => {
  chat.thread = parameter("thread");
});

chat.addEventListener("agui-error", (event) => {
  const { status, code } = (event as CustomEvent).detail;
  if (status === 401 || code === "guests_off") void signIn();
});

document.querySelector("main")?.append(chat);
if (matchMedia("(pointer: fine)").matches) chat.focus();
