import { useState } from "preact/hooks";

import { send } from "../api/client";
import { useGet } from "../api/load";
import type { ReviewSystem } from "../api/types";
import { toProject } from "../links";
import { Await } from "../ui/Await";
import { capitalised } from "../ui/format";
import { Ask, Field, Form, type Values, words } from "../ui/forms";
import { Block, Notice, Section } from "../ui/parts";

const KINDS: [string, string][] = [
  ["github", "GitHub"],
  ["gitlab", "GitLab"],
  ["gitea", "Gitea or Forgejo"],
  ["gerrit", "Gerrit"],
  ["phabricator", "Phabricator or Phorge"],
];

const AUDIENCES: [string, string][] = [
  ["writers", "People with write access"],
  ["everyone", "Everyone"],
  ["nobody", "Nobody: each waits for /tare run"],
];

function State({ system }: { system: ReviewSystem }) {
  if (system.state === "checking")
    return (
      <Notice tone="busy" icon="spinner">
        Checking the connection…
      </Notice>
    );
  if (system.state === "failed")
    return (
      <Notice tone="bad" icon="cross" isAlert>
        <b>Not connected.</b> {capitalised(system.problem ?? "")}.
      </Notice>
    );

  return (
    <Notice tone="good" icon="check">
      <p>
        <b>Connected</b>
        {system.account && ` as ${system.account}`}.
      </p>
      {system.warnings.map((warning) => (
        <p>{capitalised(warning)}.</p>
      ))}
      {!system.has_secret && (
        <p>Without a webhook secret, tare only polls, every {system.poll_seconds} seconds.</p>
      )}
      {system.has_secret && system.webhook !== "created" && (
        <>
          <p>Point a webhook there at this address:</p>
          <Block>{system.webhook_url}</Block>
        </>
      )}
    </Notice>
  );
}

function Fields({ system }: { system: ReviewSystem | undefined }) {
  const [kind, setKind] = useState(system?.kind ?? "github");
  const kept = system && "Leave it empty to keep the stored one.";

  return (
    <>
      <Field name="kind" label="System" options={KINDS} value={kind} onPick={setKind} />
      <div class="pair">
        <Field
          name="url"
          label="Its address"
          type="url"
          value={system?.url}
          isRequired
          hint="Such as https://github.com"
        />
        <Field
          name="repository"
          label="Repository there"
          value={system?.repository}
          isRequired
          hint="Such as owner/name"
        />
      </div>
      <div class="pair">
        <Field name="token" label="Access token" isSecret hint={kept} />
        <Field name="secret" label="Webhook secret" isSecret hint={kept} />
      </div>
      {kind === "gerrit" && (
        <div class="pair">
          <Field name="username" label="Account" value={system?.username} />
          <Field name="label" label="Label to vote on" value={system?.label} />
        </div>
      )}
      {kind !== "gerrit" && (
        <Field
          name="label"
          label="Name of the status"
          value={system?.label}
          hint="By default, tare."
        />
      )}
      {kind === "github" && (
        <>
          <Field
            name="app_id"
            label="App ID"
            value={system?.app_id}
            hint="To act as a GitHub App, in place of a token."
          />
          <Field
            name="private_key"
            label="The App’s private key"
            type="lines"
            isSecret
            hint={kept}
          />
        </>
      )}
      <div class="pair">
        <Field
          name="run_for"
          label="Run without approval for"
          options={AUDIENCES}
          value={system?.run_for}
        />
        <Field
          name="poll_seconds"
          label="Seconds between polls"
          type="number"
          value={system?.poll_seconds}
          hint="Polling catches up on lost webhooks."
        />
      </div>
      <Field
        name="writers"
        label="More accounts that may give commands"
        value={system?.writers.join(" ")}
      />
      <Field
        name="quiet"
        label="Comment only when something moved"
        value={system?.quiet ?? false}
      />
      <Field
        name="create_webhook"
        label="Create the webhook there"
        value={system?.webhook !== "manual"}
      />
    </>
  );
}

/** Nobody needs to know the secret of a webhook that tare creates itself. */
const makeSecret = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(6)), (part) => part.toString(36)).join("");

function settingsFrom(values: Values, system: ReviewSystem | undefined): object {
  const texts = [
    "kind",
    "url",
    "repository",
    "token",
    "secret",
    "username",
    "label",
    "app_id",
    "private_key",
    "run_for",
  ];
  const needsSecret = !!values("create_webhook") && !system?.has_secret;
  return {
    ...(needsSecret && { secret: makeSecret() }),
    ...Object.fromEntries(texts.filter(values).map((name) => [name, values(name)])),
    poll_seconds: values("poll_seconds") ? Number(values("poll_seconds")) : undefined,
    writers: words(values("writers")),
    quiet: !!values("quiet"),
    create_webhook: !!values("create_webhook"),
  };
}

export function Connection({ project }: { project: string }) {
  const path = `${toProject(project)}/review-system`;
  const loading = useGet<ReviewSystem>(path, {
    next: ({ state }) => state === "checking" && `${path}?wait=25`,
  });
  const system = loading.value;

  return (
    <Section
      id="review-system"
      title="Review system"
      hint="Each push to a review then gets a status and a comment."
    >
      <div class="stack">
        {system && <State system={system} />}
        <Await
          for={loading.problem?.status === 404 ? { value: null } : loading}
          what="the connection"
        >
          {() => (
            <div class="card padded">
              <Form
                button={system ? "Save and check" : "Connect"}
                submit={(values) => send("PUT", path, settingsFrom(values, system))}
              >
                <Fields system={system} />
              </Form>
            </div>
          )}
        </Await>
        {system && (
          <div>
            <Ask
              label="Disconnect…"
              title="Disconnect the review system"
              button="Disconnect"
              submit={() => send("DELETE", path)}
            >
              <p>Its reviews are no longer weighed, and its secrets are forgotten. Reports stay.</p>
            </Ask>
          </div>
        )}
      </div>
    </Section>
  );
}
