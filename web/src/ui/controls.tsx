/* Controls that keep their value in the address. Each change also returns to the first page. */
import { useEffect, useRef, useState } from "preact/hooks";

import { setParameters, useParameter } from "../address";
import { formatValue } from "./format";

interface Control {
  name: string;
  label: string;
  /** The parameter that a change outdates. */
  resets?: string;
}

export type Option = [value: string, label: string, count?: number];

const change = ({ name, resets }: Control, value: string) =>
  setParameters({ [name]: value, ...(resets && { [resets]: null }) });

const TYPING_PAUSE_MS = 120;

export function Search(props: Control) {
  const value = useParameter(props.name);
  const [typed, setTyped] = useState(value);
  const timer = useRef<number>(undefined);

  useEffect(() => setTyped(value), [value]);
  useEffect(() => () => clearTimeout(timer.current), []);

  const type = (text: string) => {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => change(props, text), TYPING_PAUSE_MS);
  };
  return (
    <input
      type="search"
      aria-label={props.label}
      placeholder={props.label}
      value={typed}
      onInput={(event) => type(event.currentTarget.value)}
    />
  );
}

export function Select(props: Control & { options: Option[]; value?: string }) {
  const value = useParameter(props.name);
  return (
    <select
      aria-label={props.label}
      value={props.value ?? value}
      onChange={(event) => change(props, event.currentTarget.value)}
    >
      {props.options.map(([option, label]) => (
        <option value={option}>{label}</option>
      ))}
    </select>
  );
}

export function Choice(props: Control & { options: Option[]; value?: string }) {
  const value = useParameter(props.name);
  return (
    <div class="choice" role="group" aria-label={props.label}>
      {props.options.map(([option, label, count]) => (
        <button
          aria-pressed={option === (props.value ?? value)}
          onClick={() => change(props, option)}
        >
          {label} {count !== undefined && <small>{formatValue(count)}</small>}
        </button>
      ))}
    </div>
  );
}

/** One page of a list that is all here, and the buttons that turn it. */
export function usePage<T>(name: string, items: T[], size: number) {
  const last = Math.max(1, Math.ceil(items.length / size));
  const page = Math.min(Math.max(Math.floor(Number(useParameter(name))) || 1, 1), last);
  const start = (page - 1) * size;
  const shown = items.slice(start, start + size);

  const pager = last > 1 && (
    <div class="pager">
      <span role="status">
        {formatValue(start + 1)}–{formatValue(start + shown.length)} of {formatValue(items.length)}
      </span>
      <button disabled={page === 1} onClick={() => setParameters({ [name]: page - 1 })}>
        Previous
      </button>
      <button disabled={page === last} onClick={() => setParameters({ [name]: page + 1 })}>
        Next
      </button>
    </div>
  );
  return { shown, pager };
}

/** The buttons for a list that the server pages. */
export function Cursor({ name, next }: { name: string; next: string | null | undefined }) {
  const cursor = useParameter(name);
  if (!cursor && !next) return null;

  return (
    <div class="pager">
      <button disabled={!cursor} onClick={() => setParameters({ [name]: null })}>
        First page
      </button>
      <button disabled={!next} onClick={() => setParameters({ [name]: next })}>
        Next
      </button>
    </div>
  );
}

/** Whether the text holds each word of the search, in any case. */
export function matcher(search: string): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}
