/* Hooks that read from the API, once or for as long as something goes on. */
import { useLayoutEffect, useState } from "preact/hooks";

import { createStore, useStore } from "../store";
import { asProblem, changes, get, type Problem } from "./client";

export interface Loading<T> {
  value?: T;
  problem?: Problem;
}

export interface Options<T> {
  /** Given a reply, the path to read next; nothing ends the reading. */
  next?: (value: T) => string | false | null;
  pauseSeconds?: number;
  /** Joins a reply to those before it. */
  merge?: (older: T, newer: T) => T;
}

const RETRY_SECONDS = 3;

const pause = (seconds: number) => new Promise((resume) => setTimeout(resume, seconds * 1000));

const isHidden = createStore(document.hidden);
document.addEventListener("visibilitychange", () => isHidden.set(document.hidden));

async function read<T>(
  path: string,
  options: Options<T>,
  signal: AbortSignal,
  show: (loading: Loading<T>) => void,
) {
  let value: T | undefined;

  for (let next: string | false | null | undefined = path; next;) {
    try {
      const reply: T = await get<T>(next, signal);
      value = value && options.merge ? options.merge(value, reply) : reply;
      show({ value });
      next = !isHidden.get() && options.next?.(reply);
      await pause(options.pauseSeconds ?? 0);
    } catch (fault) {
      if (signal.aborted) return;

      const problem = asProblem(fault);
      show({ value: problem.isPassing ? value : undefined, problem });
      if (!problem.isPassing) return;
      await pause(Math.max(RETRY_SECONDS, problem.retrySeconds));
    }
  }
}

const withoutQuery = (path: string | null) => path?.split("?")[0];

/**
 * Reads `path`, unless it is null. While only the query changes, the old value stays on show.
 * A hidden tab stops following, since a browser has few connections for one server.
 */
export function useGet<T>(path: string | null, options: Options<T> = {}): Loading<T> {
  const [state, setState] = useState<Loading<T> & { path?: string }>({});
  const change = useStore(changes, (count) => count);
  const isFollowing = useStore(isHidden, (hidden) => !hidden && !!options.next);

  useLayoutEffect(() => {
    const reading = new AbortController();
    const show = (loading: Loading<T>) => {
      if (!reading.signal.aborted) setState({ ...loading, path: withoutQuery(path) });
    };
    if (path) void read(path, options, reading.signal, show);
    return () => reading.abort();
  }, [path, change, isFollowing]);

  return path && state.path === withoutQuery(path) ? state : {};
}

/** Reads a list again every few seconds. */
export const usePolled = <T>(path: string | null, pauseSeconds = 5) =>
  useGet<T>(path, { next: () => path, pauseSeconds });
