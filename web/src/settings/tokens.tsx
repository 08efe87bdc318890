import { useState } from "preact/hooks";

import { query, useParameter } from "../address";
import { send } from "../api/client";
import { useGet } from "../api/load";
import type { Page, Token } from "../api/types";
import { Await } from "../ui/Await";
import { Cursor } from "../ui/controls";
import { Ask, Field, Form, type Values } from "../ui/forms";
import { Age, Block, Notice, Section, Table } from "../ui/parts";

const ROLES: [string, string][] = [
  ["reader", "reader: sees private projects"],
  ["submitter", "submitter: also submits and cancels"],
  ["worker", "worker: takes jobs, with source and credentials"],
  ["admin", "admin: everything"],
];

export const ShownOnce = ({ what, secret }: { what: string; secret: string | undefined }) =>
  secret && (
    <Notice tone="good" icon="check" isAlert>
      <p>Copy the {what} now. It is not shown again.</p>
      <Block>{secret}</Block>
    </Notice>
  );

function Line({ token }: { token: Token }) {
  const name = token.name ?? `Token ${token.id}`;
  return (
    <tr>
      <td class="name">
        <b>{name}</b>
        <p class="hint">
          {token.role} of {token.project ?? "all projects"}, made <Age time={token.created_at} />
          {token.expires_at && (
            <>
              ; {Date.parse(token.expires_at) < Date.now() ? "expired" : "expires"}{" "}
              <Age time={token.expires_at} />
            </>
          )}
        </p>
      </td>
      <td>
        <Ask
          label="Revoke…"
          title={`Revoke ${name}`}
          button="Revoke"
          submit={() => send("DELETE", `/tokens/${token.id}`)}
        >
          <p>Whatever uses it stops working at once. This cannot be undone.</p>
        </Ask>
      </td>
    </tr>
  );
}

/** A project's, or with null the whole server's. */
export function Tokens({ project }: { project: string | null }) {
  const loading = useGet<Page<"tokens", Token>>(
    `/tokens${query({ project, cursor: useParameter("tokens"), limit: 20 })}`,
  );
  const [secret, setSecret] = useState<string>();

  const create = async (values: Values) => {
    const { token } = await send<Token>("POST", "/tokens", {
      role: values("role"),
      name: values("name"),
      project: project ?? undefined,
      expires_in_days: values("days") ? Number(values("days")) : undefined,
    });
    setSecret(token);
  };

  return (
    <Section
      id="tokens"
      title="Tokens"
      hint={`For people, scripts and workers. Those made here hold in ${project ? "this project only" : "every project"}.`}
    >
      <div class="stack">
        <Await for={loading} what="the tokens">
          {({ tokens, next }) =>
            tokens.length > 0 && (
              <div class="card">
                <Table label="List of tokens" columns={["Token", "Action"]}>
                  {tokens.map((token) => (
                    <Line key={token.id} token={token} />
                  ))}
                </Table>
                <Cursor name="tokens" next={next} />
              </div>
            )
          }
        </Await>
        <div class="card padded">
          <Form button="Create token" submit={create}>
            <Field
              name="name"
              label="Whose it is"
              isRequired
              hint="It is recorded when they accept a report."
            />
            <div class="pair">
              <Field name="role" label="Role" options={ROLES} />
              <Field
                name="days"
                label="Days until it expires"
                type="number"
                hint="If empty, never."
              />
            </div>
          </Form>
        </div>
        <ShownOnce what="token" secret={secret} />
      </div>
    </Section>
  );
}
