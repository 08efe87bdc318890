/* The address holds every view's state, so that any view can be shared. */
import { createStore, useStore } from "./store";

type Parameters = Record<string, string | number | null | undefined>;

const address = createStore(new URL(location.href));

/** A template tag that escapes each value as one part of a path. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

/** "?a=1&b=2" of the parameters that have a value, or "". */
export function query(parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  address.set(new URL(location.href));
  scrollTo(0, 0);
}

export function setParameters(changes: Parameters): void {
  const url = new URL(address.get());
  url.search = query({ ...Object.fromEntries(url.searchParams), ...changes });
  address.set(url);

  try {
    history.replaceState(null, "", url);
  } catch {
    // Sandboxed frames refuse it, as where a CI system shows a report's file.
  }
}

export const usePath = () => useStore(address, (url) => url.pathname);
export const useHash = () => useStore(address, (url) => url.hash.slice(1));

/** "" if it is absent. */
export const useParameter = (name: string) =>
  useStore(address, (url) => url.searchParams.get(name) ?? "");

function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const isPlain = !(
    event.button ||
    event.metaKey ||
    event.ctrlKey ||
    event.shiftKey ||
    event.altKey
  );
  const href = link?.getAttribute("href") ?? "";

  if (isPlain && /^\/(?!\/|api\/)/.test(href)) {
    event.preventDefault();
    navigate(href);
  }
}

export function watchAddress(): void {
  addEventListener("click", followLink);
  addEventListener("popstate", () => address.set(new URL(location.href)));
}
