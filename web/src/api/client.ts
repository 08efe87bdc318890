/* Calls to the public REST API, as the cookie's owner. */
import { ROOT } from "../address";
import { createStore } from "../store";

export const API = "/api/v1";

/** Grows with each change that this page makes, so that what it shows is read again. */
export const changes = createStore(0);

export class Problem extends Error {
  /** A status of 0 means that no reply came. */
  constructor(
    readonly status: number,
    detail: string,
    readonly retrySeconds = 0,
  ) {
    super(detail);
  }

  get isPassing(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export const asProblem = (fault: unknown) =>
  fault instanceof Problem ? fault : new Problem(0, "the server cannot be reached");

async function call<T>(path: string, options: RequestInit): Promise<T> {
  const response = await fetch(ROOT + API + path, options);
  if (response.ok) return (response.status === 204 ? null : await response.json()) as T;

  // A proxy's error is not JSON.
  const body = (await response.json().catch(() => ({}))) as { detail?: string };
  const detail = body.detail ?? `the server answered ${response.status}`;
  throw new Problem(response.status, detail, Number(response.headers.get("Retry-After")) || 0);
}

export const get = <T>(path: string, signal?: AbortSignal) => call<T>(path, { signal });

/** Other sites cannot set the header, which is how the server tells their requests from ours. */
export async function send<T>(method: string, path: string, body?: object): Promise<T> {
  const headers = { "X-Tare-Page": "1", ...(body && { "Content-Type": "application/json" }) };
  const reply = await call<T>(path, { method, headers, body: body && JSON.stringify(body) });
  changes.set(changes.get() + 1);
  return reply;
}
