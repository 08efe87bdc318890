import type { ComponentChildren } from "preact";

import { usePage } from "../ui/controls";
import { formatChange, formatPercent, formatValue, percentOf } from "../ui/format";
import { Empty, Section, Table } from "../ui/parts";
import { toneOfCost } from "../ui/Status";
import type { FunctionCost } from "./document";

const PAGE_SIZE = 10;

function Line({ cost, largest }: { cost: FunctionCost; largest: number }) {
  return (
    <tr>
      <td class="name">
        <code>{cost.function ?? "(unnamed)"}</code>{" "}
        <span class="metric">{cost.object?.split("/").pop()}</span>
      </td>
      <td class="number wide quiet">{formatValue(cost.base)}</td>
      <td class="number wide">{formatValue(cost.head)}</td>
      <td class={`number change ${toneOfCost(cost.delta)}`}>{formatChange(cost.delta)}</td>
      <td class="number quiet">
        {!cost.base ? "new" : !cost.head ? "gone" : formatPercent(percentOf(cost.base, cost.head))}
      </td>
      <td class={`wide ${toneOfCost(cost.delta)}`}>
        <span class="meter" style={{ "--share": `${(Math.abs(cost.delta) / largest) * 100}%` }} />
      </td>
    </tr>
  );
}

export function Functions(props: { costs: FunctionCost[]; controls: ComponentChildren }) {
  const { shown, pager } = usePage("functions", props.costs, PAGE_SIZE);
  const largest = Math.max(1, ...props.costs.map((cost) => Math.abs(cost.delta)));

  return (
    <Section
      id="functions"
      title="Functions that moved"
      hint="Each function’s own instructions, without its callees."
      controls={props.controls}
    >
      {shown.length === 0 ? (
        <Empty title="No function moved in this benchmark" />
      ) : (
        <div class="card">
          <Table
            label="Functions"
            columns={["Function", "Base>?", "Head>?", "Change>", "Percent>", "Size of change?"]}
          >
            {shown.map((cost) => (
              <Line cost={cost} largest={largest} />
            ))}
          </Table>
          {pager}
        </div>
      )}
    </Section>
  );
}
