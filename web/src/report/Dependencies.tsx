/* The submodules and locked packages that the patch adds, removes or moves. */
import { usePage } from "../ui/controls";
import { count, shortHash } from "../ui/format";
import { Hash, Section, Table } from "../ui/parts";
import type { Dependency } from "./document";

const PAGE_SIZE = 15;

function Line({ dependency }: { dependency: Dependency }) {
  const { kind, name, file, commits = [], more_commits: more } = dependency;
  const version = (text: string | null) => (
    <code>{text && kind === "submodule" ? shortHash(text) : (text ?? "–")}</code>
  );

  return (
    <tr>
      <td class="name">
        <b>{name}</b> <span class="metric">{kind === "submodule" ? kind : file}</span>
        {commits.map(({ commit, subject, side }) => (
          <p class="hint">
            {side === "head" ? "Gains" : "Loses"} <Hash hash={commit} /> {subject}
          </p>
        ))}
        {!!more && <p class="hint">And {count(more, "more commit")}.</p>}
      </td>
      <td class="quiet">{version(dependency.from)}</td>
      <td>{version(dependency.to)}</td>
      <td class="wide quiet">{dependency.change}</td>
    </tr>
  );
}

export function Dependencies({ changes }: { changes: Dependency[] }) {
  const { shown, pager } = usePage("dependencies", changes, PAGE_SIZE);
  return (
    <Section id="dependencies" title="Dependencies">
      <div class="card">
        <Table label="Changed dependencies" columns={["Name", "Base", "Head", "Change?"]}>
          {shown.map((dependency) => (
            <Line dependency={dependency} />
          ))}
        </Table>
        {pager}
      </div>
    </Section>
  );
}
