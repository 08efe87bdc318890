/* A project: its reviews, what changed on the branch, and a plot for each benchmark. */
import { query, useParameter } from "../address";
import { useGet, usePolled } from "../api/load";
import type { Delivery, History, Page, Review, Series } from "../api/types";
import { toHistory, toProject, toReview, toRevision } from "../links";
import { Plot, PLOT_HINT, ResetZoom } from "../plot/Plot";
import { Await } from "../ui/Await";
import { Choice, Cursor, type Option, Search, Select } from "../ui/controls";
import { count, formatValue } from "../ui/format";
import { Age, Block, Empty, Notice, Section, Table, Tag } from "../ui/parts";
import { Status } from "../ui/Status";
import { Changes } from "./Changes";
import { Picked, ProjectFrame } from "./ProjectFrame";
import { Landing } from "./review";
import { statusOf } from "./revision";
import { nameOfReview } from "./Trail";

const REVIEWS_ON_A_PAGE = 8;
const PLOTS_ON_A_PAGE = 12;
const POINTS_IN_A_CARD = 1000;

const STATES: Option[] = [
  ["", "Open"],
  ["merged", "Merged"],
  ["closed", "Closed"],
];

function Troubles({ project }: { project: string }) {
  const list = useGet<Page<"deliveries", Delivery>>(
    `${toProject(project)}/deliveries?state=troubled&limit=3`,
  ).value;
  if (!list?.deliveries.length) return null;

  return (
    <Notice tone="doubtful" icon="warning">
      <b>Some posts did not arrive.</b>
      {list.deliveries.map(({ subject, error, state, attempts, created_at }) => (
        <p>
          {subject}, <Age time={created_at} />: {error} (
          {state === "failed" ? "given up" : "trying again"} after {count(attempts, "attempt")})
        </p>
      ))}
    </Notice>
  );
}

function ReviewLine({ project, review }: { project: string; review: Review }) {
  return (
    <tr>
      <td class="name">
        <a href={toRevision(review.latest_revision)}>{review.title ?? nameOfReview(review.key)}</a>{" "}
        <span class="metric">
          {review.title && nameOfReview(review.key)}
          {review.author && ` by ${review.author}`}
        </span>
        {review.accepted && <Tag>accepted</Tag>}
        <Landing review={review} />
      </td>
      <td>
        <Status status={statusOf({ ...review, state: review.latest_state })} />
      </td>
      <td class="wide">
        <a href={toReview(project, review.key)}>{count(review.revisions, "revision")}</a>
      </td>
      <td class="wide quiet">
        <Age time={review.created_at} />
      </td>
    </tr>
  );
}

function Reviews({ project }: { project: string }) {
  const state = useParameter("state") || "open";
  const asked = query({ state, cursor: useParameter("reviews"), limit: REVIEWS_ON_A_PAGE });
  const loading = usePolled<Page<"reviews", Review>>(`${toProject(project)}/reviews${asked}`);

  const none = (
    <Empty title={`No ${state} reviews`}>
      Connect a review system in the project’s settings, or send a patch:
      <Block>git diff | tare submit --project {project} --patch - --wait</Block>
    </Empty>
  );
  return (
    <Section
      id="reviews"
      title="Reviews"
      controls={<Choice name="state" label="State" options={STATES} resets="reviews" />}
    >
      <Await for={loading} what="the reviews">
        {({ reviews, next }) =>
          reviews.length === 0 ? (
            none
          ) : (
            <div class="card">
              <Table
                label="List of reviews"
                columns={["Review", "Verdict", "Revisions?", "Opened?"]}
              >
                {reviews.map((review) => (
                  <ReviewLine key={review.key} project={project} review={review} />
                ))}
              </Table>
              <Cursor name="reviews" next={next} />
            </div>
          )
        }
      </Await>
    </Section>
  );
}

function PlotCard({
  project,
  series,
  branch,
}: {
  project: string;
  series: Series;
  branch: string;
}) {
  const link = toHistory(project, series, branch);
  const loading = useGet<History>(`${link}&environment=*&limit=${POINTS_IN_A_CARD}`);

  return (
    <div class="card plot-card">
      <h3>
        <span class="name">
          <a href={link}>{series.benchmark}</a> <span class="metric">{series.metric}</span>
        </span>
        <span class="number">{formatValue(series.latest, series.unit)}</span>
      </h3>
      <Await for={loading} what="the plot">
        {(history) => <Plot project={project} history={history} height={170} />}
      </Await>
    </div>
  );
}

type SeriesPage = Page<"series", Series> & { metrics: string[]; total: number };

/** Instructions are the steadiest, so they are shown first where there are any. */
function useSeries(project: string, branch: string) {
  const path = `${toProject(project)}/series`;
  const [q, cursor, picked] = [useParameter("q"), useParameter("cursor"), useParameter("metric")];
  const first = useGet<SeriesPage>(`${path}${query({ branch, limit: 1 })}`);
  const metrics = first.value?.metrics ?? [];

  const metric = picked || (metrics.includes("instructions") ? "instructions" : "*");
  const asked = query({
    branch,
    q,
    cursor,
    metric: metric === "*" ? null : metric,
    limit: PLOTS_ON_A_PAGE,
  });
  const loading = useGet<SeriesPage>(first.value ? path + asked : null);
  return { loading: first.value ? loading : first, metrics, metric };
}

function Benchmarks({ project }: { project: string }) {
  const branch = useParameter("branch");
  const { loading, metrics, metric } = useSeries(project, branch);

  const controls = metrics.length > 0 && (
    <>
      <span class="hint" role="status">
        {loading.value && count(loading.value.total, "plot")}
      </span>
      <ResetZoom />
      <Select
        name="metric"
        label="Metric"
        value={metric}
        resets="cursor"
        options={[["*", "All metrics"], ...metrics.map((name): Option => [name, name])]}
      />
      <Search name="q" label="Search benchmarks" resets="cursor" />
    </>
  );
  const none = metrics.length ? (
    <Empty title="No benchmark matches">Try other words, or another metric.</Empty>
  ) : (
    <Empty title="No history yet">
      Commits are measured as they arrive, when no review is waiting. To measure older ones too:
      <Block>tare backfill --project {project}</Block>
    </Empty>
  );

  return (
    <Section
      id="benchmarks"
      title="Benchmarks"
      hint={metrics.length ? PLOT_HINT : undefined}
      controls={controls}
    >
      <Await for={loading} what="the benchmarks">
        {({ series, next }) =>
          series.length === 0 ? (
            none
          ) : (
            <>
              <div class="plots">
                {series.map((one) => (
                  <PlotCard
                    key={`${one.metric} ${one.benchmark}`}
                    project={project}
                    series={one}
                    branch={branch}
                  />
                ))}
              </div>
              <Cursor name="cursor" next={next} />
            </>
          )
        }
      </Await>
    </Section>
  );
}

export function ProjectPage({ project }: { project: string }) {
  return (
    <ProjectFrame project={project} tab="">
      <Troubles project={project} />
      <Reviews project={project} />
      <Changes project={project} />
      <Benchmarks project={project} />
      <Picked project={project} />
    </ProjectFrame>
  );
}
