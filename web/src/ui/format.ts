/* Numbers, times and names as people read them. The digits are those of core/units.c. */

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

const minus = (value: number) => (value < 0 ? "−" : "");

const pastTie = (size: number) => size * (1 + 1e-12);
const decimal = (size: number, decimals: number) => pastTie(size).toFixed(decimals);
const significant = (size: number, digits = 3) => String(Number(pastTie(size).toPrecision(digits)));

/** Its size in the unit that suits it, and that unit's name. */
function scaled(value: number, { step, names }: Scale): [number, string] {
  let [size, index] = [Math.abs(value), 0];

  for (; size >= 999.5 && index < names.length - 1; index++) size /= step;
  return [size, names[index] ?? ""];
}

/** "38M" or "12.4 ms", where room is short or the digits are chosen. */
export function formatShort(value: number, unit = "count", digits = 3): string {
  const [size, name] = scaled(value, SCALES.get(unit) ?? COUNTS);
  return minus(value) + significant(size, digits) + name;
}

function digitsOfAmount(size: number): string {
  if (size < 0.1) return significant(size);
  return decimal(size, Number.isInteger(size) || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2);
}

function digitsOfCount(size: number): string {
  if (size < 0.1) return significant(size);
  return size < 1000 && !Number.isInteger(size) ? decimal(size, 2) : whole(size);
}

export function formatValue(
  value: number | null | undefined,
  unit = "count",
  digits?: number,
): string {
  if (value == null) return NONE;

  const scale = SCALES.get(unit);
  if (scale) {
    const [size, name] = scaled(value, scale);
    return digits ? formatShort(value, unit, digits) : minus(value) + digitsOfAmount(size) + name;
  }

  const size = Math.abs(value);
  const plain = digits && size < 1000 ? significant(size, digits) : digitsOfCount(size);
  return `${minus(value)}${plain}${unit && unit !== "count" ? ` ${unit}` : ""}`;
}

export const formatChange = (change: number, unit = "count") =>
  sign(change) + formatValue(Math.abs(change), unit);

export const formatShortChange = (change: number) => sign(change) + formatShort(Math.abs(change));

export function formatPercent(percent: number | null | undefined): string {
  if (percent == null) return NONE;
  return percent ? `${sign(percent)}${decimal(Math.abs(percent), 2)}%` : "0%";
}

export const percentOf = (base: number, head: number) =>
  base ? ((head - base) / Math.abs(base)) * 100 : null;

export const formatThreshold = (percent: number | null | undefined) =>
  percent == null ? NONE : `±${percent < 100 ? significant(percent) : decimal(percent, 0)}%`;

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
