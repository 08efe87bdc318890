/* The pages' addresses. A project's and a revision's are also their paths in the API. */
import { path, query, withinRoot } from "./address";

export const toProject = (project: string) => path`/projects/${project}`;
export const toRevision = (id: number | string) => path`/revisions/${id}`;
export const toReview = (project: string, key: string) => path`/projects/${project}/reviews/${key}`;

export const toCommit = (project: string, commit: string) =>
  path`/projects/${project}/commits/${commit}`;

export const toComparison = (project: string, base: string, head: string, environment?: string) =>
  `${toProject(project)}/compare${query({ base, head, environment })}`;

export const toHistory = (
  project: string,
  row: { benchmark: string; metric: string },
  branch?: string,
) =>
  `${toProject(project)}/history${query({ benchmark: row.benchmark, metric: row.metric, branch })}`;

export const toSignIn = () =>
  `/sign-in${query({ next: withinRoot(location) + location.search + location.hash })}`;
