/* Lays a tree of calls out as a flame graph, callers above callees. */
import type { CallNode } from "./document";

export interface Frame {
  index: number;
  name: string;
  base: number;
  head: number;
  /** The change in its own instructions, and in callees too small to be listed. */
  ownChange: number;
  /** Its larger side's cost, or more if its callees need the room: so what was removed shows too. */
  weight: number;
  parent: Frame | undefined;
  children: Frame[];
}

export interface Box {
  frame: Frame;
  depth: number;
  /** Shares of the graph's width. */
  left: number;
  width: number;
}

const NARROWEST = 0.002;

/** A parent precedes its children in the list. */
export function buildFrames(nodes: CallNode[]): Frame[] {
  const frames: Frame[] = [];

  for (const { function: name, parent: above, base, head } of nodes) {
    const parent = above == null ? undefined : frames[above];
    const frame = {
      index: frames.length,
      name: name ?? "(unnamed)",
      base,
      head,
      ownChange: head - base,
      weight: 0,
      parent,
      children: [],
    };
    frames.push(frame);
    parent?.children.push(frame);
    if (parent) parent.ownChange -= head - base;
  }

  for (const frame of frames.toReversed()) {
    frame.children.sort((a, b) => b.weight - a.weight);
    const callees = frame.children.reduce((sum, child) => sum + child.weight, 0);
    frame.weight = Math.max(frame.base, frame.head, callees);
  }
  return frames;
}

/** The root fills the width. */
export function layOut(root: Frame): Box[] {
  const boxes = [{ frame: root, depth: 0, left: 0, width: 1 }];

  for (const box of boxes) {
    let left = box.left;
    for (const frame of box.frame.children) {
      const width = frame.weight / root.weight;
      if (width >= NARROWEST) boxes.push({ frame, depth: box.depth + 1, left, width });
      left += width;
    }
  }
  return boxes;
}

/** Where a lone chain of start-up code ends, such as _start → __libc_start_main → main. */
export function firstOfInterest(root: Frame): Frame {
  for (let frame: Frame | undefined = root; frame; frame = frame.children[0]) {
    const change = frame.head - frame.base;
    if (
      frame.weight < root.weight * 0.98 ||
      Math.abs(change) < Math.abs(root.head - root.base) * 0.98
    )
      break;
    if (/^(main|main\.main)$|::main$/.test(frame.name)) return frame;
  }
  return root;
}

/** The head's cost under the frames that match, with nested matches counted once. */
export function matchedCost(root: Frame, matches: (name: string) => boolean): number {
  const open = [root];
  let cost = 0;

  for (const frame of open) {
    if (matches(frame.name)) cost += frame.head;
    else open.push(...frame.children);
  }
  return cost;
}
