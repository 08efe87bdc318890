/* Any two commits, compared from their stored results. */
import type { ComponentChildren } from "preact";

import { navigate, query, useParameter } from "../address";
import { useGet } from "../api/load";
import type { Commit, Page } from "../api/types";
import { toComparison, toProject } from "../links";
import type { Report } from "../report/document";
import { ReportView } from "../report/ReportView";
import { Await } from "../ui/Await";
import { Empty } from "../ui/parts";
import { ProjectFrame } from "./ProjectFrame";

export const hasResults = (commit: Commit) => commit.environments.length > 0;

export function Comparison(props: { project: string; asked: string; notices?: ComponentChildren }) {
  const loading = useGet<Report>(`${toProject(props.project)}/compare${props.asked}`);
  return (
    <Await for={loading} what="the comparison">
      {(report) => <ReportView report={report} notices={props.notices} />}
    </Await>
  );
}

function Picker({ project, base, head }: { project: string; base: string; head: string }) {
  const commits = useGet<Page<"commits", Commit>>(`${toProject(project)}/commits?limit=200`).value
    ?.commits;

  const submit = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    const typed = (name: string) => (data.get(name) as string).trim();
    navigate(toComparison(project, typed("base"), typed("head")));
  };
  const field = (name: string, label: string, value: string) => (
    <label class="field">
      {label}
      <input
        key={value}
        name={name}
        defaultValue={value}
        list="commits"
        required
        placeholder="A commit’s hash"
        autocomplete="off"
        spellcheck={false}
      />
    </label>
  );

  return (
    <form class="picker" onSubmit={submit}>
      {field("base", "Base", base)}
      {field("head", "Head", head)}
      <button class="primary">Compare</button>
      <datalist id="commits">
        {commits?.filter(hasResults).map(({ commit, title }) => (
          <option value={commit.slice(0, 12)}>{title}</option>
        ))}
      </datalist>
    </form>
  );
}

export function ComparePage({ project }: { project: string }) {
  const [base, head] = [useParameter("base"), useParameter("head")];
  const asked = query({ base, head, environment: useParameter("environment") });

  return (
    <ProjectFrame project={project} tab="/compare">
      <Picker project={project} base={base} head={head} />
      {base && head ? (
        <Comparison key={asked} project={project} asked={asked} />
      ) : (
        <Empty title="Name two commits">
          You can also pick them in a plot, or in the list of commits.
        </Empty>
      )}
    </ProjectFrame>
  );
}
