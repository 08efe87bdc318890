/* The steps and drift on a branch, each with its commit, its blame and its review. */
import { query, useParameter } from "../address";
import { API } from "../api/client";
import { usePolled } from "../api/load";
import type { Change, Move, Page } from "../api/types";
import { toCommit, toComparison, toHistory, toProject, toReview, toRevision } from "../links";
import { Await } from "../ui/Await";
import { Cursor } from "../ui/controls";
import { count, formatChange, formatPercent } from "../ui/format";
import { Age, Empty, Hash, Section, Table, Tag } from "../ui/parts";
import { lookOf, Status } from "../ui/Status";
import { nameOfReview } from "./Trail";

const PAGE_SIZE = 6;

export const Size = ({ move, unit }: { move: Move; unit: string }) => (
  <b class={lookOf(move.status)[0]}>
    {move.percent == null
      ? formatChange(move.after - move.before, unit)
      : formatPercent(move.percent)}
  </b>
);

function describeDoubt({ kind, suspects, bisecting }: Change): string | undefined {
  if (kind === "drift") return "slow drift up to here";
  if (suspects > 1) return `${bisecting ? "bisecting" : "one of"} ${count(suspects, "commit")}`;
  return undefined;
}

function Line({ project, change, branch }: { project: string; change: Change; branch: string }) {
  const { commit, title, time, author } = change.commit;
  const [worst, doubt] = [change.rows[0], describeDoubt(change)];

  return (
    <tr>
      <td class="name">
        <a href={toCommit(project, commit)}>{title ?? "Untitled commit"}</a>
        {doubt && <Tag>{doubt}</Tag>}
        <p class="hint links">
          <span>
            <Hash hash={commit} />
            {author && ` by ${author}`}
            {time && (
              <>
                , <Age time={time} />
              </>
            )}
          </span>
          <span class="links">
            {change.revision != null && <a href={toRevision(change.revision)}>Blame</a>}
            {change.review && (
              <a href={toReview(project, change.review)}>Review {nameOfReview(change.review)}</a>
            )}
            <a href={toComparison(project, change.since, commit, change.environment)}>Compare</a>
          </span>
        </p>
      </td>
      <td class="moved">
        {worst && (
          <>
            <Size move={worst} unit={worst.unit} />{" "}
            <a href={toHistory(project, worst, branch)}>{worst.benchmark}</a>
            <p class="hint">
              {worst.metric}
              {change.count > 1 && `, and ${count(change.count - 1, "more row")}`}
            </p>
          </>
        )}
      </td>
      <td>
        <Status status={change.status} />
      </td>
    </tr>
  );
}

export function Changes({ project }: { project: string }) {
  const [branch, cursor] = [useParameter("branch"), useParameter("changes")];
  const path = `${toProject(project)}/changes`;
  const loading = usePolled<Page<"changes", Change> & { pending: boolean }>(
    path + query({ branch, cursor, limit: PAGE_SIZE }),
  );
  const feed = (
    <a class="button" href={`${API}${path}.atom${query({ branch })}`}>
      Atom feed
    </a>
  );

  return (
    <Section
      id="changes"
      title={`Recent changes on ${branch || "the main branch"}`}
      controls={feed}
    >
      <Await for={loading} what="the changes">
        {({ changes, next, pending }) =>
          changes.length === 0 ? (
            <Empty title={pending ? "The history is being analysed" : "No change has been found"}>
              When a benchmark moves, the commit that did it appears here.
            </Empty>
          ) : (
            <div class="card rows">
              <Table label="Changes" columns={["Commit", "Largest change", "Status"]}>
                {changes.map((change) => (
                  <Line project={project} change={change} branch={branch} />
                ))}
              </Table>
              <Cursor name="changes" next={next} />
            </div>
          )
        }
      </Await>
    </Section>
  );
}
