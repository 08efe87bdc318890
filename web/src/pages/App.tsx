/* Picks the page for the address, and draws the bar above it. server/api/routes.c serves these paths. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { usePath } from "../address";
import { send } from "../api/client";
import { useGet } from "../api/load";
import { SessionContext, useSession } from "../api/session";
import type { Session } from "../api/types";
import { toSignIn } from "../links";
import { Action } from "../ui/forms";
import { Frame, Guard } from "../ui/Frame";
import { Empty, Title } from "../ui/parts";
import { CommitPage, CommitsPage } from "./commits";
import { ComparePage } from "./compare";
import { HistoryPage } from "./history";
import { HomePage } from "./home";
import { ProjectPage } from "./project";
import { QueuePage } from "./queue";
import { ReviewPage } from "./review";
import { RevisionPage } from "./revision";
import { ProjectSettingsPage, SettingsPage } from "./settings";
import { SignInPage } from "./sign-in";
import { Trail } from "./Trail";

type Draw = (first: string, second: string) => ComponentChildren;

const ROUTES: [string, Draw][] = [
  ["/", () => <HomePage />],
  ["/revisions/*", (id) => <RevisionPage id={id} />],
  ["/projects/*", (name) => <ProjectPage project={name} />],
  ["/projects/*/reviews/*", (name, key) => <ReviewPage project={name} review={key} />],
  ["/projects/*/history", (name) => <HistoryPage project={name} />],
  ["/projects/*/commits", (name) => <CommitsPage project={name} />],
  ["/projects/*/commits/*", (name, hash) => <CommitPage project={name} hash={hash} />],
  ["/projects/*/compare", (name) => <ComparePage project={name} />],
  ["/projects/*/settings", (name) => <ProjectSettingsPage project={name} />],
  ["/queue", () => <QueuePage />],
  ["/settings", () => <SettingsPage />],
  ["/sign-in", () => <SignInPage />],
];

function Page({ path }: { path: string }) {
  for (const [pattern, draw] of ROUTES) {
    const match = new RegExp(`^${pattern.replaceAll("*", "([^/]+)")}/?$`).exec(path);
    if (match) return draw(decodeURIComponent(match[1] ?? ""), decodeURIComponent(match[2] ?? ""));
  }
  return (
    <>
      <Title text="No such page" />
      <Empty title="There is nothing at this address">
        <a href="/">See the projects</a>
      </Empty>
    </>
  );
}

function Menu({ path }: { path: string }) {
  const session = useSession();
  const link = (to: string, text: string) => (
    <a href={to} aria-current={path === to ? "page" : undefined}>
      {text}
    </a>
  );

  return (
    <nav class="menu" aria-label="Server">
      {link("/queue", "Queue")}
      {session?.role === "admin" && link("/settings", "Settings")}
      {session?.role && (
        <Action class="plain" label="Sign out" act={() => send("DELETE", "/session")} />
      )}
      {session?.role === null && path !== "/sign-in" && link(toSignIn(), "Sign in")}
    </nav>
  );
}

/** After a link is followed, the keyboard starts from the new page's content. */
function useFocusOnArrival(path: string) {
  const previous = useRef(path);
  useEffect(() => {
    if (previous.current !== path) document.querySelector("main")?.focus({ preventScroll: true });
    previous.current = path;
  }, [path]);
}

export function App() {
  const path = usePath();
  const session = useGet<Session>("/session").value;
  useFocusOnArrival(path);

  return (
    <SessionContext.Provider value={session}>
      <Frame
        bar={
          <>
            <Trail />
            <Menu path={path} />
          </>
        }
      >
        <Guard key={path}>
          <Page path={path} />
        </Guard>
      </Frame>
    </SessionContext.Provider>
  );
}
