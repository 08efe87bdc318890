/* What surrounds every page: the bar at the top, and the main column. */
import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";

import { toggleTheme, useTheme } from "../theme";
import { Icon } from "./Icon";
import { Notice } from "./parts";

export const Wordmark = () => (
  <span class="wordmark">
    <Icon name="balance" />
    tare
  </span>
);

export function Guard({ children }: { children: ComponentChildren }) {
  const [fault] = useErrorBoundary() as [unknown, unknown];
  if (!fault) return <>{children}</>;

  return (
    <Notice tone="bad" icon="cross" isAlert>
      This page could not be drawn: {fault instanceof Error ? fault.message : "an unknown fault"}.
    </Notice>
  );
}

export function Frame({ bar, children }: { bar: ComponentChildren; children: ComponentChildren }) {
  const isDark = useTheme() === "dark";
  return (
    <>
      <header>
        <button class="skip" onClick={() => document.querySelector("main")?.focus()}>
          Skip to the content
        </button>
        {bar}
        <button
          class="plain"
          aria-label={`Use the ${isDark ? "light" : "dark"} theme`}
          onClick={toggleTheme}
        >
          <Icon name={isDark ? "sun" : "moon"} />
        </button>
      </header>
      <main tabIndex={-1}>{children}</main>
    </>
  );
}
