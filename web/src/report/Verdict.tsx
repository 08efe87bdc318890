/* What a reviewer reads first: the verdict as a sentence, and the line that caused it. */
import type { ComponentChildren } from "preact";

import { capitalised, count, formatChange, formatPercent, formatValue } from "../ui/format";
import { Icon } from "../ui/Icon";
import { lookOf, Status } from "../ui/Status";
import type { Blame, LoopSide, Report, Row } from "./document";
import { highlight } from "./highlight";
import { anchorOf } from "./Patch";
import { changeOf, hasMoved } from "./ranking";

function describeCount(percent: number): string {
  return `executes ${Math.abs(percent).toFixed(2)}% ${percent > 0 ? "more" : "fewer"} instructions`;
}

function describeTime(time: Row, rows: Row[]): string {
  const ratio = 1 + (time.percent ?? 0) / 100;
  const speed = ratio > 1 ? `${ratio.toFixed(2)}× slower` : `${(1 / ratio).toFixed(2)}× faster`;
  const counted = rows.find(
    (row) => row.benchmark === time.benchmark && row.metric === "instructions",
  );

  if (counted?.percent == null) return `is ${speed}`;
  if (counted.status === "unchanged") return `executes the same instructions, ${speed}`;

  const link = counted.status === time.status ? "and" : "though";
  return `is ${speed}, ${link} it ${describeCount(counted.percent)}`;
}

function describeChange(row: Row, rows: Row[]): string {
  if (row.percent && row.metric === "wall_time") return describeTime(row, rows);
  if (row.percent && row.metric === "instructions") return describeCount(row.percent);
  return `moves by ${changeOf(row)} in ${row.metric}`;
}

/** An average could hide a regression, so it names the row that moved most. */
function Sentence({ report, rows }: { report: Report; rows: Row[] }) {
  if (report.verdict === "unchanged") return <>No deciding row passed its threshold.</>;

  const worst = rows.find((row) => row.decides && row.status === report.verdict);
  if (!worst) return <>{capitalised(report.reason ?? "nothing could be compared")}.</>;

  return (
    <>
      <b>{worst.benchmark}</b> {describeChange(worst, rows)}.
    </>
  );
}

function tally({ geometric_mean: mean }: Report, rows: Row[]): string {
  const deciding = rows.filter((row) => row.decides);
  const counts = new Map<string, number>();
  for (const { status } of deciding) counts.set(status, (counts.get(status) ?? 0) + 1);

  const parts = [...counts].map(([status, number]) => `${formatValue(number)} ${status}`);
  const advisory = rows.filter((row) => !row.decides && hasMoved(row)).length;
  return (
    (deciding.length ? `Of ${count(deciding.length, "deciding row")}: ${parts.join(", ")}. ` : "") +
    (advisory ? `${count(advisory, "advisory row")} moved. ` : "") +
    (mean ? `Geometric mean of ${mean.metric}: ${formatPercent(mean.percent)}.` : "")
  );
}

const cycles = (side: LoopSide | null) => Math.round(side?.cycles_per_iteration ?? 0);

function Cause({ cause, file, report }: { cause: Blame; file: string; report: Report }) {
  const isForTime = cause.metric === "wall_time";
  const isIndirect = Math.abs(cause.indirect ?? 0) > Math.abs(cause.delta) / 2;
  const place = cause.line ? `${file}:${cause.line}` : file;
  const anchor = anchorOf(report, cause);
  const loop =
    isForTime &&
    report.loops?.find(
      (one) =>
        one.file === file &&
        one.line === cause.line &&
        cycles(one.base) &&
        cycles(one.head) &&
        cycles(one.base) !== cycles(one.head),
    );

  return (
    <div class="cause">
      <p>
        <span class="label">
          {isForTime || (isIndirect && cause.guess) ? "Likely cause" : "Cause"}
        </span>{" "}
        <code>{anchor ? <a href={`#${anchor}`}>{place}</a> : place}</code>
        {cause.side === "base" && " (removed)"}
        {cause.function && !isIndirect && (
          <>
            {" "}
            in <code>{cause.function}</code>
          </>
        )}
        {!isForTime && `, ${formatChange(cause.delta)} instructions`}
        {!isForTime && isIndirect && ", most of them in other code"}
        {loop && (
          <>
            , where <a href="#loops">a hot loop</a> goes from about {cycles(loop.base)} to{" "}
            {cycles(loop.head)} cycles an iteration
          </>
        )}
      </p>
      {cause.text && <pre class="source">{highlight([cause.text], file)[0]}</pre>}
    </div>
  );
}

/** The card at the top of a revision's page, whatever its state. */
export function Banner(props: {
  status: string;
  sentence: ComponentChildren;
  detail?: ComponentChildren;
  children?: ComponentChildren;
}) {
  const [tone, icon] = lookOf(props.status);
  return (
    <div class={`card verdict ${tone}`}>
      <div class="verdict-text" role="status">
        <p class="verdict-word">
          <Icon name={icon} />
          {capitalised(props.status)}
        </p>
        <p class="verdict-sentence">{props.sentence}</p>
        {props.detail && <p class="hint">{props.detail}</p>}
      </div>
      {props.children}
    </div>
  );
}

export function Verdict({ report, rows }: { report: Report; rows: Row[] }) {
  const cause = report.blame?.[0];
  return (
    <Banner
      status={report.verdict}
      sentence={<Sentence report={report} rows={rows} />}
      detail={tally(report, rows)}
    >
      {!!report.variants?.length && (
        <p class="variants">
          {report.variants.map(({ name, verdict }) => (
            <span>
              <b>{name}</b> <Status status={verdict} />
            </span>
          ))}
        </p>
      )}
      {cause?.file && <Cause cause={cause} file={cause.file} report={report} />}
    </Banner>
  );
}
