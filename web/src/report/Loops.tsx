/* The hot loops, each folded to one line. Pipeline.tsx shows what is inside. */
import { setParameters, useParameter } from "../address";
import { usePage } from "../ui/controls";
import { formatFigure, formatPercent, formatShort, percentOf } from "../ui/format";
import { Section, Tag } from "../ui/parts";
import { toneOfCost } from "../ui/Status";
import type { Cpu, Loop, LoopSide } from "./document";
import { Pipeline } from "./Pipeline";

const PAGE_SIZE = 10;

/** An unrolled loop has longer iterations and fewer, so only their product compares. */
const cyclesInAll = (side: LoopSide | null) =>
  (side?.cycles_per_iteration ?? 0) * Math.max(side?.iterations ?? 1, 1);

const weightOf = (loop: Loop) => Math.abs(cyclesInAll(loop.head) - cyclesInAll(loop.base));

function describeCounts({ base, head }: Loop): string {
  const [before, after] = [base?.iterations, head?.iterations];
  if (!before || !after || formatShort(before) === formatShort(after)) return "";
  return `, ${formatShort(before)} → ${formatShort(after)} iterations`;
}

function Summary({ loop, toggle }: { loop: Loop; toggle: (event: Event) => void }) {
  const [base, head] = [cyclesInAll(loop.base), cyclesInAll(loop.head)];
  const percent = base && head ? percentOf(base, head) : null;

  return (
    <summary onClick={toggle}>
      <code>{loop.function}</code>
      <span class="quiet">
        {loop.file && `${loop.file}${loop.line ? `:${loop.line}` : ""} · `}
        {loop.benchmark ?? loop.cpu}
      </span>
      {loop.status !== "changed" && <Tag>{loop.status === "same" ? "same code" : loop.status}</Tag>}
      <span class="push quiet">
        {formatFigure(loop.base?.cycles_per_iteration)} →{" "}
        {formatFigure(loop.head?.cycles_per_iteration)} cycles an iteration{describeCounts(loop)}
      </span>
      {percent != null && <b class={toneOfCost(percent)}>{formatPercent(percent)} cycles in all</b>}
    </summary>
  );
}

export function Loops({ loops, cpus }: { loops: Loop[]; cpus: Cpu[] }) {
  const ranked = loops.toSorted((a, b) => weightOf(b) - weightOf(a));
  const { shown, pager } = usePage("loops", ranked, PAGE_SIZE);
  const open = (useParameter("open") || "0").split(".");

  const draw = (loop: Loop) => {
    const id = String(ranked.indexOf(loop));
    const isOpen = open.includes(id);
    const toggle = (event: Event) => {
      event.preventDefault();
      const others = open.filter((other) => other !== id && other !== "none");
      setParameters({ open: (isOpen ? others : [...others, id]).join(".") || "none" });
    };
    return (
      <details key={id} class="card loop" open={isOpen}>
        <Summary loop={loop} toggle={toggle} />
        {isOpen && <Pipeline loop={loop} cpu={cpus.find((cpu) => cpu.name === loop.cpu)} />}
      </details>
    );
  };

  return (
    <Section
      id="loops"
      title="Hot loops"
      hint="Estimates by llvm-mca. They explain a verdict, and never decide one."
    >
      <div class="stack">
        {shown.map(draw)}
        {pager}
      </div>
    </Section>
  );
}
