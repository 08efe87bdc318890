/* The projects, or on an empty server the next step to take. */
import { query, useParameter } from "../address";
import { useGet } from "../api/load";
import { useRights, useSession } from "../api/session";
import type { Page, Project } from "../api/types";
import { toProject, toSignIn } from "../links";
import { AddProject } from "../settings/project";
import { Await } from "../ui/Await";
import { Cursor, Search } from "../ui/controls";
import { Block, Empty, Table, Title } from "../ui/parts";

function FirstSteps() {
  const { isAdmin } = useRights(null);
  return (
    <div class="narrow">
      <Title text="Welcome to tare">
        It weighs each patch against its base, and names the line that made the difference.
      </Title>
      <ol class="steps">
        <li class="card padded">
          <h2>{isAdmin ? "You are signed in" : "Sign in"}</h2>
          {!isAdmin && (
            <>
              <p class="hint">
                There are no projects here that you can see. To add one, open the link that the
                server printed when it started, or use an administrator’s token.
              </p>
              <a class="button primary" href={toSignIn()}>
                Use a token
              </a>
            </>
          )}
        </li>
        <li class="card padded">
          <h2>Add a project</h2>
          {isAdmin && <AddProject />}
        </li>
        <li class="card padded">
          <h2>Say what to measure</h2>
          <p class="hint">
            In the repository, write a tare.yml and try it. Then connect your review system, in the
            project’s settings.
          </p>
          <Block>{"tare init\ntare compare"}</Block>
        </li>
      </ol>
    </div>
  );
}

function Projects({ projects, next }: Page<"projects", Project>) {
  const { isAdmin } = useRights(null);
  const actions = (
    <>
      <Search name="q" label="Search projects" resets="cursor" />
      {isAdmin && (
        <a class="button" href="/settings">
          Add a project
        </a>
      )}
    </>
  );

  return (
    <>
      <Title text="Projects" actions={actions} />
      {projects.length === 0 ? (
        <Empty title="No project matches" />
      ) : (
        <div class="card">
          <Table label="Projects" columns={["Project", "Access"]}>
            {projects.map((project) => (
              <tr>
                <td class="name">
                  <a href={toProject(project.name)}>{project.name}</a>
                  <p class="hint">{project.repository}</p>
                </td>
                <td class="quiet">{project.public ? "public" : "private"}</td>
              </tr>
            ))}
          </Table>
          <Cursor name="cursor" next={next} />
        </div>
      )}
    </>
  );
}

export function HomePage() {
  const asked = query({ q: useParameter("q"), cursor: useParameter("cursor") });
  const loading = useGet<Page<"projects", Project>>(`/projects${asked}`);
  const isEmpty =
    useGet<Page<"projects", Project>>("/projects?limit=1").value?.projects.length === 0;
  const isKnown = useSession() !== undefined;

  return (
    <Await for={isKnown ? loading : { problem: loading.problem }} what="the projects">
      {(list) =>
        isEmpty ? <FirstSteps /> : (list.projects.length > 0 || asked) && <Projects {...list} />
      }
    </Await>
  );
}
