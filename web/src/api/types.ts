/* The API's replies, as far as the pages read them. */
import type { Verdict } from "../report/document";
import type { Chunk } from "../report/Steps";

export type Page<Name extends string, Item> = Record<Name, Item[]> & { next: string | null };

export type Role = "admin" | "submitter" | "worker" | "reader";

export interface Session {
  role: Role | null;
  project: string | null;
}

export interface Project {
  name: string;
  repository: string;
  public: boolean;
  trusted_branches: string[];
  followed_branches: string[] | null;
  recipe: string | null;
  has_credentials: boolean;
}

export type State = "queued" | "running" | "done" | "refused" | "canceled";

export interface Revision {
  id: number;
  project: string;
  review: string;
  number: number;
  title: string | null;
  state: State;
  step: number;
  progress: string | null;
  base: string | null;
  head: string | null;
  tree: string | null;
  verdict: Verdict | null;
  error: string | null;
  accepted: { by: string; reason: string; at: string } | null;
  awaits_approval: boolean;
  created_at: string;
}

export interface Review {
  key: string;
  title: string | null;
  revisions: number;
  latest_revision: number;
  latest_state: State;
  verdict: Verdict | null;
  accepted: Revision["accepted"];
  awaits_approval: boolean;
  state: "open" | "merged" | "closed";
  url: string | null;
  author: string | null;
  landed_commit: string | null;
  landed_with: "ongoing" | "failed" | null;
  created_at: string;
}

export interface Log {
  chunks: Chunk[];
  after: number;
  ended: boolean;
  expired: boolean;
}

export interface RevisionHistory {
  series: { benchmark: string; metric: string; values: (number | null)[] }[];
}

export interface Commit {
  commit: string;
  parent: string | null;
  title: string | null;
  author: string | null;
  time: string | null;
  state: "queued" | "measured" | "failed" | null;
  /** Where it has results: measured for the history or for a review, or imported. */
  environments: string[];
  error: string | null;
  revision: number | null;
  review: string | null;
}

export interface Branch {
  name: string | null;
  default: boolean;
  error: string | null;
}

export interface Series {
  benchmark: string;
  metric: string;
  unit: string;
  latest: number | null;
}

export interface Point {
  commit: string;
  value: number;
  environment: string;
  position: number;
  time: number | null;
  redefined?: boolean;
}

export interface Move {
  before: number;
  after: number;
  percent: number | null;
  status: "regressed" | "improved";
}

export interface History {
  benchmark: string;
  metric: string;
  unit: string;
  better: "lower" | "higher";
  environments: string[];
  points: Point[];
  changes: (Move & {
    kind: "step" | "drift";
    commit: string;
    since: string;
    environment: string;
  })[];
}

export interface Change {
  kind: "step" | "drift";
  commit: Commit;
  since: string;
  environment: string;
  suspects: number;
  bisecting: boolean;
  revision: number | null;
  review: string | null;
  status: "regressed" | "improved";
  count: number;
  rows: (Move & { benchmark: string; metric: string; unit: string })[];
}

export interface Job {
  id: number;
  project: string;
  kind: string;
  key: string | null;
  revision: number | null;
  title: string | null;
  state: "held" | "queued" | "running";
  priority: string;
  labels: string[];
  worker: string | null;
  progress: string | null;
  created_at: string;
}

export interface Worker {
  name: string;
  labels: string[];
  project: string | null;
  state: string;
  seen_at: string;
}

export interface Token {
  id: number;
  name: string | null;
  role: Role;
  project: string | null;
  created_at: string;
  expires_at: string | null;
  token?: string;
}

export interface ReviewSystem {
  kind: string;
  url: string;
  repository: string;
  username: string | null;
  app_id: string | null;
  label: string | null;
  writers: string[];
  run_for: string;
  quiet: boolean;
  poll_seconds: number;
  has_secret: boolean;
  webhook_url: string;
  state: "checking" | "connected" | "failed";
  problem: string | null;
  account: string | null;
  webhook: "created" | "manual" | null;
  warnings: string[];
}

export interface Delivery {
  subject: string;
  state: string;
  attempts: number;
  error: string | null;
  created_at: string;
}

export interface Hook {
  id: number;
  url: string;
  secret?: string;
}
