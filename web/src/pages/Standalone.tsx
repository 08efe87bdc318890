/* The page of `tare compare --html`: one report, and no server. */
import type { Report } from "../report/document";
import { SideName } from "../report/remarks";
import { ReportView } from "../report/ReportView";
import { Frame, Guard, Wordmark } from "../ui/Frame";
import { Title } from "../ui/parts";

export function Standalone({ report }: { report: Report }) {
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
        <ReportView report={report} />
      </Guard>
    </Frame>
  );
}
