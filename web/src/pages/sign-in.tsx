/* Signing in, with a token or with the one-time link that `tare serve` prints. */
import { useEffect, useState } from "preact/hooks";

import { navigate, useHash, useParameter } from "../address";
import { asProblem, Problem, send } from "../api/client";
import { Busy } from "../ui/Await";
import { capitalised } from "../ui/format";
import { Field, Form } from "../ui/forms";
import { Block, Notice, Title } from "../ui/parts";

/** Only a page of this server, so that a link cannot send people on to another site. */
function ownPage(wanted: string): string {
  const url = URL.canParse(wanted, location.origin) ? new URL(wanted, location.origin) : undefined;
  const isOurs = url?.origin === location.origin && !/^\/(\/|sign-in$)/.test(url.pathname);
  return isOurs ? url.pathname + url.search + url.hash : "/";
}

/** The browser counts https and this machine as secure. */
function sendProof(proof: object) {
  const question = "Plain HTTP will show your token to the network. Send it all the same?";
  return isSecureContext || confirm(question)
    ? send("POST", "/session", proof)
    : Promise.reject(new Problem(403, "nothing was sent; use the server's https address"));
}

export function SignInPage() {
  const [code, next] = [useHash(), useParameter("next")];
  const [refusal, setRefusal] = useState<string>();
  const signIn = (proof: object) =>
    sendProof(proof).then(() => navigate(ownPage(next), { replace: true }));

  useEffect(() => {
    if (!code) return;
    signIn({ code }).catch((fault: unknown) => {
      setRefusal(asProblem(fault).message);
      navigate("/sign-in", { replace: true });
    });
  }, [code]);

  return (
    <div class="narrow">
      <Title text="Sign in" />
      {code ? (
        <Busy text="Signing you in" />
      ) : (
        <div class="stack">
          {refusal && (
            <Notice tone="bad" icon="cross" isAlert>
              {capitalised(refusal)}.
            </Notice>
          )}
          <div class="card padded">
            <Form button="Sign in" submit={(values) => signIn({ token: values("token") })}>
              <Field name="token" label="Token" isSecret isRequired />
            </Form>
          </div>
          <p class="hint">
            Ask an administrator for a token. If the server is yours, open the link that it printed
            when it started, or make a token there:
          </p>
          <Block>tare token create --role admin</Block>
        </div>
      )}
    </div>
  );
}
