/* A review: its revisions in order, and any two of them compared. */
import { query, setParameters, useParameter } from "../address";
import { useGet, usePolled } from "../api/load";
import type { Page, Review, Revision } from "../api/types";
import { toCommit, toProject, toReview, toRevision } from "../links";
import { Await } from "../ui/Await";
import { capitalised } from "../ui/format";
import { Age, Empty, Hash, Notice, Outside, Section, Table, Tag, Title } from "../ui/parts";
import { Status } from "../ui/Status";
import { Comparison } from "./compare";
import { statusOf } from "./revision";
import { nameOfReview, useTrail } from "./Trail";

type Pair = Record<"base" | "head", Revision | undefined>;

/** Those that the address names by number, or else the last two that have reports. */
function usePair(revisions: Revision[]): Pair {
  const done = revisions.filter((revision) => revision.state === "done");
  const numbered = (text: string) => done.find((revision) => revision.number === Number(text));
  return {
    base: numbered(useParameter("from")) ?? done.at(-2),
    head: numbered(useParameter("to")) ?? done.at(-1),
  };
}

function Line({ revision, pair }: { revision: Revision; pair: Pair }) {
  const { number } = revision;
  const pick = (side: keyof Pair, name: string) => (
    <td class="pick">
      {pair.base && revision.state === "done" && (
        <input
          type="radio"
          name={name}
          aria-label={`Compare ${name} revision ${number}`}
          checked={pair[side] === revision}
          onChange={() =>
            setParameters({ from: pair.base?.number, to: pair.head?.number, [name]: number })
          }
        />
      )}
    </td>
  );

  return (
    <tr>
      <td class="name">
        <a href={toRevision(revision.id)}>Revision {number}</a>{" "}
        <span class="metric">{revision.title}</span>
        {revision.accepted && <Tag>accepted</Tag>}
        {revision.error && <p class="hint">{capitalised(revision.error)}.</p>}
      </td>
      <td>
        <Status status={statusOf(revision)} />
      </td>
      <td class="wide quiet">{revision.base && <Hash hash={revision.base} />}</td>
      <td class="wide quiet">
        <Age time={revision.created_at} />
      </td>
      {pick("base", "from")}
      {pick("head", "to")}
    </tr>
  );
}

function Between({ project, pair: { base, head } }: { project: string; pair: Pair }) {
  if (!base || !head || base === head)
    return (
      <Section id="between" title="Between revisions">
        <Empty title="Nothing to compare">
          It takes two different revisions that have reports.
        </Empty>
      </Section>
    );

  const asked = query({ base_revision: base.id, head_revision: head.id });
  const notice = base.base !== head.base && (
    <Notice>The two have different bases, so this also holds what changed between those.</Notice>
  );
  return (
    <Section id="between" title={`Revision ${head.number} against revision ${base.number}`}>
      <Comparison key={asked} project={project} asked={asked} notices={notice} />
    </Section>
  );
}

function Revisions({ project, revisions }: { project: string; revisions: Revision[] }) {
  const pair = usePair(revisions);
  return (
    <>
      <div class="card">
        <Table label="Revisions" columns={["Revision", "Verdict", "Base?", "Sent?", "From", "To"]}>
          {revisions.map((revision) => (
            <Line key={revision.id} revision={revision} pair={pair} />
          ))}
        </Table>
      </div>
      <Between project={project} pair={pair} />
    </>
  );
}

export const Landing = ({ review }: { review: Review }) =>
  review.landed_with ? <Tag>landed with {review.landed_with} benchmarks</Tag> : null;

export function ReviewPage({ project, review: key }: { project: string; review: string }) {
  const loading = useGet<Review>(toReview(project, key));
  const list = usePolled<Page<"revisions", Revision>>(
    `${toProject(project)}/revisions${query({ review: key, limit: 1000 })}`,
  );
  const review = loading.value;
  useTrail(project, key);

  return (
    <>
      <Title text={review?.title ?? `Review ${nameOfReview(key)}`}>
        {review && (
          <>
            <span>
              Review {nameOfReview(key)}
              {review.author && ` by ${review.author}`}
            </span>
            <Tag>{review.state}</Tag>
            {review.landed_commit && (
              <span>
                landed as{" "}
                <a href={toCommit(project, review.landed_commit)}>
                  <Hash hash={review.landed_commit} />
                </a>
              </span>
            )}
            <Landing review={review} />
            <Outside url={review.url}>Open the review</Outside>
          </>
        )}
      </Title>
      <Await for={loading.problem ? { problem: loading.problem } : list} what="the review">
        {({ revisions }) => <Revisions project={project} revisions={revisions.toReversed()} />}
      </Await>
    </>
  );
}
