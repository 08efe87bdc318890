/* The server's settings, and a project's. The forms are in settings/. */
import type { ComponentChildren } from "preact";

import { useRights, useSession } from "../api/session";
import { toProject, toSignIn } from "../links";
import { Hooks } from "../settings/hooks";
import { AddProject, EditProject } from "../settings/project";
import { Connection } from "../settings/review-system";
import { Tokens } from "../settings/tokens";
import { Busy } from "../ui/Await";
import { Empty, Section, Title } from "../ui/parts";
import { ProjectFrame } from "./ProjectFrame";

function ForAdmins({ project, children }: { project: string | null; children: ComponentChildren }) {
  const session = useSession();
  if (useRights(project).isAdmin) return <div class="settings">{children}</div>;
  if (!session) return <Busy text="Checking who you are" />;

  return (
    <Empty title="These settings are for administrators">
      {session.role === "admin" && session.project ? (
        <a href={`${toProject(session.project)}/settings`}>See the settings of {session.project}</a>
      ) : (
        <a href={toSignIn()}>Sign in with an administrator’s token</a>
      )}
    </Empty>
  );
}

export function SettingsPage() {
  return (
    <>
      <Title text="Settings">
        <span>
          Each <a href="/">project</a> has its own, with its review system.
        </span>
      </Title>
      <ForAdmins project={null}>
        <Section
          id="new-project"
          title="New project"
          hint="A git repository that the workers can fetch."
        >
          <div class="card padded">
            <AddProject />
          </div>
        </Section>
        <Tokens project={null} />
      </ForAdmins>
    </>
  );
}

export function ProjectSettingsPage({ project }: { project: string }) {
  return (
    <ProjectFrame project={project} tab="/settings">
      <ForAdmins project={project}>
        <EditProject name={project} />
        <Connection project={project} />
        <Tokens project={project} />
        <Hooks project={project} />
      </ForAdmins>
    </ProjectFrame>
  );
}
