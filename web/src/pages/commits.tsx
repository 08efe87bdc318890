/* A branch's commits, and one commit against its parent. */
import { query, setParameters, useParameter } from "../address";
import { useGet } from "../api/load";
import type { Commit, Page, Revision } from "../api/types";
import { toCommit, toProject, toReview, toRevision } from "../links";
import { Banner } from "../report/Verdict";
import { Await } from "../ui/Await";
import { Cursor } from "../ui/controls";
import { capitalised, shortHash } from "../ui/format";
import { Age, Empty, Hash, Section, Table, Title } from "../ui/parts";
import { Status } from "../ui/Status";
import { Comparison, hasResults } from "./compare";
import { Picked, ProjectFrame } from "./ProjectFrame";
import { Outcome } from "./revision";
import { nameOfReview, useTrail } from "./Trail";

const PAGE_SIZE = 50;

function Pick({ side, commit }: { side: string; commit: Commit }) {
  const picked = useParameter(side);
  return (
    <td class="pick">
      {hasResults(commit) && (
        <input
          type="radio"
          name={side}
          aria-label={`${shortHash(commit.commit)} as the ${side}`}
          checked={picked === commit.commit}
          onChange={() => setParameters({ [side]: commit.commit })}
        />
      )}
    </td>
  );
}

function Line({ project, commit }: { project: string; commit: Commit }) {
  return (
    <tr>
      <td class="name">
        <a href={toCommit(project, commit.commit)}>
          {commit.title ?? <Hash hash={commit.commit} />}
        </a>{" "}
        <span class="metric">{commit.author}</span>
      </td>
      <td class="wide quiet">
        <Hash hash={commit.commit} />
      </td>
      <td class="wide quiet">{commit.time && <Age time={commit.time} />}</td>
      <td>
        <Status status={commit.state ?? (hasResults(commit) ? "measured" : "not measured")} />
      </td>
      <Pick side="base" commit={commit} />
      <Pick side="head" commit={commit} />
    </tr>
  );
}

export function CommitsPage({ project }: { project: string }) {
  const asked = query({
    branch: useParameter("branch"),
    cursor: useParameter("cursor"),
    limit: PAGE_SIZE,
  });
  const loading = useGet<Page<"commits", Commit>>(`${toProject(project)}/commits${asked}`);

  return (
    <ProjectFrame project={project} tab="/commits">
      <Section id="commits" title="Commits" hint="Pick a base and a head to compare them.">
        <Await for={loading} what="the commits">
          {({ commits, next }) =>
            commits.length === 0 ? (
              <Empty title="No commits yet">
                They appear once a worker has fetched the branch, or results are imported.
              </Empty>
            ) : (
              <div class="card">
                <Table
                  label="List of commits"
                  columns={["Commit", "Hash?", "Made?", "State", "Base", "Head"]}
                >
                  {commits.map((commit) => (
                    <Line key={commit.commit} project={project} commit={commit} />
                  ))}
                </Table>
                <Cursor name="cursor" next={next} />
              </div>
            )
          }
        </Await>
      </Section>
      <Picked project={project} />
    </ProjectFrame>
  );
}

function AgainstParent({ project, commit }: { project: string; commit: Commit }) {
  const parent = useGet<Commit>(commit.parent && toCommit(project, commit.parent));
  const explained = useGet<Revision>(commit.revision ? toRevision(commit.revision) : null);
  const blame = explained.value;
  if (commit.revision && !blame && !explained.problem) return null;

  if (blame?.state === "done") return <Outcome revision={blame} />;
  if (commit.error) return <Banner status="failed" sentence={`${capitalised(commit.error)}.`} />;
  if (commit.state === "queued")
    return <Banner status="queued" sentence="This commit is waiting to be measured." />;
  if (!hasResults(commit)) return <Empty title="This commit has not been measured" />;
  if (commit.parent && !parent.value && !parent.problem) return null;
  if (parent.value && hasResults(parent.value))
    return (
      <Comparison project={project} asked={query({ base: commit.parent, head: commit.commit })} />
    );

  return (
    <Empty title="It has no measured parent">
      <a href={`${toProject(project)}/commits${query({ head: commit.commit })}`}>
        Pick another commit to compare it with
      </a>
    </Empty>
  );
}

export function CommitPage({ project, hash }: { project: string; hash: string }) {
  const loading = useGet<Commit>(toCommit(project, hash));
  const known = loading.value;
  useTrail(project);

  return (
    <>
      <Title text={known?.title ?? `Commit ${shortHash(hash)}`}>
        <span>
          commit <Hash hash={hash} />
          {known?.parent && (
            <>
              {" "}
              against its parent{" "}
              <a href={toCommit(project, known.parent)}>
                <Hash hash={known.parent} />
              </a>
            </>
          )}
        </span>
        {known?.time && (
          <span>
            {known.author && `by ${known.author}, `}
            <Age time={known.time} />
          </span>
        )}
        {known?.review && (
          <a href={toReview(project, known.review)}>Review {nameOfReview(known.review)}</a>
        )}
      </Title>
      <Await for={loading} what="the commit">
        {(commit) => <AgainstParent project={project} commit={commit} />}
      </Await>
    </>
  );
}
