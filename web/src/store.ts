/* A value that lives outside the components, and redraws those that read it. */
import { useLayoutEffect, useReducer } from "preact/hooks";

export interface Store<T> {
  get: () => T;
  set: (value: T) => void;
  listeners: Set<() => void>;
}

export function createStore<T>(value: T): Store<T> {
  const listeners = new Set<() => void>();
  const set = (next: T) => {
    value = next;
    for (const listener of [...listeners]) listener();
  };
  return { get: () => value, set, listeners };
}

/** Redraws only when the picked part changes. */
export function useStore<T, Part>(store: Store<T>, pick: (value: T) => Part): Part {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const part = pick(store.get());

  useLayoutEffect(() => {
    const check = () => {
      if (pick(store.get()) !== part) redraw(undefined);
    };
    check();
    store.listeners.add(check);
    return () => {
      store.listeners.delete(check);
    };
  });
  return part;
}
