import { type ReactNode, useEffect, useState } from "react";
import { Dialog } from "./dialog";
import { api, authorization, explain, type Refusal, signIn } from "./server";

interface Me {
  id: string;
  /** False on a server without authentication. */
  authenticated: boolean;
}

/** Shows its children once the server knows the user. They stay on the page when a key is asked for again. */
export function SignedIn({ children }: { children: ReactNode }) {
  const [me, setMe] = useState<Me>();
  const [problem, setProblem] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const [key, setKey] = useState("");

  useEffect(() => {
    const ask = (event: Event) =>
      setRefusal((shown) => shown ?? (authorization().Authorization ? (event as CustomEvent).detail : ""));
    signIn.addEventListener("needed", ask);
    whoAmI().then(setMe, (error: Refusal) => error.status !== 401 && setProblem(explain(error)));
    return () => signIn.removeEventListener("needed", ask);
  }, []);

  async function submit() {
    setRefusal("");
    sessionStorage.setItem("key", key.trim());
    setMe(await whoAmI());
    setRefusal(undefined);
    setKey("");
  }

  return (
    <>
      <header>
        <h1>{document.title}</h1>
        {me?.authenticated && (
          <button type="button" onClick={() => startOver()}>
            Sign out {me.id}
          </button>
        )}
      </header>
      {me && children}
      {problem && (
        <p role="alert">
          {problem}{" "}
          <button type="button" onClick={() => location.reload()}>
            Try again
          </button>
        </p>
      )}
      {refusal !== undefined && (
        <Dialog title="Sign in" action="Sign in" onSubmit={submit}>
          {refusal && <p role="alert">{refusal}</p>}
          <label>
            Key or token
            <input
              type="password"
              required
              pattern="[ -~]+"
              value={key}
              onChange={(e) => setKey(e.target.value)}
            />
          </label>
        </Dialog>
      )}
    </>
  );
}

async function whoAmI(): Promise<Me> {
  const me = await api<Me>("GET", "/me");
  if ((sessionStorage.getItem("user") ?? me.id) !== me.id) startOver(sessionStorage.getItem("key"));
  else sessionStorage.setItem("user", me.id);
  return me;
}

/** Forgets all that the last user left in this tab. */
function startOver(key?: string | null) {
  sessionStorage.clear();
  if (key) sessionStorage.setItem("key", key);
  location.replace(location.pathname);
}
