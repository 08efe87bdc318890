/* Numbers, times and names as people read them. Units follow core/units.c. */

const NONE = "–";

/** Not by Intl, whose first use delays a page by some 15 ms. */
const whole = (value: number) => value.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ",");

interface Scale {
  step: number;
  names: string[];
}

const COUNTS: Scale = { step: 1000, names: ["", "k", "M", "G", "T"] };
const SCALES = new Map<string, Scale>([
  ["ns", { step: 1000, names: [" ns", " µs", " ms", " s"] }],
  ["bytes", { step: 1024, names: [" B", " KiB", " MiB", " GiB"] }],
]);

const sign = (value: number) => (value > 0 ? "+" : value < 0 ? "−" : "");

/** "38M" or "12.4 ms", where room is short. */
export function formatShort(value: number, unit = "count", digits = 3): string {
  const { step, names } = SCALES.get(unit) ?? COUNTS;
  let [size, index] = [Math.abs(value), 0];

  for (; size >= 999.5 && index < names.length - 1; index++) size /= step;
  return `${value < 0 ? "−" : ""}${Number(size.toPrecision(digits))}${names[index] ?? ""}`;
}

export function formatValue(value: number | null | undefined, unit = "count", digits = 3): string {
  if (value == null) return NONE;
  if (SCALES.has(unit)) return formatShort(value, unit, digits);

  const size = Math.abs(value);
  const plain = size < 1000 ? String(Number(size.toPrecision(5))) : whole(size);
  return `${value < 0 ? "−" : ""}${plain}${unit && unit !== "count" ? ` ${unit}` : ""}`;
}

export const formatChange = (change: number, unit = "count") =>
  sign(change) + formatValue(Math.abs(change), unit);

export const formatShortChange = (change: number) => sign(change) + formatShort(Math.abs(change));

export function formatPercent(percent: number | null | undefined): string {
  if (percent == null) return NONE;

  const size = Math.abs(percent) < 1000 ? Math.abs(percent).toFixed(2) : whole(Math.abs(percent));
  return size === "0.00" ? "0%" : `${sign(percent)}${size}%`;
}

export const percentOf = (base: number, head: number) =>
  base ? ((head - base) / Math.abs(base)) * 100 : null;

export const formatThreshold = (percent: number | null | undefined) =>
  percent == null ? NONE : `±${Number(percent.toPrecision(percent < 100 ? 2 : 3))}%`;

export const formatFigure = (value: number | null | undefined) => value?.toFixed(2) ?? NONE;

/** "1 row", "2 rows". */
export const count = (number: number, noun: string) =>
  `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const shortHash = (hash: string) => hash.slice(0, 8);

export const formatDate = (time: string | number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const SPANS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function formatAge(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const span = SPANS.find(([, length]) => Math.abs(seconds) >= length);
  if (!span) return seconds < -1 ? "in a moment" : "just now";

  const length = count(Math.floor(Math.abs(seconds) / span[1]), span[0]);
  return seconds > 0 ? `${length} ago` : `in ${length}`;
}
