/* One benchmark's whole history, and its change points in words. */
import { useParameter } from "../address";
import { useGet } from "../api/load";
import type { History } from "../api/types";
import { toCommit, toComparison, toHistory } from "../links";
import { Plot, PLOT_HINT, ResetZoom } from "../plot/Plot";
import { Await } from "../ui/Await";
import { usePage } from "../ui/controls";
import { count, formatValue } from "../ui/format";
import { Empty, Hash, Section, Table, Tag, Title } from "../ui/parts";
import { Status } from "../ui/Status";
import { Size } from "./Changes";
import { Picked } from "./ProjectFrame";
import { useTrail } from "./Trail";

const PAGE_SIZE = 20;

function ChangePoints({ project, history }: { project: string; history: History }) {
  const { shown, pager } = usePage("page", history.changes.toReversed(), PAGE_SIZE);
  if (shown.length === 0) return <Empty title="No change has been found" />;

  return (
    <div class="card rows">
      <Table
        label="List of change points"
        columns={["Commit", "Before>?", "After>?", "Change>", "Status"]}
      >
        {shown.map((change) => (
          <tr>
            <td class="name">
              <a href={toCommit(project, change.commit)}>
                <Hash hash={change.commit} />
              </a>{" "}
              <span class="metric">
                against{" "}
                <a href={toComparison(project, change.since, change.commit, change.environment)}>
                  <Hash hash={change.since} />
                </a>
              </span>
              {change.kind === "drift" && <Tag>slow drift</Tag>}
            </td>
            <td class="number wide quiet">{formatValue(change.before, history.unit)}</td>
            <td class="number wide">{formatValue(change.after, history.unit)}</td>
            <td class="number">
              <Size move={change} unit={history.unit} />
            </td>
            <td>
              <Status status={change.status} />
            </td>
          </tr>
        ))}
      </Table>
      {pager}
    </div>
  );
}

export function HistoryPage({ project }: { project: string }) {
  const benchmark = useParameter("benchmark");
  const metric = useParameter("metric");
  const branch = useParameter("branch");
  const loading = useGet<History>(
    `${toHistory(project, { benchmark, metric }, branch)}&environment=*`,
  );
  const known = loading.value;
  useTrail(project);

  return (
    <>
      <Title text={benchmark || "History"} actions={<ResetZoom />}>
        <span>
          {known?.metric ?? metric}
          {branch && ` on ${branch}`}
          {known && `; ${known.better} is better`}
        </span>
        {known && (
          <span>
            {count(known.points.length, "result")} in{" "}
            {count(known.environments.length, "environment")}
          </span>
        )}
      </Title>
      <Await for={loading} what="the history">
        {(history) => (
          <>
            <div class="card plot-card">
              <Plot project={project} history={history} height={380} />
              <p class="hint">
                {PLOT_HINT} With the keyboard: arrows move, Enter picks, + and − zoom.
              </p>
            </div>
            <Section id="changes" title="Change points">
              <ChangePoints project={project} history={history} />
            </Section>
          </>
        )}
      </Await>
      <Picked project={project} />
    </>
  );
}
