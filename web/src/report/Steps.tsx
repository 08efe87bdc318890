/* What the builds and benchmarks printed, step by step. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { capitalised, count } from "../ui/format";

export interface Chunk {
  step: string;
  text: string;
}

const MAX_LINES = 2000;
const ERROR_LINE = /^(.*(?:\berror(?:\[\w+\])?:|\*\*\*|\bFAILED\b|\bpanic).*)$/m;

function joinSteps(chunks: Chunk[]): [string, string][] {
  const steps = new Map<string, string>();
  for (const { step, text } of chunks) steps.set(step, (steps.get(step) ?? "") + text);
  return [...steps];
}

/** It stays at the end as text arrives, unless the reader has scrolled away. */
export function Tail({ text }: { text: string }) {
  const block = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);

  useLayoutEffect(() => {
    if (isAtEnd.current) block.current?.scrollTo(0, block.current.scrollHeight);
  }, [text]);

  const onScroll = ({ currentTarget: pre }: { currentTarget: HTMLElement }) => {
    isAtEnd.current = pre.scrollTop + pre.clientHeight >= pre.scrollHeight - 20;
  };
  return (
    <pre ref={block} tabIndex={0} onScroll={onScroll}>
      {text.split(ERROR_LINE).map((part, index) => (index % 2 ? <b class="bad">{part}</b> : part))}
    </pre>
  );
}

function Step({ step, text, isCurrent }: { step: string; text: string; isCurrent: boolean }) {
  const [choice, choose] = useState<boolean>();
  const isOpen = choice ?? isCurrent;
  const lines = text.trimEnd().split("\n");

  const toggle = (event: Event) => {
    event.preventDefault();
    choose(!isOpen);
  };
  return (
    <details class="log" open={isOpen}>
      <summary onClick={toggle}>
        {capitalised(step)}
        <span class="push hint">
          {lines.length > MAX_LINES && `the last ${MAX_LINES} of `}
          {count(lines.length, "line")}
        </span>
      </summary>
      {isOpen && <Tail text={lines.slice(-MAX_LINES).join("\n")} />}
    </details>
  );
}

export function Steps({ chunks, isLive = false }: { chunks: Chunk[]; isLive?: boolean }) {
  const steps = joinSteps(chunks);
  return (
    <div class="card">
      {steps.map(([step, text], index) => (
        <Step key={step} step={step} text={text} isCurrent={isLive && index === steps.length - 1} />
      ))}
    </div>
  );
}
