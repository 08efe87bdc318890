/* A verdict, a row's status or a state: always a shape and a word, as well as a colour. */
import { Icon, type IconName } from "./Icon";

export type Tone = "bad" | "good" | "doubtful" | "quiet" | "busy";

const LOOKS: Record<string, [Tone, IconName] | undefined> = {
  regressed: ["bad", "warning"],
  improved: ["good", "check"],
  unchanged: ["quiet", "equal"],
  inconclusive: ["doubtful", "question"],
  noisy: ["doubtful", "question"],
  incomparable: ["doubtful", "question"],
  added: ["quiet", "plus"],
  removed: ["doubtful", "minus"],
  failed: ["bad", "cross"],
  refused: ["bad", "cross"],
  canceled: ["quiet", "stop"],
  queued: ["quiet", "clock"],
  held: ["doubtful", "clock"],
  "awaits approval": ["doubtful", "clock"],
  running: ["busy", "spinner"],
  measured: ["quiet", "check"],
  "not measured": ["quiet", "minus"],
  idle: ["quiet", "check"],
  busy: ["busy", "spinner"],
  draining: ["doubtful", "stop"],
};

export const lookOf = (status: string): [Tone, IconName] => LOOKS[status] ?? ["quiet", "info"];

export function Status({ status, isQuiet }: { status: string; isQuiet?: boolean }) {
  const [tone, icon] = lookOf(status);
  return (
    <span class={`status ${isQuiet ? "quiet" : tone}`}>
      <Icon name={icon} />
      {status}
    </span>
  );
}

/** For a cost, where more is worse. */
export const toneOfCost = (change: number | null): Tone =>
  !change ? "quiet" : change > 0 ? "bad" : "good";
