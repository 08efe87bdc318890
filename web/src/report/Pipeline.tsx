/* One loop on both sides: its figures, bottleneck, instructions and pressure on each unit. */
import { capitalised, count, formatFigure, formatValue } from "../ui/format";
import { Facts, Table, Tag } from "../ui/parts";
import type { Cpu, Instruction, Loop, LoopSide } from "./document";

function describePressure(pressure: Record<string, number>): string {
  return Object.entries(pressure)
    .map(([unit, cycles]) => `${unit} ${formatFigure(cycles)}`)
    .join(", ");
}

/** Inlined code comes from other files than the loop's own. */
const placeOf = ({ file, line }: Instruction, side: LoopSide) =>
  file && line && file !== side.file ? `${file.slice(file.lastIndexOf("/") + 1)}:${line}` : line;

function Line({ instruction, side }: { instruction: Instruction; side: LoopSide }) {
  const [mnemonic, ...operands] = instruction.text.split(" ");
  return (
    <tr
      class={instruction.critical ? "critical" : undefined}
      title={describePressure(instruction.pressure)}
    >
      <td class="number quiet">{placeOf(instruction, side)}</td>
      <td class="name">
        <code>
          <span data-token="keyword">{mnemonic}</span> {operands.join(" ")}
        </code>
        {instruction.lmul && (
          <Tag>
            {instruction.lmul} {instruction.sew}
          </Tag>
        )}
        {instruction.critical && (
          <span class="mark" role="img" aria-label="part of the bottleneck">
            ◆
          </span>
        )}
      </td>
      <td class="number">{instruction.uops}</td>
      <td class="number">{instruction.latency}</td>
      <td class="number">{formatFigure(instruction.reciprocal_throughput)}</td>
    </tr>
  );
}

function Side({ name, side }: { name: string; side: LoopSide | null }) {
  if (!side || side.problem)
    return (
      <div class="side">
        <h3>{name}</h3>
        <p class="hint">
          {side ? `Not analysed: ${side.problem ?? ""}.` : "This side does not run the loop."}
        </p>
      </div>
    );

  const instructions = side.instructions ?? [];
  const unlisted = (side.length ?? 0) - instructions.length;
  return (
    <div class="side">
      <h3>{name}</h3>
      <Facts
        facts={[
          ["Cycles", formatFigure(side.cycles_per_iteration)],
          ["Iterations", side.iterations && formatValue(side.iterations)],
          ["Instructions", side.length],
          ["IPC", formatFigure(side.ipc)],
          ["Block throughput", formatFigure(side.block_throughput)],
        ]}
      />
      <p class="bottleneck">
        {side.bottleneck && (
          <>
            <span class="mark" aria-hidden="true">
              ◆
            </span>{" "}
            {capitalised(side.bottleneck)}.
          </>
        )}
        {!!side.calls && ` The estimate leaves out ${count(side.calls, "call")}.`}
      </p>
      <div>
        {instructions.length > 0 && (
          <Table
            label={`Instructions of the ${name.toLowerCase()}`}
            columns={["Line>", "Instruction", "µops>", "Latency>", "RThroughput>"]}
          >
            {instructions.map((instruction) => (
              <Line instruction={instruction} side={side} />
            ))}
          </Table>
        )}
        {unlisted > 0 && (
          <p class="hint">The report leaves out {count(unlisted, "instruction")}.</p>
        )}
      </div>
    </div>
  );
}

/** How busy each unit is, as a share of an iteration's cycles. */
function Pressure({ loop }: { loop: Loop }) {
  const sides = [loop.base, loop.head];
  const units = [...new Set(sides.flatMap((side) => Object.keys(side?.pressure ?? {})))].sort();
  if (units.length === 0) return null;

  const cell = (side: LoopSide | null, unit: string) => {
    const cycles = side?.pressure?.[unit];
    const share = Math.min(1, (cycles ?? 0) / (side?.cycles_per_iteration || 1));
    return side && <dd style={{ "--share": `${share * 100}%` }}>{formatFigure(cycles)}</dd>;
  };
  return (
    <div class="pressure">
      <h3>
        Resource pressure{" "}
        <span class="hint">
          in cycles an iteration{loop.base && loop.head && ", base above head"}; a full bar is a
          unit that is always busy
        </span>
      </h3>
      <dl>
        {units.map((unit) => (
          <div>
            <dt>{unit}</dt>
            {sides.map((side) => cell(side, unit))}
          </div>
        ))}
      </dl>
    </div>
  );
}

function Resources({ cpu }: { cpu: Cpu }) {
  return (
    <details class="resources">
      <summary>
        The resources of {cpu.name}, by LLVM {cpu.llvm_version}
      </summary>
      <Table label="Resources" columns={["Resource", "Units>", "Mask", "Members"]}>
        {cpu.resources?.map((resource) => (
          <tr>
            <td>{resource.name}</td>
            <td class="number">{resource.units}</td>
            <td>
              <code>{resource.mask}</code>
            </td>
            <td>{resource.members.join(", ")}</td>
          </tr>
        ))}
      </Table>
    </details>
  );
}

export function Pipeline({ loop, cpu }: { loop: Loop; cpu: Cpu | undefined }) {
  return (
    <>
      <div class="sides">
        <Side name="Base" side={loop.base} />
        <Side name="Head" side={loop.head} />
      </div>
      <Pressure loop={loop} />
      {cpu?.resources && <Resources cpu={cpu} />}
    </>
  );
}
