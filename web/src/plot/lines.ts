/* Turns a history into the columns that uPlot draws and the marks over them. */
import type { History, Point } from "../api/types";
import { formatPercent } from "../ui/format";

/** uPlot draws through an undefined value, and breaks the line at null. */
type Column = (number | null | undefined)[];

export interface Mark {
  point: Point;
  kind: "regressed" | "improved" | "break";
  text: string;
}

/** A line for each environment, since values compare only within one. */
export function toColumns({ points, environments }: History): [number[], ...Column[]] {
  const positions: number[] = [];
  const columns = new Map(environments.map((name): [string, Column] => [name, []]));
  const breaks = new Set(points.filter((point) => point.redefined).map((point) => point.position));

  for (const { position, environment, value, redefined } of points) {
    const column = columns.get(environment) ?? [];
    if (positions.at(-1) !== position) {
      if (breaks.has(position)) positions.push(position - 0.5);
      positions.push(position);
    }
    if (redefined) column[positions.length - 2] = null;
    column[positions.length - 1] = value;
  }

  for (const column of columns.values()) column.length = positions.length;
  return [positions, ...columns.values()];
}

/** The change points, and where a line breaks. */
export function findMarks({ points, changes }: History): Mark[] {
  const changed = new Set(changes.map((change) => change.commit));
  const seen = new Set([points[0]?.environment]);
  const marks: Mark[] = [];

  for (const point of points) {
    if (!seen.has(point.environment)) marks.push({ point, kind: "break", text: "new environment" });
    else if (point.redefined) marks.push({ point, kind: "break", text: "redefined" });
    seen.add(point.environment);

    const change =
      changed.has(point.commit) &&
      changes.find((one) => one.commit === point.commit && one.environment === point.environment);
    if (!change) continue;

    const size = change.percent == null ? "from 0" : formatPercent(change.percent);
    marks.push({
      point,
      kind: change.status,
      text: change.kind === "drift" ? `drift ${size}` : size,
    });
  }
  return marks;
}

/** The index of the point whose position is nearest. */
export function nearest(points: Point[], position: number): number {
  const at = (index: number) => points[index]?.position ?? Infinity;
  let [low, high] = [0, points.length - 1];

  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (at(middle) < position) low = middle;
    else high = middle;
  }
  return position - at(low) <= at(high) - position ? low : high;
}
