/* The report, as docs/reference/report-json.md describes it. */

export type Verdict = "regressed" | "inconclusive" | "improved" | "unchanged";

export interface Row {
  benchmark: string;
  metric: string;
  unit: string;
  better: "lower" | "higher";
  decides: boolean;
  base: number | null;
  head: number | null;
  percent: number | null;
  threshold: number | null;
  status: string;
  reason?: string | null;
  repeats?: number;
  reused?: boolean;
  simulated?: boolean;
}

export interface Blame {
  benchmark: string;
  metric: string;
  function: string | null;
  file: string | null;
  line: number | null;
  side: "base" | "head" | null;
  delta: number;
  text?: string | null;
  indirect?: number;
  guess?: boolean;
}

export interface DiffLine {
  origin: "+" | "-" | " ";
  text: string;
  base?: number;
  head?: number;
  executed?: boolean;
  costs?: Record<string, number>;
}

export interface DiffFile {
  base: string | null;
  head: string | null;
  binary: boolean;
  hunks: DiffLine[][] | null;
}

export interface FunctionCost {
  benchmark: string;
  function: string | null;
  object: string | null;
  base: number;
  head: number;
  delta: number;
}

export interface CallNode {
  function: string | null;
  parent: number | null;
  base: number;
  head: number;
}

export interface Instruction {
  text: string;
  file?: string | null;
  line?: number | null;
  uops: number;
  latency: number;
  reciprocal_throughput: number;
  critical: boolean;
  pressure: Record<string, number>;
  lmul?: string;
  sew?: string;
}

export interface LoopSide {
  problem?: string;
  file?: string | null;
  iterations?: number;
  cycles_per_iteration?: number;
  block_throughput?: number;
  ipc?: number;
  uops?: number;
  length?: number;
  calls?: number;
  bottleneck?: string | null;
  pressure?: Record<string, number>;
  instructions?: Instruction[];
}

export interface Loop {
  benchmark: string | null;
  function: string;
  file: string | null;
  line: number | null;
  status: string;
  cpu: string;
  base: LoopSide | null;
  head: LoopSide | null;
}

export interface Cpu {
  name: string;
  llvm_version: string;
  resources: { name: string; units: number; mask: string; members: string[] }[] | null;
}

export interface Failure {
  side: string | null;
  benchmark: string | null;
  reason: string;
  log: string | null;
}

export interface Dependency {
  kind: string;
  file: string;
  name: string;
  change: "added" | "removed" | "moved";
  from: string | null;
  to: string | null;
  commits?: { commit: string; subject: string; side: "base" | "head" }[];
  more_commits?: number;
}

export interface Side {
  build_reused?: boolean;
  commit?: string | null;
  tree?: string | null;
}

export interface Report {
  verdict: Verdict;
  reason?: string | null;
  title?: string | null;
  engine?: string | null;
  environment?: string | null;
  base?: Side | null;
  head?: Side | null;
  rows: Row[];
  failures?: Failure[];
  blame?: Blame[];
  diff?: DiffFile[];
  unexecuted?: { file: string; lines: number[] }[];
  calls?: { benchmark: string; nodes: CallNode[] }[];
  functions?: FunctionCost[];
  loops?: Loop[];
  cpus?: Cpu[];
  inputs?: { benchmark: string; files: string[] }[];
  notes?: string[];
  manifests?: Dependency[];
  variants?: { name: string; verdict: Verdict; environment: string | null }[];
  geometric_mean?: { metric: string; percent: number; rows: number } | null;
  skipped_groups?: string[];
  steps?: Record<string, number>;
}
