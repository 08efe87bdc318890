/* Says what is being loaded, or what went wrong and what to do. */
import type { ComponentChildren } from "preact";

import type { Problem } from "../api/client";
import type { Loading } from "../api/load";
import { useSession } from "../api/session";
import { toSignIn } from "../links";
import { capitalised } from "./format";
import { Icon } from "./Icon";
import { Notice } from "./parts";

function Trouble({ problem, what }: { problem: Problem; what: string }) {
  const isStranger = useSession()?.role === null;
  const mayBePrivate = isStranger && [401, 404].includes(problem.status);

  // The server's advice on sending a token is for scripts.
  const cause = mayBePrivate ? problem.message.replace(/;[^;]*send[^;]*$/, "") : problem.message;
  return (
    <Notice tone={problem.isPassing ? "doubtful" : "bad"} icon="warning" isAlert>
      <b>Cannot load {what}.</b> {capitalised(cause)}. {problem.isPassing && "Trying again…"}
      {mayBePrivate && (
        <>
          If it is private, <a href={toSignIn()}>sign in</a>.
        </>
      )}
    </Notice>
  );
}

export const Busy = ({ text }: { text: string }) => (
  <p class="loading" role="status">
    <Icon name="spinner" />
    {text}…
  </p>
);

export function Await<T>(props: {
  for: Loading<T>;
  what: string;
  children: (value: T) => ComponentChildren;
}) {
  const { value, problem } = props.for;
  return (
    <>
      {problem && <Trouble problem={problem} what={props.what} />}
      {value !== undefined
        ? props.children(value)
        : !problem && <Busy text={`Loading ${props.what}`} />}
    </>
  );
}
