/* A revision: its progress while it runs, and then its report. */
import { useMemo } from "preact/hooks";

import { navigate } from "../address";
import { API, send } from "../api/client";
import { useGet } from "../api/load";
import { useRights } from "../api/session";
import type { Review, Revision, RevisionHistory } from "../api/types";
import { toCommit, toHistory, toReview, toRevision } from "../links";
import type { Report } from "../report/document";
import { keyOf } from "../report/ranking";
import { SideName } from "../report/remarks";
import { ReportView } from "../report/ReportView";
import type { Past } from "../report/Rows";
import { Banner } from "../report/Verdict";
import { Await } from "../ui/Await";
import { capitalised } from "../ui/format";
import { Action, Ask, Field } from "../ui/forms";
import { Age, Notice, Outside, Title } from "../ui/parts";
import { Logs } from "./Logs";
import { nameOfReview, useTrail } from "./Trail";

const hasEnded = ({ state }: Revision) => state !== "queued" && state !== "running";

/** No worker checked its commit out, so it has no log and cannot run again. */
const isImported = ({ head, tree }: Revision) => head !== null && tree === null;

export const statusOf = (revision: Pick<Revision, "verdict" | "state" | "awaits_approval">) =>
  revision.verdict ?? (revision.awaits_approval ? "awaits approval" : revision.state);

/** The history has a commit weighed against its parent as a review of its own. */
const commitOf = ({ review, head }: Revision) => (review.startsWith("commit/") ? head : null);

function Actions({ revision, isLatest }: { revision: Revision; isLatest: boolean }) {
  const { isAdmin, maySubmit } = useRights(revision.project);
  const post = (verb: string, body?: object) =>
    send<Revision>("POST", `${toRevision(revision.id)}/${verb}`, body);
  const rerun = () => post("rerun").then(({ id }) => navigate(toRevision(id)));
  const isBlocking =
    ["regressed", "inconclusive"].includes(revision.verdict ?? "") &&
    !revision.accepted &&
    !commitOf(revision);

  return (
    <>
      {revision.state === "done" && (
        <a class="button" href={`${API}${toRevision(revision.id)}/report`}>
          JSON
        </a>
      )}
      {isAdmin && revision.awaits_approval && (
        <Action class="primary" label="Approve and run" act={rerun} />
      )}
      {maySubmit && !hasEnded(revision) && <Action label="Cancel" act={() => post("cancel")} />}
      {isAdmin && isLatest && hasEnded(revision) && !isImported(revision) && (
        <Action label="Rerun" act={rerun} />
      )}
      {isAdmin && isBlocking && (
        <Ask
          label="Accept…"
          title="Accept this report"
          button="Accept"
          submit={(values) => post("accept", { reason: values("reason") })}
        >
          <Field
            name="reason"
            label="Reason"
            isRequired
            hint="The review’s status turns green for this revision, and your name and reason are recorded."
          />
        </Ask>
      )}
    </>
  );
}

function Heading({ revision, review }: { revision: Revision; review: Review | undefined }) {
  const { project, number } = revision;
  const commit = commitOf(revision);
  const isLatest = review?.latest_revision === revision.id;

  return (
    <Title
      text={revision.title ?? `Review ${nameOfReview(revision.review)}`}
      actions={<Actions revision={revision} isLatest={isLatest} />}
    >
      {commit ? (
        <a href={toCommit(project, commit)}>In the history</a>
      ) : (
        <a href={toReview(project, revision.review)}>
          Revision {number}
          {review && ` of ${review.revisions}`}
        </a>
      )}
      {review && !isLatest && <a href={toRevision(review.latest_revision)}>See the latest</a>}
      {revision.base && (
        <span>
          <SideName side={{ commit: revision.head, tree: revision.tree }} /> against{" "}
          <SideName side={{ commit: revision.base }} />
        </span>
      )}
      <span>
        {review?.author && `by ${review.author}, `}
        <Age time={revision.created_at} />
      </span>
      <Outside url={review?.url}>Open the review</Outside>
    </Title>
  );
}

function Progress({ revision }: { revision: Revision }) {
  const { state, progress, error } = revision;
  const status = statusOf(revision);

  if (hasEnded(revision))
    return (
      <Banner
        status={status}
        sentence={`${capitalised(error ?? state)}.`}
        detail="There is no report, so nothing is known of its speed."
      />
    );
  if (revision.awaits_approval)
    return (
      <Banner status={status} sentence="A maintainer must approve this revision before it runs." />
    );

  const step = progress ?? "waiting for a worker";
  const detail = (
    <>
      The report will appear here by itself.{" "}
      {state === "queued" && <a href="/queue">See the queue</a>}
    </>
  );
  return (
    <Banner
      status={status}
      sentence={capitalised(step) + (step.includes("no worker") ? "." : "…")}
      detail={detail}
    />
  );
}

function usePast({ id, project }: Revision): Past | undefined {
  const history = useGet<RevisionHistory>(`${toRevision(id)}/history`).value;
  return useMemo(
    () =>
      history && {
        values: new Map(
          history.series.map((one) => [keyOf(one), one.values.filter((value) => value != null)]),
        ),
        linkTo: (row) => toHistory(project, row),
      },
    [history, project],
  );
}

export function Outcome({ revision }: { revision: Revision }) {
  const loading = useGet<Report>(`${toRevision(revision.id)}/report`);
  const past = usePast(revision);

  const accepted = revision.accepted && (
    <Notice tone="good" icon="check">
      <b>Accepted</b> by {revision.accepted.by}, <Age time={revision.accepted.at} />:{" "}
      {revision.accepted.reason}
    </Notice>
  );
  return (
    <Await for={loading} what="the report">
      {(report) => (
        <ReportView
          report={report}
          past={past}
          notices={accepted}
          logs={!isImported(revision) && <Logs revision={revision.id} />}
        />
      )}
    </Await>
  );
}

export function RevisionPage({ id }: { id: string }) {
  const loading = useGet<Revision>(toRevision(id), {
    next: (now) => !hasEnded(now) && `${toRevision(id)}?wait=25&after=${now.step}`,
  });
  const known = loading.value;
  const review = useGet<Review>(known ? toReview(known.project, known.review) : null).value;
  useTrail(known?.project, known && !commitOf(known) ? known.review : undefined);

  return (
    <>
      {known ? (
        <Heading revision={known} review={review} />
      ) : (
        loading.problem && <Title text={`Revision ${id}`} />
      )}
      <Await for={loading} what="the revision">
        {(revision) =>
          revision.state === "done" ? (
            <Outcome revision={revision} />
          ) : (
            <>
              <Progress revision={revision} />
              <Logs revision={revision.id} isLive={!hasEnded(revision)} />
            </>
          )
        }
      </Await>
    </>
  );
}
