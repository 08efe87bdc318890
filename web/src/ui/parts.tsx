/* The small pieces that pages are made of. */
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

import { formatAge, formatDate, shortHash } from "./format";
import { Icon, type IconName } from "./Icon";
import type { Tone } from "./Status";

interface Holder {
  children?: ComponentChildren;
}

/** The page's heading, and the window's title. The children stand under it. */
export function Title(props: Holder & { text: string; actions?: ComponentChildren }) {
  useEffect(() => {
    document.title = `${props.text} · tare`;
  }, [props.text]);

  return (
    <div class="title">
      <div>
        <h1>{props.text}</h1>
        {props.children && <div class="facts">{props.children}</div>}
      </div>
      {props.actions && <div class="controls">{props.actions}</div>}
    </div>
  );
}

export function Section(
  props: Holder & { id: string; title: string; hint?: string; controls?: ComponentChildren },
) {
  return (
    <section id={props.id} aria-labelledby={`${props.id}-title`}>
      <div class="section-head">
        <div>
          <h2 id={`${props.id}-title`}>{props.title}</h2>
          {props.hint && <p class="hint">{props.hint}</p>}
        </div>
        {props.controls && <div class="controls">{props.controls}</div>}
      </div>
      {props.children}
    </section>
  );
}

export function Notice(props: Holder & { tone?: Tone; icon?: IconName; isAlert?: boolean }) {
  return (
    <div class={`notice ${props.tone ?? "quiet"}`} role={props.isAlert ? "alert" : undefined}>
      <Icon name={props.icon ?? "info"} />
      <div>{props.children}</div>
    </div>
  );
}

export function Empty({ title, children }: Holder & { title: string }) {
  return (
    <div class="card empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** Text with its own line breaks, which the keyboard can scroll. */
export const Block = ({ children }: Holder) => <pre tabIndex={0}>{children}</pre>;

/** A column's title ends with ">" if it holds numbers, and with "?" if a phone can do without. */
export function Table({ label, columns, children }: Holder & { label: string; columns: string[] }) {
  const classOf = (column: string) =>
    `${column.includes(">") ? "number" : ""} ${column.endsWith("?") ? "wide" : ""}`;

  return (
    <div class="table" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col" class={classOf(column)}>
                {column.replace(/>?\??$/, "")}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export const Age = ({ time }: { time: string }) => (
  <time dateTime={time} onPointerEnter={(event) => (event.currentTarget.title = formatDate(time))}>
    {formatAge(time)}
  </time>
);

export const Hash = ({ hash }: { hash: string }) => <code title={hash}>{shortHash(hash)}</code>;

export const Tag = ({ children, title }: Holder & { title?: string }) => (
  <>
    {" "}
    <span class="tag" title={title}>
      {children}
    </span>
  </>
);

/** Pairs without a value are left out. */
export function Facts({ facts }: { facts: [string, ComponentChildren][] }) {
  return (
    <dl>
      {facts.map(
        ([name, value]) =>
          value != null &&
          value !== false && (
            <div>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A link to another site, whose address came from someone else. */
export const Outside = ({ url, children }: Holder & { url: string | null | undefined }) =>
  url && /^https?:\/\//i.test(url) ? (
    <a href={url} rel="noreferrer">
      {children} ↗
    </a>
  ) : null;
