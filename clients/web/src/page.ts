/** The page at `/`: the element, with its thread in the address and a key asked for when the server wants one. */
import type { Chat } from "./chat/chat";
import { askForKey, keyHeaders, signedIn, signOut } from "./ui/sign-in";

const chat = document.createElement("agui-chat") as Chat;
const parameter = (name: string) => new URLSearchParams(location.search).get(name) ?? undefined;

const signOutButton = Object.assign(document.createElement("button"), {
  slot: "sidebar",
  className: "sign-out",
  textContent: "Sign out",
  hidden: !signedIn(),
  onclick: signOut,
});

Object.assign(chat, {
  remember: "none",
  headers: keyHeaders,
  agent: parameter("agent"),
  thread: parameter("thread"),
});
chat.append(signOutButton);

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
  if ((event as CustomEvent).detail.status !== 401) return;
  askForKey(() => {
    signOutButton.hidden = false;
    chat.reload();
    chat.focus();
  });
});

document.querySelector("main")?.append(chat);
if (matchMedia("(pointer: fine)").matches) chat.focus();
