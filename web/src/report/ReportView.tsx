/* A whole report. It asks the server for nothing, so it also draws `tare compare --html`. */
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";

import { useHash, useParameter } from "../address";
import { Choice, type Option, Select } from "../ui/controls";
import { Section } from "../ui/parts";
import { Dependencies } from "./Dependencies";
import type { Report } from "./document";
import { Flame } from "./Flame";
import { Functions } from "./Functions";
import { Loops } from "./Loops";
import { Patch } from "./Patch";
import { explainedBenchmarks, rankRows } from "./ranking";
import { Failures, Method, Notes } from "./remarks";
import { type Past, Rows, RowTable } from "./Rows";
import { Verdict } from "./Verdict";

interface Props {
  report: Report;
  past?: Past;
  /** Stands under the verdict. */
  notices?: ComponentChildren;
  logs?: ComponentChildren;
}

type Part = [id: string, title: string, content: ComponentChildren];

/** The benchmark whose profile the patch, the functions and the flame graph show. */
function useProfiled(report: Report) {
  const names = useMemo(() => explainedBenchmarks(report), [report]);
  const asked = useParameter("benchmark");
  const benchmark = names.includes(asked) ? asked : names[0];

  const Picker = names.length > 4 || names.join().length > 40 ? Select : Choice;
  const picker = names.length > 1 && (
    <Picker
      name="benchmark"
      label="Benchmark"
      resets="zoom"
      value={benchmark}
      options={names.map((name): Option => [name, name])}
    />
  );
  return { benchmark, picker };
}

function useParts({ report, past, logs }: Props, rows: Report["rows"]): Part[] {
  const { benchmark, picker } = useProfiled(report);
  const { diff = [], functions = [], loops = [], cpus = [], manifests = [] } = report;
  const nodes = report.calls?.find((calls) => calls.benchmark === benchmark)?.nodes;
  const costs = functions.filter((cost) => cost.benchmark === benchmark);
  const events = rows.filter((row) => row.simulated !== undefined);

  const parts: Part[] = [
    ["results", "Results", rows.length > 0 && <Rows rows={rows} past={past} />],
    [
      "patch",
      "Patch",
      diff.length > 0 && <Patch report={report} benchmark={benchmark} controls={picker} />,
    ],
    ["dependencies", "Dependencies", manifests.length > 0 && <Dependencies changes={manifests} />],
    [
      "functions",
      "Functions",
      functions.length > 0 && <Functions costs={costs} controls={picker} />,
    ],
    ["flame", "Flame graph", nodes && <Flame nodes={nodes} controls={picker} />],
    ["loops", "Loops", loops.length > 0 && <Loops loops={loops} cpus={cpus} />],
    [
      "events",
      "Events",
      events.length > 0 && (
        <Section id="events" title="Events" hint="Why the same instructions can take longer.">
          <RowTable name="events" label="Event rows" rows={events} past={past} />
        </Section>
      ),
    ],
    ["logs", "Logs", logs],
    ["method", "Method", report.environment && <Method report={report} />],
  ];
  return parts.filter(([, , content]) => content);
}

/** Links to the parts, with the one that is being read marked. */
function Contents({ parts }: { parts: Part[] }) {
  const [current, setCurrent] = useState<string>();

  useEffect(() => {
    const hasBegun = ([id]: Part) =>
      (document.getElementById(id)?.getBoundingClientRect().top ?? 0) < innerHeight / 4;
    const update = () => setCurrent(parts.findLast(hasBegun)?.[0]);
    addEventListener("scroll", update);
    return () => removeEventListener("scroll", update);
  }, [parts]);

  return (
    <nav class="tabs sticky" aria-label="Parts of the report">
      {parts.map(([id, title]) => (
        <a href={`#${id}`} aria-current={id === current ? "location" : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}

export function ReportView(props: Props) {
  const { report } = props;
  const rows = useMemo(() => rankRows(report.rows), [report]);
  const parts = useParts(props, rows);

  // The browser looked for the place before it was drawn.
  const hash = useHash();
  useEffect(() => document.getElementById(hash)?.scrollIntoView(), [hash]);

  return (
    <>
      <div class="stack">
        <Verdict report={report} rows={rows} />
        {props.notices}
        <Failures report={report} />
        <Notes report={report} />
      </div>
      {parts.length > 2 && <Contents parts={parts} />}
      {parts.map(([id, , content]) => (
        <div key={id}>{content}</div>
      ))}
    </>
  );
}
