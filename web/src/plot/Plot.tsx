/* A benchmark's history. The zoom and the picks are in the address, so all plots share them. */
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";

import { setParameters, useParameter } from "../address";
import { useGet } from "../api/load";
import type { Commit, History, Point } from "../api/types";
import { toCommit } from "../links";
import { useTheme } from "../theme";
import { count, formatDate, formatValue } from "../ui/format";
import { Hash } from "../ui/parts";
import type { createChart, Listeners } from "./chart";
import { findMarks, type Mark, nearest } from "./lines";

export const PLOT_HINT = "Drag across a plot to zoom, and click two commits to compare them.";

/** A pointer that only passes over a commit does not ask for its details. */
const LINGER_MS = 80;

type Range = [min: number, max: number];

const zoom = (from: number | null, to: number | null) => setParameters({ from, to });

export const ResetZoom = () =>
  useParameter("from") ? <button onClick={() => zoom(null, null)}>Reset zoom</button> : null;

function useRange(points: Point[]): Range {
  const [from, to] = [parseInt(useParameter("from")), parseInt(useParameter("to"))];
  return from < to
    ? [from, to]
    : [(points[0]?.position ?? 0) - 0.5, (points.at(-1)?.position ?? 0) + 0.5];
}

function Details(props: { project: string; history: History; point: Point; marks: Mark[] }) {
  const { history, point } = props;
  const [lingered, setLingered] = useState<string>();
  const commit = useGet<Commit>(
    lingered === point.commit ? toCommit(props.project, lingered) : null,
  ).value;

  useEffect(() => {
    const timer = setTimeout(() => setLingered(point.commit), LINGER_MS);
    return () => clearTimeout(timer);
  }, [point]);

  return (
    <>
      <p>
        <b>{formatValue(point.value, history.unit, 5)}</b>{" "}
        {props.marks.map(
          (mark) =>
            mark.point === point && `${mark.kind === "break" ? "" : `${mark.kind} `}${mark.text} `,
        )}
      </p>
      <p>
        <Hash hash={point.commit} /> {commit?.title}
      </p>
      <p class="hint">
        {[commit?.author, point.time && formatDate(point.time * 1000)].filter(Boolean).join(", ")}
      </p>
      {history.environments.length > 1 && <p class="hint">{point.environment}</p>}
    </>
  );
}

/** The earlier of two picks is the base. A third starts again. */
function usePicks(points: Point[]) {
  const [base, head] = [useParameter("base"), useParameter("head")];
  const picks = useMemo(
    () => [base, head].map((hash) => points.find((point) => point.commit === hash)),
    [points, base, head],
  );

  const pick = (index: number) => {
    const { commit, position = 0 } = points[index] ?? {};
    if (!base || head || base === commit) setParameters({ base: commit, head: null });
    else if (position < (picks[0]?.position ?? -Infinity))
      setParameters({ base: commit, head: base });
    else setParameters({ head: commit });
  };
  return { picks, pick };
}

/** uPlot takes some 20 ms to set itself up, which pages without a plot are spared. */
function useLibrary() {
  const [library, setLibrary] = useState<{ createChart: typeof createChart }>();
  useLayoutEffect(() => void import("./chart").then(setLibrary), []);
  return library;
}

/** The chart, which follows the theme, the range and its host's width. Its drawing redraws us. */
function useChart(history: History, marks: Mark[], [min, max]: Range, on: Listeners) {
  const host = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState<{ chart?: uPlot }>({});
  const made = useRef<uPlot>(undefined);
  const [theme, library] = [useTheme(), useLibrary()];
  const latest = useRef(on);
  latest.current = on;

  useLayoutEffect(() => {
    const element = host.current;
    if (!element || !library) return;

    const chart = library.createChart(element, history, marks, {
      ...on,
      pick: (index) => latest.current.pick(index),
    });
    chart.hooks.draw?.push(() => setDrawn({ chart }));
    made.current = chart;

    const observer = new ResizeObserver(() => {
      if (element.clientWidth !== chart.width)
        chart.setSize({ width: element.clientWidth, height: chart.height });
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [history, theme, library]);

  useLayoutEffect(
    () => made.current?.setScale("x", { min, max }),
    [history, theme, library, min, max],
  );
  return { host, chart: drawn.chart };
}

/** Where a point is in the plot, or nothing if it is out of view. */
function placeOf(chart: uPlot | undefined, point: Point | undefined) {
  if (!chart || !point) return undefined;

  const x = chart.valToPos(point.position, "x");
  const [left, top] = [
    x + chart.over.offsetLeft,
    chart.valToPos(point.value, "y") + chart.over.offsetTop,
  ];
  return x >= 0 && x <= chart.over.offsetWidth + 1
    ? { left: `${left}px`, top: `${top}px` }
    : undefined;
}

function obeyKey(
  event: KeyboardEvent,
  points: Point[],
  index: number | undefined,
  [min, max]: Range,
  on: Listeners,
) {
  const [first, last] = [nearest(points, min), nearest(points, max)];
  const now = index ?? last;
  const centre = points[now]?.position ?? 0;
  const leap = Math.ceil((last - first) / 10);

  const move = (to: number) => () => on.point(Math.min(Math.max(to, first), last));
  const scale = (by: number) => () =>
    zoom(Math.floor(centre - (centre - min) * by), Math.ceil(centre + (max - centre) * by));
  const keys: Record<string, (() => void) | undefined> = {
    ArrowLeft: move(now - 1),
    ArrowRight: move(now + 1),
    PageUp: move(now - leap),
    PageDown: move(now + leap),
    Home: move(first),
    End: move(last),
    Enter: () => on.pick(now),
    "+": scale(0.5),
    "=": scale(0.5),
    "-": scale(2),
    Escape: () => zoom(null, null),
  };

  const act = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
  if (act) event.preventDefault();
  act?.();
}

export function Plot({
  project,
  history,
  height,
}: {
  project: string;
  history: History;
  height: number;
}) {
  const { points } = history;
  const marks = useMemo(() => findMarks(history), [history]);
  const [index, point] = useState<number>();
  const range = useRange(points);
  const { picks, pick } = usePicks(points);
  const on = { point, pick, zoom };
  const { host, chart } = useChart(history, marks, range, on);

  const pointed = points[index ?? -1];
  const place = placeOf(chart, pointed);
  const label =
    `Plot of ${history.benchmark}, ${history.metric}: ${count(points.length, "result")}, ` +
    `${count(history.changes.length, "change point")}. Arrows move, Enter picks, plus and minus zoom.`;

  return (
    <div
      class="plot"
      role="application"
      aria-label={label}
      tabIndex={0}
      onKeyDown={(event) => obeyKey(event, points, index, range, on)}
      onFocus={() => point(index ?? nearest(points, range[1]))}
      onBlur={() => point(undefined)}
    >
      <div ref={host} style={{ height: `${height}px` }} />
      {picks.map((picked, side) => {
        const at = placeOf(chart, picked);
        return at && <span class="dot pin" style={at} data-name={side ? "head" : "base"} />;
      })}
      {place && <span class="dot" style={place} />}
      <div role="status">
        {pointed && place && (
          <div
            class="tip card"
            data-side={pointed.position > (range[0] + range[1]) / 2 ? "left" : "right"}
            style={{ "--at": place.left }}
          >
            <Details project={project} history={history} point={pointed} marks={marks} />
          </div>
        )}
      </div>
    </div>
  );
}
