const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5";

const PATHS = {
  warning: "M8 2 1.5 13.5h13zM8 6.5v3.2m0 1.9v.1",
  check: `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
  equal: `${RING}M5.5 6.6h5m-5 2.8h5`,
  question: `${RING}M6.2 6.4a1.8 1.8 0 1 1 2.7 1.6c-.6.3-.9.6-.9 1.2m0 2v.1`,
  cross: `${RING}M5.8 5.8l4.4 4.4m0-4.4-4.4 4.4`,
  plus: `${RING}M5.3 8h5.4M8 5.3v5.4`,
  minus: `${RING}M5.3 8h5.4`,
  clock: `${RING}M8 4.7V8l2.2 1.4`,
  stop: `${RING}M3.6 12.4l8.8-8.8`,
  info: `${RING}M8 7.5v3.5m0-6v.1`,
  spinner: "M8 1.75A6.25 6.25 0 1 1 1.75 8",
  sun: "M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6m0-3.8v1.3m0 11v1.3M1.2 8h1.3m11 0h1.3M3.2 3.2l.9.9m7.8 7.8.9.9m0-9.6-.9.9m-7.8 7.8-.9.9",
  moon: "M13.5 9.7A6 6 0 0 1 6.3 2.5a6 6 0 1 0 7.2 7.2",
  balance: "M1.5 4.5h13M8 7l3.7 6.5H4.3z",
};

export type IconName = keyof typeof PATHS;

/** Decoration: words always stand beside it. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
