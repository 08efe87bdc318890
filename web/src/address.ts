/* The address holds every view's state, so that any view can be shared. */
import { options } from "preact";

import { createStore, useStore } from "./store";

type Parameters = Record<string, string | number | null | undefined>;

const script = document.querySelector<HTMLScriptElement>("script[src]");

/** The path under which a proxy has put tare, or "". All other paths here are from there on. */
export const ROOT = script ? new URL("..", script.src).pathname.slice(0, -1) : "";

export const withinRoot = (url: URL | Location) => url.pathname.slice(ROOT.length);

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
  history[replace ? "replaceState" : "pushState"](null, "", ROOT + to);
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

export const usePath = () => useStore(address, withinRoot);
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
  const own = href.startsWith(ROOT) ? href.slice(ROOT.length) : "";

  if (isPlain && /^\/(?!\/|api\/)/.test(own)) {
    event.preventDefault();
    navigate(own);
  }
}

/** Puts the root before each link of ours, as its element is made. */
function rootLinks(): void {
  const next = options.vnode?.bind(options);
  options.vnode = (node) => {
    const props = node.props as { href?: string };
    if (node.type === "a" && props.href?.match(/^\/(?!\/)/)) props.href = ROOT + props.href;
    next?.(node);
  };
}

export function watchAddress(): void {
  // The browser would look for the icon anew, relative to each address.
  const icon = document.querySelector<HTMLLinkElement>("link[rel=icon]");
  icon?.setAttribute("href", icon.href);

  if (ROOT) rootLinks();
  addEventListener("click", followLink);
  addEventListener("popstate", () => address.set(new URL(location.href)));
}
