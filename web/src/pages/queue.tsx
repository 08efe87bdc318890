/* What is waiting and running, and the workers that do it. */
import { query, ROOT, useParameter } from "../address";
import { usePolled } from "../api/load";
import { useSession } from "../api/session";
import type { Job, Page, Worker } from "../api/types";
import { toProject, toRevision, toSignIn } from "../links";
import { Await } from "../ui/Await";
import { Cursor } from "../ui/controls";
import { capitalised, shortHash } from "../ui/format";
import { Age, Block, Empty, Section, Table, Tag, Title } from "../ui/parts";
import { Status } from "../ui/Status";

const POLL_SECONDS = 2;
const PAGE_SIZE = 25;

function describe({ kind, key, title, revision }: Job): string {
  if (revision) return title ?? `Revision ${revision}`;
  if (kind === "commit") return `Measure commit ${shortHash(key ?? "")}`;
  return kind === "follow" ? "Look for new commits" : capitalised(kind);
}

function JobLine({ job }: { job: Job }) {
  const title = describe(job);
  return (
    <tr>
      <td class="name">
        {job.revision ? <a href={toRevision(job.revision)}>{title}</a> : title}
        {job.labels.map((label) => (
          <Tag>{label}</Tag>
        ))}
        {job.progress && (
          <p class="hint">
            {capitalised(job.progress)}
            {job.worker && `, on ${job.worker}`}
          </p>
        )}
      </td>
      <td>
        <a href={toProject(job.project)}>{job.project}</a>
      </td>
      <td class="wide quiet">{job.priority}</td>
      <td class="wide quiet">
        <Age time={job.created_at} />
      </td>
      <td>
        <Status status={job.state} />
      </td>
    </tr>
  );
}

function Jobs({ state, title, none }: { state: Job["state"]; title: string; none?: string }) {
  const asked = query({ state, cursor: useParameter(state), limit: PAGE_SIZE });
  const loading = usePolled<Page<"jobs", Job>>(`/jobs${asked}`, POLL_SECONDS);
  if (!none && !loading.value?.jobs.length) return null;

  return (
    <Section id={state} title={title}>
      <Await for={loading} what="the jobs">
        {({ jobs, next }) =>
          jobs.length === 0 ? (
            <p class="card padded hint">{none}</p>
          ) : (
            <div class="card rows">
              <Table
                label={`Jobs that are ${state}`}
                columns={["Job", "Project", "Priority?", "Queued?", "State"]}
              >
                {jobs.map((job) => (
                  <JobLine key={job.id} job={job} />
                ))}
              </Table>
              <Cursor name={state} next={next} />
            </div>
          )
        }
      </Await>
    </Section>
  );
}

function WorkerLine({ worker }: { worker: Worker }) {
  return (
    <tr>
      <td class="name">
        <b>{worker.name}</b>
        {worker.labels.map((label) => (
          <Tag>{label}</Tag>
        ))}
      </td>
      <td class="quiet">{worker.project ?? "all projects"}</td>
      <td class="wide quiet">
        <Age time={worker.seen_at} />
      </td>
      <td>
        <Status status={worker.state} />
      </td>
    </tr>
  );
}

function Workers() {
  const role = useSession()?.role;
  const asked = query({ cursor: useParameter("workers") });
  const loading = usePolled<Page<"workers", Worker>>(
    role ? `/workers${asked}` : null,
    POLL_SECONDS,
  );
  if (role === null)
    return (
      <Empty title="Workers are not public">
        <a href={toSignIn()}>Sign in to see them</a>
      </Empty>
    );

  return (
    <Await for={loading} what="the workers">
      {({ workers, next }) =>
        workers.length === 0 ? (
          <Empty title="No worker is connected">
            Nothing runs until there is one. Make a token with the worker role, and then:
            <Block>TARE_SERVER={location.origin + ROOT} TARE_TOKEN=… tare worker</Block>
          </Empty>
        ) : (
          <div class="card rows">
            <Table label="List of workers" columns={["Worker", "Serves", "Last seen?", "State"]}>
              {workers.map((worker) => (
                <WorkerLine worker={worker} />
              ))}
            </Table>
            <Cursor name="workers" next={next} />
          </div>
        )
      }
    </Await>
  );
}

export function QueuePage() {
  return (
    <>
      <Title text="Queue">Reviews go first, and history is measured when none is waiting.</Title>
      <Jobs state="running" title="Running" none="Nothing is running." />
      <Jobs state="held" title="Awaiting approval" />
      <Jobs state="queued" title="Waiting" none="Nothing is waiting." />
      <Section id="workers" title="Workers">
        <Workers />
      </Section>
    </>
  );
}
