/* A revision's log, live while it runs. */
import { API } from "../api/client";
import { useGet } from "../api/load";
import type { Log } from "../api/types";
import { toRevision } from "../links";
import { Steps } from "../report/Steps";
import { Await } from "../ui/Await";
import { Empty, Section } from "../ui/parts";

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
  const whole = !!loading.value?.chunks.length && (
    <a class="button" href={`${API}${path}?format=text`}>
      Plain text
    </a>
  );

  return (
    <Section id="logs" title="Logs" controls={whole}>
      <div class="stack">
        <Await for={loading} what="the logs">
          {(log) =>
            log.chunks.length ? (
              <Steps chunks={log.chunks} isLive={isLive} />
            ) : (
              <Empty title={describeSilence(log)} />
            )
          }
        </Await>
      </div>
    </Section>
  );
}
