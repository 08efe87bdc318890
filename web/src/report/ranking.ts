/* Which rows matter, and in what order. It agrees with core/render/rows.c. */
import { formatChange, formatPercent } from "../ui/format";
import type { Report, Row } from "./document";

export const hasMoved = (row: Row) => row.status === "regressed" || row.status === "improved";

export const isOfNote = (row: Row) =>
  row.status !== "unchanged" && (row.decides || row.status !== "noisy");

function urgencyOf(row: Row): number {
  if (!isOfNote(row)) return row.metric === "instructions" ? -1 : -2;
  if (!row.decides || row.status === "added") return 0;
  return row.status === "regressed" ? 3 : row.status === "improved" ? 1 : 2;
}

/** Those that decide come first, and of those the worst. The unchanged keep their order. */
export function rankRows(rows: Row[]): Row[] {
  const size = (row: Row) => (isOfNote(row) ? Math.abs(row.percent ?? 0) : 0);
  return rows.toSorted((a, b) => urgencyOf(b) - urgencyOf(a) || size(b) - size(a));
}

/** A base of zero has no percentage, so its change is absolute. */
export const changeOf = (row: Row) =>
  row.percent == null && hasMoved(row)
    ? formatChange((row.head ?? 0) - (row.base ?? 0), row.unit)
    : formatPercent(row.percent);

/** The benchmarks that were profiled, the worst first. */
export function explainedBenchmarks(report: Report): string[] {
  const entries = [report.blame, report.calls, report.functions].flatMap((list) =>
    (list ?? []).map((entry) => entry.benchmark),
  );
  return [...new Set(entries)];
}

export const keyOf = (row: { benchmark: string; metric: string }) =>
  `${row.metric}\n${row.benchmark}`;
