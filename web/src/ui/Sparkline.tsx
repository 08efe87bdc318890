const [WIDTH, HEIGHT, MARGIN] = [88, 22, 3];

interface Props {
  values: number[];
  /** A value that may follow them, drawn as a dot. */
  next: number | null;
  /** In percent. The height spans several of these at least, so that noise looks flat. */
  floor: number;
}

export function Sparkline({ values, next, floor }: Props) {
  const all = next == null ? values : [...values, next];
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const span = Math.max(high - low, (Math.abs(high) * floor * 4) / 100) || 1;

  const x = (index: number) => MARGIN + (index / values.length) * (WIDTH - 2 * MARGIN);
  const y = (value: number) =>
    HEIGHT / 2 - ((value - (low + high) / 2) / span) * (HEIGHT - 2 * MARGIN);
  const points = all.map((value, index) => `${x(index).toFixed(1)},${y(value).toFixed(1)}`);

  return (
    <svg class="sparkline" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
      <polyline points={[points[0], ...points.slice(0, values.length)].join(" ")} />
      {next != null && <polyline class="next" points={points.slice(-2).join(" ")} />}
      {next != null && <circle cx={x(values.length)} cy={y(next)} r="2.5" />}
    </svg>
  );
}
