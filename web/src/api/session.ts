/* Who is signed in. It only decides what is offered: the server checks every request. */
import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Session } from "./types";

/** Undefined until the server has said. */
export const SessionContext = createContext<Session | undefined>(undefined);

export const useSession = () => useContext(SessionContext);

/** In that project, or with null on the whole server. */
export function useRights(project: string | null) {
  const session = useSession();
  const role = session && (!session.project || session.project === project) ? session.role : null;
  return { isAdmin: role === "admin", maySubmit: role === "admin" || role === "submitter" };
}
