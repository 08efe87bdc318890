/* What a project's pages share: its heading and tabs, the branch, and the commits that are picked. */
import type { ComponentChildren } from "preact";

import { query, setParameters, useParameter } from "../address";
import { useGet } from "../api/load";
import { useRights } from "../api/session";
import type { Branch, Project } from "../api/types";
import { toComparison, toProject } from "../links";
import { Await } from "../ui/Await";
import { type Option, Select } from "../ui/controls";
import { Hash, Notice, Tag, Title } from "../ui/parts";
import { useTrail } from "./Trail";

const TABS = [
  ["", "Overview"],
  ["/commits", "Commits"],
  ["/compare", "Compare"],
  ["/settings", "Settings"],
] as const;

/** The bar that offers to compare the commits picked in a plot or a list. */
export function Picked({ project }: { project: string }) {
  const [base, head] = [useParameter("base"), useParameter("head")];
  if (!base && !head) return null;

  const name = (hash: string) =>
    hash ? <Hash hash={hash} /> : <span class="quiet">pick another</span>;
  return (
    <div class="card picked">
      <span role="status">
        {name(base)} → {name(head)}
      </span>
      {base && head && (
        <a class="button primary" href={toComparison(project, base, head)}>
          Compare them
        </a>
      )}
      <button onClick={() => setParameters({ base: null, head: null })}>Clear</button>
    </div>
  );
}

function useBranches(project: string) {
  const branches =
    useGet<{ branches: Branch[] }>(`${toProject(project)}/branches`).value?.branches ?? [];
  const options = branches.map((branch): Option => [
    branch.default ? "" : (branch.name ?? ""),
    branch.name ?? "default branch",
  ]);

  return {
    picker: branches.length > 1 && (
      <Select name="branch" label="Branch" options={options} resets="cursor" />
    ),
    problems: branches.map(
      ({ name, error }) =>
        error && (
          <Notice tone="doubtful" icon="warning">
            Cannot follow {name ?? "the default branch"}: {error}.
          </Notice>
        ),
    ),
  };
}

export function ProjectFrame(props: { project: string; tab: string; children: ComponentChildren }) {
  const { project, tab } = props;
  const loading = useGet<Project>(toProject(project));
  const { picker, problems } = useBranches(project);
  const branch = useParameter("branch");
  const tabs = useRights(project).isAdmin ? TABS : TABS.slice(0, -1);
  useTrail(project);

  return (
    <>
      <Title text={project} actions={(tab === "" || tab === "/commits") && picker}>
        <span>{loading.value?.repository}</span>
        {loading.value && <Tag>{loading.value.public ? "public" : "private"}</Tag>}
      </Title>
      <Await for={loading} what="the project">
        {() => (
          <>
            <nav class="tabs" aria-label="Project">
              {tabs.map(([path, title]) => (
                <a
                  href={toProject(project) + path + query({ branch })}
                  aria-current={path === tab ? "page" : undefined}
                >
                  {title}
                </a>
              ))}
            </nav>
            {problems}
            {props.children}
          </>
        )}
      </Await>
    </>
  );
}
