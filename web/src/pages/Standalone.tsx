/* The page of `tare compare --html`: one report, and no server. */
import type { Report } from "../report/document";
import { SideName } from "../report/remarks";
import { ReportView } from "../report/ReportView";
import { type Chunk, Steps } from "../report/Steps";
import { Frame, Guard, Wordmark } from "../ui/Frame";
import { Section, Title } from "../ui/parts";

export interface Embedded {
  report: Report;
  log: Chunk[];
}

export function Standalone({ report, log }: Embedded) {
  const logs = log.length > 0 && (
    <Section id="logs" title="Logs">
      <Steps chunks={log} />
    </Section>
  );
  return (
    <Frame
      bar={
        <div class="trail">
          <Wordmark />
        </div>
      }
    >
      <Title text={report.title ?? "Benchmark report"}>
        {report.head?.tree && (
          <span>
            <SideName side={report.head} /> against <SideName side={report.base} />
          </span>
        )}
      </Title>
      <Guard>
        <ReportView report={report} logs={logs} />
      </Guard>
    </Frame>
  );
}
