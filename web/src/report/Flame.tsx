/* A differential flame graph. Its frames are buttons, and the arrow keys walk the tree. */
import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";

import { setParameters, useParameter } from "../address";
import { matcher, Search } from "../ui/controls";
import {
  count,
  formatChange,
  formatPercent,
  formatShortChange,
  formatValue,
  percentOf,
} from "../ui/format";
import { Section } from "../ui/parts";
import { toneOfCost } from "../ui/Status";
import type { CallNode } from "./document";
import { type Box, buildFrames, firstOfInterest, type Frame, layOut, matchedCost } from "./frames";

/** Of the largest change. A frame that moved less is drawn as unchanged. */
const FAINTEST = 0.005;

const changeOf = (frame: Frame) => frame.head - frame.base;

function neighbour(boxes: Box[], from: Box, key: string): Box | undefined {
  const level = boxes.filter((box) => box.depth === from.depth);
  const ways: Record<string, Box | undefined> = {
    ArrowUp: boxes.find((box) => box.frame === from.frame.parent),
    ArrowDown: boxes.find((box) => box.frame.parent === from.frame),
    ArrowLeft: level[level.indexOf(from) - 1],
    ArrowRight: level[level.indexOf(from) + 1],
  };
  return ways[key];
}

/** Strongest where the cost itself moved, and faint along the calls that lead there. */
function heatOf(frame: Frame, largest: number): number {
  const share = (change: number) => Math.min(1, Math.abs(change) / largest);
  if (share(changeOf(frame)) < FAINTEST) return 0;
  return 0.1 + 0.12 * share(changeOf(frame)) + 0.78 * share(frame.ownChange);
}

function Readout({ frame }: { frame: Frame }) {
  const percent = percentOf(frame.base, frame.head);
  return (
    <p class="readout">
      <code>{frame.name}</code>
      <span class="push">
        {formatValue(frame.base)} → {formatValue(frame.head)}
      </span>
      <b class={toneOfCost(changeOf(frame))}>
        {formatChange(changeOf(frame))} ({percent == null ? "new" : formatPercent(percent)})
      </b>
      <span>{formatChange(frame.ownChange)} in itself</span>
    </p>
  );
}

function Graph(props: {
  root: Frame;
  largest: number;
  isMatch: (name: string) => boolean | undefined;
}) {
  const { root } = props;
  const graph = useRef<HTMLDivElement>(null);
  const boxes = useMemo(() => layOut(root), [root]);
  const [pointed, point] = useState<Frame>(root);
  const current = boxes.some((box) => box.frame === pointed) ? pointed : root;

  const walk = (event: KeyboardEvent, from: Box) => {
    const next = neighbour(boxes, from, event.key);
    if (event.key === "Escape") setParameters({ zoom: null });
    if (event.key.startsWith("Arrow")) event.preventDefault();
    if (next)
      graph.current?.querySelector<HTMLElement>(`[data-frame="${next.frame.index}"]`)?.focus();
  };

  const draw = (box: Box) => {
    const { frame, depth, left, width } = box;
    const heat = heatOf(frame, props.largest);
    return (
      <button
        key={frame.index}
        class={`frame ${heat ? toneOfCost(changeOf(frame)) : "quiet"}`}
        style={{
          "--depth": depth,
          "--heat": heat,
          left: `${left * 100}%`,
          width: `${width * 100}%`,
        }}
        data-frame={frame.index}
        data-match={props.isMatch(frame.name)}
        aria-label={`${frame.name} ${formatShortChange(changeOf(frame))}`}
        tabIndex={frame === current ? 0 : -1}
        onClick={() => setParameters({ zoom: (frame === root ? frame.parent : frame)?.index })}
        onPointerMove={() => point(frame)}
        onFocus={() => point(frame)}
        onKeyDown={(event) => walk(event, box)}
      >
        {width > 0.02 && <span>{frame.name}</span>}{" "}
        {width > 0.05 && heat > 0 && <b>{formatShortChange(changeOf(frame))}</b>}
      </button>
    );
  };

  const frames = useMemo(() => boxes.map(draw), [boxes, current, props.isMatch]);
  return (
    <div class="card">
      <div class="flame">
        <div ref={graph} style={{ "--depth": (boxes.at(-1)?.depth ?? 0) + 1 }}>
          {frames}
        </div>
      </div>
      <Readout frame={current} />
    </div>
  );
}

export function Flame({ nodes, controls }: { nodes: CallNode[]; controls: ComponentChildren }) {
  const [zoom, search] = [useParameter("zoom"), useParameter("find").trim()];
  const frames = useMemo(() => buildFrames(nodes), [nodes]);
  const top = frames[0];
  if (!top) return null;

  const root = (zoom ? frames[Number(zoom)] : undefined) ?? firstOfInterest(top);
  const largest = frames.reduce((most, frame) => Math.max(most, Math.abs(frame.ownChange)), 1);
  const matches = matcher(search);
  const found = search ? frames.filter((frame) => matches(frame.name)).length : 0;
  const share = found && (matchedCost(top, matches) / (top.head || 1)) * 100;

  const tools = (
    <>
      <span class="hint" role="status">
        {search && `${count(found, "frame")}, ${share.toFixed(1)}% of the head`}
      </span>
      {zoom && <button onClick={() => setParameters({ zoom: null })}>Reset zoom</button>}
      <Search name="find" label="Find a function" />
      {controls}
    </>
  );
  return (
    <Section
      id="flame"
      title="Flame graph"
      controls={tools}
      hint="Width is cost, and colour is change. Pick a frame to zoom in, or the top one to zoom out."
    >
      <Graph
        root={root}
        largest={largest}
        isMatch={(name) => (search ? matches(name) : undefined)}
      />
    </Section>
  );
}
