/* What the builds and benchmarks printed, step by step, live while they run. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { API } from "../api/client";
import { useGet } from "../api/load";
import type { Log } from "../api/types";
import { toRevision } from "../links";
import { Await } from "../ui/Await";
import { capitalised, count } from "../ui/format";
import { Empty, Section } from "../ui/parts";

const MAX_LINES = 2000;

function joinSteps({ chunks }: Log): [string, string][] {
  const steps = new Map<string, string>();
  for (const { step, text } of chunks) steps.set(step, (steps.get(step) ?? "") + text);
  return [...steps];
}

/** It stays at the end as text arrives, unless the reader has scrolled away. */
function Tail({ text }: { text: string }) {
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
      {text}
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
    <details class="card log" open={isOpen}>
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

function describeSilence(log: Log): string {
  if (log.expired) return "The logs have expired";
  return log.ended ? "Nothing was printed" : "Nothing has been printed yet";
}

export function Logs({ revision, isLive = false }: { revision: number; isLive?: boolean }) {
  const path = `${toRevision(revision)}/log`;
  const loading = useGet<Log>(path, {
    next: (log) => !log.ended && `${path}?wait=25&after=${log.after}`,
    merge: (older, newer) => ({ ...newer, chunks: [...older.chunks, ...newer.chunks] }),
  });
  const steps = loading.value ? joinSteps(loading.value) : [];
  const whole = steps.length > 0 && (
    <a class="button" href={`${API}${path}?format=text`}>
      Plain text
    </a>
  );

  return (
    <Section id="logs" title="Logs" controls={whole}>
      <div class="stack">
        <Await for={loading} what="the logs">
          {(log) => steps.length === 0 && <Empty title={describeSilence(log)} />}
        </Await>
        {steps.map(([step, text], index) => (
          <Step
            key={step}
            step={step}
            text={text}
            isCurrent={isLive && index === steps.length - 1}
          />
        ))}
      </div>
    </Section>
  );
}
