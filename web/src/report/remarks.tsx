/* What a report says beside its numbers: failures, notes, and how it was measured. */
import { capitalised, count, formatValue } from "../ui/format";
import { Facts, Hash, Notice, Section } from "../ui/parts";
import type { Report, Side } from "./document";
import { Tail } from "./Steps";

const MAX_FAILURES = 20;
const MAX_NAMES = 8;

function listSome(names: string[]): string {
  const rest = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function Failures({ report }: { report: Report }) {
  const failures = report.failures ?? [];
  const rest = failures.length - MAX_FAILURES;

  return (
    <>
      {failures.slice(0, MAX_FAILURES).map(({ reason, log }, index) =>
        log ? (
          <details class="card log" open={index === 0}>
            <summary>
              {reason === report.reason ? "The end of its log" : `${capitalised(reason)}.`}
            </summary>
            <Tail text={log} />
          </details>
        ) : (
          reason !== report.reason && (
            <Notice tone="bad" icon="cross">
              {capitalised(reason)}.
            </Notice>
          )
        ),
      )}
      {rest > 0 && <Notice>The JSON report has {count(rest, "more failure")}.</Notice>}
    </>
  );
}

export function Notes({ report }: { report: Report }) {
  const unexecuted = report.unexecuted ?? [];
  const lines = unexecuted.reduce((sum, file) => sum + file.lines.length, 0);

  const notes = [
    ...(report.inputs ?? []).slice(0, MAX_NAMES).map(({ benchmark, files }) => (
      <>
        <b>{benchmark}</b> reads {listSome(files)}, which the patch changes; other input is other
        work.
      </>
    )),
    ...(report.notes ?? []).map((note) => `${capitalised(note)}.`),
    !!report.skipped_groups?.length &&
      `These groups of benchmarks were not run: ${listSome(report.skipped_groups)}.`,
    lines > 0 && (
      <>
        No benchmark measured <a href="#patch">{count(lines, "changed line")}</a> of{" "}
        {listSome(unexecuted.map(({ file }) => file))}.
      </>
    ),
  ].filter(Boolean);

  return notes.length === 0 ? null : (
    <Notice>
      {notes.map((note) => (
        <p>{note}</p>
      ))}
    </Notice>
  );
}

export function SideName({ side }: { side: Side | null | undefined }) {
  const hash = side?.commit ?? side?.tree;
  return hash ? (
    <>
      {side?.commit ? "commit" : "tree"} <Hash hash={hash} />
    </>
  ) : null;
}

export function Method({ report }: { report: Report }) {
  const steps = Object.entries(report.steps ?? {}).filter(([, time]) => time >= 1e6);
  return (
    <Section id="method" title="How it was measured">
      <div class="card padded">
        <Facts
          facts={[
            ["Base", <SideName side={report.base} />],
            [
              "Head",
              <>
                <SideName side={report.head} />
                {report.head?.build_reused && ", on the base’s build"}
              </>,
            ],
            ["Engine", report.engine],
            ["Environment", report.environment && <code>{report.environment}</code>],
            ...steps.map(([step, time]): [string, string] => [
              capitalised(step.replaceAll("_", " ")),
              formatValue(time, "ns", 2),
            ]),
          ]}
        />
      </div>
    </Section>
  );
}
