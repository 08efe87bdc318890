/* uPlot, set up to draw a history. Plot.tsx makes it a component. */
import uPlot from "uplot";

import type { History, Point } from "../api/types";
import { formatShort, shortHash } from "../ui/format";
import { type Mark, nearest, toColumns } from "./lines";

/** The y axis spans this share of the values at least, so that noise looks like noise. */
const LEAST_SPAN = 0.01;
const DAY = 86_400;

export interface Listeners {
  point: (index: number | undefined) => void;
  pick: (index: number) => void;
  zoom: (from: number | null, to: number | null) => void;
}

/** A canvas needs plain colours, so the style sheet's are resolved through an element. */
function readColours(host: HTMLElement) {
  const read = (name: string) => {
    host.style.color = `var(--${name})`;
    const { color } = getComputedStyle(host);
    host.style.color = "";
    return color;
  };
  return {
    line: read("accent"),
    break: read("faint"),
    grid: read("rule"),
    regressed: read("bad"),
    improved: read("good"),
    font: getComputedStyle(host).fontFamily,
  };
}

type Colours = ReturnType<typeof readColours>;

/** A change is a diamond on a dotted rule, and a break is a dashed one. */
function drawMark(chart: uPlot, { point, kind }: Mark, x: number): void {
  const { ctx: context, bbox: box } = chart;
  const unit = uPlot.pxRatio;
  const [y, size] = [chart.valToPos(point.value, "y", true), 5 * unit];

  context.setLineDash(kind === "break" ? [5 * unit, 4 * unit] : [unit, 3 * unit]);
  context.stroke(new Path2D(`M${x} ${box.top}v${box.height}`));
  if (kind !== "break")
    context.fill(
      new Path2D(`M${x} ${y - size}l${size} ${size}l${-size} ${size}l${-size} ${-size}z`),
    );
}

/** Where labels would overlap, the newer one is written. */
function drawMarks(chart: uPlot, marks: Mark[], colours: Colours): void {
  const { ctx: context, bbox: box } = chart;
  const unit = uPlot.pxRatio;
  let taken = Infinity;

  context.save();
  context.font = `500 ${11 * unit}px ${colours.font}`;
  context.textAlign = "left";
  context.textBaseline = "bottom";
  context.lineWidth = unit;

  for (const mark of marks.toReversed()) {
    const position = mark.point.position - (mark.kind === "break" ? 0.5 : 0);
    const x = Math.round(chart.valToPos(position, "x", true)) + 0.5;
    if (x < box.left || x > box.left + box.width + 1) continue;

    context.strokeStyle = context.fillStyle = colours[mark.kind];
    drawMark(chart, mark, x);

    const { width } = context.measureText(mark.text);
    const left = Math.min(x - width / 2, context.canvas.width - width);
    if (left + width > taken) continue;
    context.fillText(mark.text, left, box.top - 3 * unit);
    taken = left - 6 * unit;
  }
  context.restore();
}

function padRange(_: uPlot, low: number | null, high: number | null): uPlot.Range.MinMax {
  if (low == null || high == null) return [0, 1];

  const span = Math.max(high - low, Math.abs(high) * LEAST_SPAN) || 1;
  const [middle, reach] = [(low + high) / 2, span * 0.62];
  return [low >= 0 ? Math.max(0, middle - reach) : middle - reach, middle + reach];
}

/** Dates, or hashes where the commits in view are too close in time. */
function nameCommits(points: Point[], positions: number[]): string[] {
  const shown = positions.map((position) => points[nearest(points, position)]);
  const days = ((shown.at(-1)?.time ?? 0) - (shown[0]?.time ?? 0)) / DAY;
  const detail = days > 60 * shown.length ? "year" : "day";
  const style = new Intl.DateTimeFormat(undefined, { month: "short", [detail]: "numeric" });

  return shown.map((point, index) => {
    if (!point || point === shown[index - 1]) return "";
    return point.time && days >= shown.length
      ? style.format(point.time * 1000)
      : shortHash(point.commit);
  });
}

/** With two digits of the step between the ticks, so that 302.5 does not read as 303. */
function nameValues(values: number[], unit: string): string[] {
  const [first = 0, second = first * 2] = values;
  const steps = Math.max(...values.map(Math.abs)) / (second - first);
  const digits = Math.min(Math.ceil(Math.log10(steps || 1)) + 2, 9);
  return values.map((value) => formatShort(value, unit, Math.max(digits, 3)));
}

function describeAxes({ points, unit }: History, colours: Colours): uPlot.Axis[] {
  const shared = { stroke: colours.break, font: `11px ${colours.font}`, ticks: { show: false } };
  const steps = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]);
  return [
    {
      ...shared,
      size: 26,
      space: 80,
      incrs: steps,
      grid: { show: false },
      values: (_, ticks) => nameCommits(points, ticks),
    },
    {
      ...shared,
      size: 62,
      space: 30,
      grid: { stroke: colours.grid, width: 1 },
      values: (_, ticks) => nameValues(ticks, unit),
    },
  ];
}

/** Of the points at the nearest commit, one for each environment, the nearest in value. */
function pointUnderCursor(chart: uPlot, points: Point[]): number | undefined {
  const { left = -1, top = 0 } = chart.cursor;
  if (left < 0) return undefined;

  const start = nearest(points, chart.posToVal(left, "x"));
  const distance = (index: number) =>
    points[index]?.position === points[start]?.position
      ? Math.abs(chart.valToPos(points[index]?.value ?? 0, "y") - top)
      : Infinity;
  return chart.series
    .flatMap((_, offset) => [start - offset, start + offset])
    .reduce((a, b) => (distance(b) < distance(a) ? b : a));
}

/** uPlot selects with a mouse alone. A tap needs nothing: browsers make a click of it. */
function selectByTouch(chart: uPlot): void {
  let start = 0;
  const select = ({ pointerType, offsetX }: PointerEvent, isFinal: boolean) => {
    const [left, width] = [Math.min(start, offsetX), Math.abs(offsetX - start)];
    if (pointerType === "touch" && width > 20)
      chart.setSelect({ left, width, top: 0, height: chart.over.offsetHeight }, isFinal);
  };

  chart.over.addEventListener("pointerdown", (event) => (start = event.offsetX));
  chart.over.addEventListener("pointermove", (event) => select(event, false));
  chart.over.addEventListener("pointerup", (event) => select(event, true));
}

/** A press that has not moved is a pick; one that has is a zoom. */
function listen(chart: uPlot, points: Point[], on: Listeners): void {
  let pressedAt = 0;
  chart.over.addEventListener("mousedown", (event) => (pressedAt = event.clientX));
  chart.over.addEventListener("mouseup", (event) => {
    const index = pointUnderCursor(chart, points);
    if (index !== undefined && event.button === 0 && Math.abs(event.clientX - pressedAt) < 5)
      on.pick(index);
  });

  chart.hooks.setCursor = [() => on.point(pointUnderCursor(chart, points))];
  chart.hooks.setSelect = [
    () => {
      const { left, width } = chart.select;
      if (width > 0)
        on.zoom(
          Math.floor(chart.posToVal(left, "x")),
          Math.ceil(chart.posToVal(left + width, "x")),
        );
      chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    },
  ];
}

export function createChart(
  host: HTMLElement,
  history: History,
  marks: Mark[],
  on: Listeners,
): uPlot {
  const colours = readColours(host);
  const lines = history.environments.map((_, index): uPlot.Series => {
    const stroke = index === 0 ? colours.line : colours.break;
    return {
      stroke,
      width: history.points.length > host.clientWidth ? 0.75 : 1.5,
      points: { size: 4, width: 0, fill: stroke, space: 7 },
    };
  });

  const options: uPlot.Options = {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [20, 28, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      points: { show: false },
      drag: { setScale: false, dist: 5 },
      bind: { dblclick: () => null },
    },
    scales: { x: { time: false }, y: { range: padRange } },
    axes: describeAxes(history, colours),
    series: [{}, ...lines],
    hooks: { draw: [(chart) => drawMarks(chart, marks, colours)] },
  };
  const chart = new uPlot(options, toColumns(history), host);
  listen(chart, history.points, on);
  selectByTouch(chart);
  return chart;
}
