/* The report's rows: filtered, a page at a time. */
import { useMemo } from "preact/hooks";

import { useParameter } from "../address";
import { Choice, matcher, type Option, Search, Select, usePage } from "../ui/controls";
import { capitalised, formatThreshold, formatValue, percentOf } from "../ui/format";
import { Empty, Section, Table, Tag } from "../ui/parts";
import { Sparkline } from "../ui/Sparkline";
import { lookOf, Status } from "../ui/Status";
import type { Row } from "./document";
import { changeOf, isOfNote, keyOf } from "./ranking";

const PAGE_SIZE = 25;
const TIME_HINT = "A time’s change is that of the median pair of runs.";

/** Each row's recent values on the main branch, by its key, and where to see more. */
export interface Past {
  values: Map<string, number[]>;
  linkTo: (row: Row) => string;
}

/** Only then can the change differ from what the base and the head suggest. */
const isTimed = ({ unit, base, head, percent }: Row) =>
  unit === "ns" && Math.abs((percentOf(base ?? 0, head ?? 0) ?? 0) - (percent ?? 0)) > 0.1;

/** Colour is kept for what decides the verdict. */
const toneOf = (row: Row) => (isOfNote(row) && row.decides ? lookOf(row.status)[0] : "quiet");

/** The change against the threshold. Lengths are square roots, so small changes still show. */
function Gauge({ row, reach }: { row: Row; reach: number }) {
  if (row.percent == null) return null;

  const lengthOf = (percent: number) => Math.min(1, Math.sqrt(Math.abs(percent) / reach)) * 46;
  const [band, bar] = [lengthOf(row.threshold ?? 0), lengthOf(row.percent)];
  return (
    <svg class={`gauge ${toneOf(row)}`} viewBox="-48 0 96 16" aria-hidden="true">
      <rect class="band" x={-band} width={band * 2} height="16" rx="2" />
      <rect x={row.percent < 0 ? -bar : 0} y="5" width={bar} height="6" rx="1.5" />
      <rect class="axis" x="-0.5" width="1" height="16" />
    </svg>
  );
}

function History({ row, past }: { row: Row; past: Past }) {
  const values = past.values.get(keyOf(row));
  if (!values?.length) return null;

  return (
    <a
      href={past.linkTo(row)}
      class={toneOf(row)}
      aria-label={`History of ${row.benchmark}, ${row.metric}`}
    >
      <Sparkline values={values} next={row.head} floor={row.threshold ?? 0} />
    </a>
  );
}

function Line({ row, reach, past }: { row: Row; reach: number; past?: Past }) {
  return (
    <tr>
      <td class="name">
        <b>{row.benchmark}</b> <span class="metric">{row.metric}</span>
        {row.simulated && <Tag>simulated</Tag>}
        {row.reused && (
          <Tag title="Nothing that it runs or reads has changed, so the base’s result stands">
            reused
          </Tag>
        )}
        {!row.decides && <Tag title="It informs, and does not decide the verdict">advisory</Tag>}
        {row.reason && <p class="hint">{capitalised(row.reason)}.</p>}
      </td>
      <td class="number wide quiet">{formatValue(row.base, row.unit)}</td>
      <td class="number wide">{formatValue(row.head, row.unit)}</td>
      <td class={`number ${isOfNote(row) ? "change" : ""} ${toneOf(row)}`}>{changeOf(row)}</td>
      <td class="number threshold">
        <Gauge row={row} reach={reach} />
        <span>{formatThreshold(row.threshold)}</span>
      </td>
      {past && (
        <td class="wide">
          <History row={row} past={past} />
        </td>
      )}
      <td>
        <Status status={row.status} isQuiet={toneOf(row) === "quiet"} />
      </td>
    </tr>
  );
}

export function RowTable(props: { name: string; label: string; rows: Row[]; past?: Past }) {
  const { shown, pager } = usePage(props.name, props.rows, PAGE_SIZE);
  const reach = Math.max(
    1,
    ...shown.flatMap((row) => [Math.abs(row.percent ?? 0), row.threshold ?? 0]),
  );
  const past = shown.some((row) => props.past?.values.get(keyOf(row))?.length)
    ? props.past
    : undefined;
  const history = past ? ["History?"] : [];

  return (
    <div class="card rows">
      <Table
        label={props.label}
        columns={["Benchmark", "Base>?", "Head>?", "Change>", "Threshold>", ...history, "Status"]}
      >
        {shown.map((row) => (
          <Line row={row} reach={reach} past={past} />
        ))}
      </Table>
      {pager}
    </div>
  );
}

/** The views that have rows: a summary, one for each status, and all. */
function groupRows(rows: Row[]): Map<string, Row[]> {
  const summary = rows.filter(
    (row) => isOfNote(row) || row.decides || row.metric === "instructions",
  );
  const groups = new Map([["", summary.length ? summary : rows]]);

  for (const status of new Set(rows.filter(isOfNote).map((row) => row.status)))
    groups.set(
      status,
      rows.filter((row) => row.status === status),
    );
  return groups.set("all", rows);
}

export function Rows({ rows, past }: { rows: Row[]; past?: Past }) {
  const [view, search, metric] = [useParameter("rows"), useParameter("q"), useParameter("metric")];
  const metrics = useMemo(() => [...new Set(rows.map((row) => row.metric))], [rows]);
  const groups = useMemo(() => {
    const matches = matcher(search);
    const isWanted = (row: Row) =>
      (!metric || row.metric === metric) && matches(`${row.benchmark} ${row.metric}`);
    return groupRows(rows.filter(isWanted));
  }, [rows, search, metric]);

  const shown = groups.get(view) ?? [];
  const views = [...groups].map(([name, group]): Option => [
    name,
    capitalised(name || "summary"),
    group.length,
  ]);
  const controls = (
    <>
      <Choice name="rows" label="Rows" options={views} resets="page" />
      <Select
        name="metric"
        label="Metric"
        resets="page"
        options={[["", "All metrics"], ...metrics.map((name): Option => [name, name])]}
      />
      <Search name="q" label="Search rows" resets="page" />
    </>
  );

  return (
    <Section
      id="results"
      title="Results"
      hint={shown.some(isTimed) ? TIME_HINT : undefined}
      controls={controls}
    >
      {shown.length ? (
        <RowTable name="page" label="Rows" rows={shown} past={past} />
      ) : (
        <Empty title="No row matches">Try other words, another metric, or all rows.</Empty>
      )}
    </Section>
  );
}
