import { useState } from "preact/hooks";

import { send } from "../api/client";
import { useGet } from "../api/load";
import { useRights } from "../api/session";
import type { Hook } from "../api/types";
import { toProject } from "../links";
import { Await } from "../ui/Await";
import { Ask, Field, Form, type Values } from "../ui/forms";
import { Section, Table } from "../ui/parts";
import { ShownOnce } from "./tokens";

export function Hooks({ project }: { project: string }) {
  const path = `${toProject(project)}/hooks`;
  const loading = useGet<{ hooks: Hook[] }>(path);
  const [secret, setSecret] = useState<string>();
  const mayAdd = useRights(null).isAdmin;
  const add = (values: Values) =>
    send<Hook>("POST", path, { url: values("url") }).then((hook) => setSecret(hook.secret));

  const draw = ({ id, url }: Hook) => (
    <tr key={id}>
      <td class="name">{url}</td>
      <td>
        <Ask
          label="Remove…"
          title="Remove this webhook"
          button="Remove"
          submit={() => send("DELETE", `${path}/${id}`)}
        >
          <p>Nothing more will be sent to {url}.</p>
        </Ask>
      </td>
    </tr>
  );

  return (
    <Section
      id="hooks"
      title="Outgoing webhooks"
      hint="Each gets a signed POST when a revision ends."
    >
      <div class="stack">
        <Await for={loading} what="the webhooks">
          {({ hooks }) =>
            hooks.length > 0 && (
              <div class="card">
                <Table label="Webhooks" columns={["Address", "Action"]}>
                  {hooks.map(draw)}
                </Table>
              </div>
            )
          }
        </Await>
        {mayAdd ? (
          <div class="card padded">
            <Form button="Add webhook" submit={add}>
              <Field name="url" label="Address to post to" type="url" isRequired />
            </Form>
          </div>
        ) : (
          <p class="hint">An administrator of the whole server can add one.</p>
        )}
        <ShownOnce what="signing secret" secret={secret} />
      </div>
    </Section>
  );
}
