import { navigate } from "../address";
import { send } from "../api/client";
import { useGet } from "../api/load";
import { useRights } from "../api/session";
import type { Project } from "../api/types";
import { toProject } from "../links";
import { Await } from "../ui/Await";
import { Field, Form, type Values, words } from "../ui/forms";
import { Section } from "../ui/parts";

const Repository = ({ value }: { value?: string }) => (
  <Field
    name="repository"
    label="Repository"
    value={value}
    isRequired
    hint="A URL without credentials, or an absolute path on the workers."
  />
);

const Public = ({ value }: { value: boolean }) => (
  <Field
    name="public"
    label="Public"
    value={value}
    hint="Anyone who can reach this server may read its reports, patches and logs."
  />
);

export function AddProject() {
  const add = async (values: Values) => {
    const project = {
      name: values("name"),
      repository: values("repository"),
      public: !!values("public"),
    };
    await send("POST", "/projects", project);
    navigate(toProject(project.name));
  };
  return (
    <Form button="Add project" submit={add}>
      <Field
        name="name"
        label="Name"
        isRequired
        hint="Letters, digits, dots, dashes and underscores. It cannot be changed."
      />
      <Repository />
      <Public value={false} />
    </Form>
  );
}

function credentialsFrom(values: Values) {
  if (values("password")) return { username: values("username"), password: values("password") };
  return values("forget") ? null : undefined;
}

function followedFrom(values: Values): string[] | null {
  const named = words(values("followed"));
  if (!values("follows")) return [];
  return named.length ? named : null;
}

function Fields({ project }: { project: Project }) {
  const followed = project.followed_branches;
  return (
    <>
      {useRights(null).isAdmin && <Repository value={project.repository} />}
      <Public value={project.public} />
      <Field
        name="trusted"
        label="Trusted branches"
        value={project.trusted_branches.join(" ")}
        hint="Beside the default one. Their commits set thresholds and write shared caches."
      />
      <Field
        name="follows"
        label="Keep a history"
        value={followed?.length !== 0}
        hint="New commits are measured when no review is waiting."
      />
      <Field
        name="followed"
        label="Branches with a history"
        value={followed?.join(" ")}
        hint="If empty, the default and the trusted ones."
      />
      <Field
        name="recipe"
        label="Fallback tare.yml"
        type="lines"
        value={project.recipe}
        hint="Used when neither side of a revision has one."
      />
      <div class="pair">
        <Field name="username" label="Username for fetching" />
        <Field
          name="password"
          label="Password for fetching"
          isSecret
          hint={project.has_credentials && "One is stored. Leave it empty to keep it."}
        />
      </div>
      {project.has_credentials && (
        <Field name="forget" label="Remove the stored credentials" value={false} />
      )}
    </>
  );
}

export function EditProject({ name }: { name: string }) {
  const loading = useGet<Project>(toProject(name));
  const save = (values: Values) =>
    send("PATCH", toProject(name), {
      repository: values("repository") || undefined,
      public: !!values("public"),
      trusted_branches: words(values("trusted")),
      followed_branches: followedFrom(values),
      recipe: values("recipe") || null,
      credentials: credentialsFrom(values),
    });

  return (
    <Section id="project" title="Project" hint="Where its source is, and who may see it.">
      <Await for={loading} what="the settings">
        {(project) => (
          <div class="card padded">
            <Form button="Save" done="Saved." submit={save}>
              <Fields project={project} />
            </Form>
          </div>
        )}
      </Await>
    </Section>
  );
}
