/* The patch, with each changed line's cost in the margin. Only what is near the screen is drawn. */
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

import { useHash } from "../address";
import { usePage } from "../ui/controls";
import { count, formatChange, formatShort, formatShortChange, formatValue } from "../ui/format";
import { Lazy } from "../ui/Lazy";
import { Section, Tag } from "../ui/parts";
import { toneOfCost } from "../ui/Status";
import type { Blame, DiffFile, DiffLine, Report } from "./document";
import { highlight } from "./highlight";

const CHUNK_LINES = 80;
const FILES_ON_A_PAGE = 100;

const nameOf = (file: DiffFile) => file.head ?? file.base ?? "";

/** "F2R105" is line 105 of the head in the diff's file 2, and "L" stands for the base. */
const anchorAt = (file: number, side: string, line: number) =>
  `F${file}${side === "base" ? "L" : "R"}${line}`;

const anchorOfLine = (file: number, line: DiffLine) =>
  line.head ? anchorAt(file, "head", line.head) : anchorAt(file, "base", line.base ?? 0);

export function anchorOf(report: Report, cause: Blame): string | undefined {
  const { side, line } = cause;
  if (!side || !line) return undefined;

  const index = report.diff?.findIndex((file) => file[side] === cause.file) ?? -1;
  return index >= 0 ? anchorAt(index, side, line) : undefined;
}

/** What every line needs to know of the whole. */
interface Costs {
  benchmark: string | undefined;
  largest: number;
  causes: Map<string | undefined, Blame>;
  target: string;
}

function costOf(line: DiffLine, benchmark: string | undefined): number | undefined {
  const isKnown = benchmark !== undefined && line.costs && Object.hasOwn(line.costs, benchmark);
  return isKnown ? line.costs?.[benchmark] : undefined;
}

function Margin({ line, costs }: { line: DiffLine; costs: Costs }) {
  const cost = costOf(line, costs.benchmark);
  if (line.executed === false) return <span class="cost unexecuted">not run</span>;
  if (!cost) return <span class="cost" />;

  return (
    <span
      class="cost"
      title={`${formatValue(cost)} instructions`}
      style={{ "--share": `${(cost / costs.largest) * 100}%` }}
    >
      {formatShort(cost)}
    </span>
  );
}

/** Each side is highlighted as the text that it is, and the two are then interleaved again. */
function highlightBoth(lines: DiffLine[], file: string): ComponentChildren[] {
  const without = (origin: string) =>
    highlight(
      lines.filter((line) => line.origin !== origin).map((line) => line.text),
      file,
    );
  const [base, head] = [without("+"), without("-")];

  return lines.map(({ origin }) => {
    const old = origin === "+" ? null : base.shift();
    return origin === "-" ? old : head.shift();
  });
}

function Lines(props: { lines: DiffLine[]; file: DiffFile; index: number; costs: Costs }) {
  const { lines, file, costs } = props;
  const texts = useMemo(() => highlightBoth(lines, nameOf(file)), [lines, file]);

  return lines.map((line, at) => {
    const anchor = anchorOfLine(props.index, line);
    const cause = costs.causes.get(anchor);
    return (
      <div
        id={anchor}
        class={anchor === costs.target ? "line target" : "line"}
        data-origin={line.origin}
      >
        <Margin line={line} costs={costs} />
        <span class="line-number wide">{line.base}</span>
        <span class="line-number">{line.head}</span>
        <span class="origin">{line.origin === "-" ? "−" : line.origin}</span>
        <code>{texts[at]}</code>
        {cause && (
          <span
            class={`blamed ${cause.metric === "wall_time" ? "doubtful" : toneOfCost(cause.delta)}`}
          >
            {cause.metric === "wall_time"
              ? "likely cause"
              : `${formatShortChange(cause.delta)} instructions`}
          </span>
        )}
      </div>
    );
  });
}

function splitIntoChunks(file: DiffFile) {
  return (file.hunks ?? []).flatMap((hunk, index) =>
    Array.from({ length: Math.ceil(hunk.length / CHUNK_LINES) }, (_, at) => ({
      lines: hunk.slice(at * CHUNK_LINES, (at + 1) * CHUNK_LINES),
      followsGap: index > 0 && at === 0,
    })),
  );
}

function FileSummary({ file, delta }: { file: DiffFile; delta: number }) {
  const lines = file.hunks?.flat() ?? [];
  const countOf = (origin: string) => lines.filter((line) => line.origin === origin).length;
  const missed = lines.filter((line) => line.executed === false).length;

  return (
    <summary>
      <code>
        {file.base && file.head && file.base !== file.head && `${file.base} → `}
        {nameOf(file)}
      </code>
      {!file.base && <Tag>new</Tag>}
      {!file.head && <Tag>deleted</Tag>}
      {missed > 0 && <Tag>{count(missed, "line")} not run</Tag>}
      <span class="push quiet">
        {lines.length > 0 && `+${formatValue(countOf("+"))} −${formatValue(countOf("-"))}`}
      </span>
      {delta !== 0 && <b class={toneOfCost(delta)}>{formatChange(delta)} instructions</b>}
    </summary>
  );
}

function describeAbsence(file: DiffFile): string {
  if (file.binary) return "A binary file.";
  return file.hunks ? "Only its name or mode changed." : "Too long to show here.";
}

function File(props: {
  file: DiffFile;
  index: number;
  delta: number;
  costs: Costs;
  isFirst: boolean;
}) {
  const { file, index, costs } = props;
  const chunks = useMemo(() => splitIntoChunks(file), [file]);
  const holdsTarget = (lines: DiffLine[]) =>
    costs.target.startsWith(`F${index}`) &&
    lines.some((line) => anchorOfLine(index, line) === costs.target);

  return (
    <details class="card file" open>
      <FileSummary file={file} delta={props.delta} />
      {chunks.length === 0 && <p class="hint padded">{describeAbsence(file)}</p>}
      {chunks.length > 0 && (
        <div class="lines" tabIndex={0} role="group" aria-label={`Changes to ${nameOf(file)}`}>
          <div>
            {chunks.map(({ lines, followsGap }, at) => (
              <>
                {followsGap && <div class="gap" />}
                <Lazy
                  height={`calc(${lines.length} * var(--line))`}
                  isEager={(props.isFirst && at === 0) || holdsTarget(lines)}
                >
                  {() => <Lines lines={lines} file={file} index={index} costs={costs} />}
                </Lazy>
              </>
            ))}
          </div>
        </div>
      )}
    </details>
  );
}

/** The files that cost most come first. */
function weighFiles(report: Report, benchmark: string | undefined) {
  const blame = (report.blame ?? []).filter((entry) => entry.benchmark === benchmark);
  const counted = blame.filter((entry) => entry.file && entry.metric !== "wall_time");
  // Causes of a change in time are only ranked, so the first alone is named.
  const named = blame.filter((entry, rank) => entry.metric !== "wall_time" || rank === 0);
  const blamed = new Set(report.blame?.map((entry) => entry.file));
  let largest = 1;

  const files = (report.diff ?? []).map((file, index) => {
    for (const line of file.hunks?.flat() ?? [])
      largest = Math.max(largest, costOf(line, benchmark) ?? 0);
    const own = counted.filter((entry) => entry.side && entry.file === file[entry.side]);
    const isBlamed = [file.base, file.head].some((name) => name && blamed.has(name));
    return { file, index, isBlamed, delta: own.reduce((sum, entry) => sum + entry.delta, 0) };
  });

  files.sort((a, b) => Math.abs(b.delta) - Math.abs(a.delta) || +b.isBlamed - +a.isBlamed);
  return {
    files,
    largest,
    causes: new Map(named.map((entry) => [anchorOf(report, entry), entry])),
  };
}

export function Patch(props: {
  report: Report;
  benchmark: string | undefined;
  controls: ComponentChildren;
}) {
  const { report, benchmark } = props;
  const { files, largest, causes } = useMemo(
    () => weighFiles(report, benchmark),
    [report, benchmark],
  );
  const { shown, pager } = usePage("files", files, FILES_ON_A_PAGE);
  const costs = { benchmark, largest, causes, target: useHash() };

  const hint = benchmark
    ? `The margin has the instructions that each changed line executes in ${benchmark}, callees included.`
    : "Added code that no benchmark measured is marked “not run”.";
  return (
    <Section id="patch" title="Patch" hint={hint} controls={props.controls}>
      <div class="stack">
        {shown.map((entry, at) => (
          <File key={entry.index} {...entry} costs={costs} isFirst={at === 0} />
        ))}
        {pager}
      </div>
    </Section>
  );
}
