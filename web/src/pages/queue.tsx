/* What is waiting and running, and the workers that do it. */
import { query, useParameter } from "../address";
import { usePolled } from "../api/load";
import { useSession } from "../api/session";
import type { Job, Page, Worker } from "../api/types";
import { toProject, toRevision, toSignIn } from "../links";
import { Await } from "../ui/Await";
import { Cursor } from "../ui/controls";
import { capitalised } from "../ui/format";
import { Age, Block, Empty, Section, Table, Tag, Title } from "../ui/parts";
import { Status } from "../ui/Status";

const POLL_SECONDS = 2;

const KINDS: Record<string, string | undefined> = {
  follow: "Look for new commits",
  measure: "Measure a commit",
};

function JobLine({ job }: { job: Job }) {
  const title =
    job.title ??
    (job.revision ? `Revision ${job.revision}` : (KINDS[job.kind] ?? capitalised(job.kind)));
  return (
    <tr>
      <td class="name">
        {job.revision ? <a href={toRevision(job.revision)}>{title}</a> : title}
        {job.labels.map((label) => (
          <Tag>{label}</Tag>
        ))}
        {job.progress && <p class="hint">{capitalised(job.progress)}</p>}
      </td>
      <td>
        <a href={toProject(job.project)}>{job.project}</a>
      </td>
      <td class="wide quiet">{job.priority}</td>
      <td class="wide quiet">{job.worker}</td>
      <td class="wide quiet">
        <Age time={job.created_at} />
      </td>
      <td>
        <Status status={job.state} />
      </td>
    </tr>
  );
}

function Jobs() {
  const loading = usePolled<Page<"jobs", Job>>(
    `/jobs${query({ cursor: useParameter("cursor"), limit: 50 })}`,
    POLL_SECONDS,
  );
  return (
    <Await for={loading} what="the queue">
      {({ jobs, next }) =>
        jobs.length === 0 ? (
          <Empty title="Nothing is waiting">New revisions and commits appear here.</Empty>
        ) : (
          <div class="card rows">
            <Table
              label="Jobs"
              columns={["Job", "Project", "Priority?", "Worker?", "Queued?", "State"]}
            >
              {jobs.map((job) => (
                <JobLine key={job.id} job={job} />
              ))}
            </Table>
            <Cursor name="cursor" next={next} />
          </div>
        )
      }
    </Await>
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
  const loading = usePolled<{ workers: Worker[] }>(role ? "/workers" : null, POLL_SECONDS);
  if (role === null)
    return (
      <Empty title="Workers are not public">
        <a href={toSignIn()}>Sign in to see them</a>
      </Empty>
    );

  return (
    <Await for={loading} what="the workers">
      {({ workers }) =>
        workers.length === 0 ? (
          <Empty title="No worker is connected">
            Nothing runs until there is one. Make a token with the worker role, and then:
            <Block>TARE_SERVER={location.origin} TARE_TOKEN=… tare worker</Block>
          </Empty>
        ) : (
          <div class="card rows">
            <Table label="List of workers" columns={["Worker", "Serves", "Last seen?", "State"]}>
              {workers.map((worker) => (
                <WorkerLine worker={worker} />
              ))}
            </Table>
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
      <Jobs />
      <Section id="workers" title="Workers">
        <Workers />
      </Section>
    </>
  );
}
