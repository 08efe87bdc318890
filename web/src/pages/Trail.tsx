/* The links from the top of the server down to the page. */
import { useEffect } from "preact/hooks";

import { toProject, toReview } from "../links";
import { createStore, useStore } from "../store";
import { Wordmark } from "../ui/Frame";

const place = createStore<{ project?: string; review?: string }>({});

export function useTrail(project?: string, review?: string): void {
  useEffect(() => {
    place.set({ project, review });
    return () => place.set({});
  }, [project, review]);
}

/** A review system's numbers read as "#12". */
export const nameOfReview = (key: string) => (/^\d+$/.test(key) ? `#${key}` : key);

export function Trail() {
  const { project, review } = useStore(place, (value) => value);
  return (
    <nav class="trail" aria-label="Where you are">
      <a href="/">
        <Wordmark />
      </a>
      {project && <a href={toProject(project)}>{project}</a>}
      {project && review && (
        <a class="wide" href={toReview(project, review)}>
          {nameOfReview(review)}
        </a>
      )}
    </nav>
  );
}
