// The parts that ../data writes into the page. A number that names a frame
// is a row of its part's `frames`, and `costs` has an entry for each metric.

export interface Frame {
  name: string;
  kind: "function" | "loop" | "region" | "library" | "placeholder";
  fullName?: string;
  file?: string;
  line?: number;
  system?: boolean;
  owner?: number;
}

export interface Metric {
  name: string;
  unit: string;
}

export interface Subject {
  title: string;
  facts: { name: string; value: string }[];
  warnings: string[];
}

export interface Index {
  subject: Subject;
  base?: Subject;
  metric: string;
  system: string;
  systems: string[];
  threadCount: number;
  threads: { id: number; label: string }[];
}

export interface Costs {
  self: number[];
  inclusive: number[];
}

export interface Counts {
  calls: number[];
  iterations: number[];
}

/** A tree in pre-order. Frame -1 is the root, or stands for pruned children. */
export interface Outline {
  depth: number[];
  frame: number[];
  omitted: number;
}

export interface CostTree extends Outline, Counts {
  costs: Costs[];
}

/** The lines that the calls of the graph's edges are written on. Line 0 is not known. */
export interface CallSites {
  files: string[];
  edge: number[];
  file: number[];
  line: number[];
  calls: number[];
  costs: { inclusive: number[]; estimated: number[] }[];
}

export interface Slice {
  metrics: (Metric & { total: number })[];
  frames: Frame[];
  /** Absent if the source held only a call graph. */
  tree?: Outline & Counts & { contexts: number; costs: (Costs & { hotPath: number[] })[] };
  /** By frame. `callers` and `callees` count the edges before pruning. */
  flat: Counts & { omitted: number; callers: number[]; callees: number[]; costs: Costs[] };
  graph: {
    omitted: number;
    caller: number[];
    callee: number[];
    calls: number[];
    sites: CallSites;
    costs: { inclusive: number[]; criticalPath: number[] }[];
  };
  modules: { name: string[]; costs: Costs[] };
}

export type Delta = [before: number, after: number, significant: number];

export enum Presence {
  Both,
  New,
  Removed,
}

export interface Cause {
  kind: "self" | "executed" | "spread" | "new" | "removed";
  /** In the tree, or -1 if it was pruned. */
  row: number;
  path: number[];
  delta: Delta;
}

export interface FunctionChange {
  frame: number;
  presence: Presence;
  self: Delta;
  inclusive: Delta;
  calls: Delta;
}

export interface DiffTree extends Outline {
  contexts: number;
  presence: Presence[];
  calls: { before: number[]; after: number[] };
  iterations: { before: number[]; after: number[] };
  costs: { before: Costs; after: Costs; selfSignificant: number[]; significant: number[] }[];
}

export interface DiffMetric extends Metric {
  total: Delta;
  functions: FunctionChange[];
  omittedFunctions: number;
  causes?: Cause[];
  causeCount?: number;
}

export interface Diff {
  defaultMetric: string;
  frames: Frame[];
  metrics: DiffMetric[];
  tree?: DiffTree;
  moves: { renamed: boolean; from: number[]; to: number[] }[];
  moveCount: number;
}

export interface Curve {
  path: number[];
  growth: string;
  quality: number;
  begins: boolean;
  metric: string;
  unit: string;
  values: number[];
}

export interface Growth {
  parameter: string;
  sizes: number[];
  contexts: number;
  growing: number;
  curves: Curve[];
  frames: Frame[];
}

export interface Verdict {
  pattern: string;
  confidence: number;
  evidence: string;
}

export interface Traffic extends Verdict {
  bytes: number;
  imbalance: number;
  cells: [writer: number, reader: number, bytes: number][];
}

export interface Pipeline {
  stages: { threads: number[]; bytesToNext: number; nanosPerThread: number }[];
  bottleneck?: number;
  speedUp?: number;
}

export interface Sharing {
  phases: (Verdict & { frame: number; bytes: number })[];
  threads: number;
  exact: boolean;
  limitation: string;
  program: Traffic;
  loops: (Traffic & { frame: number })[];
  loopCount: number;
  frames: Frame[];
  pipeline?: Pipeline;
  master?: { thread: number; workers: number[]; bytesOut: number; bytesBack: number };
  falseSharing: { accesses: number; threads: number[]; lines: { file: string; line: number }[] }[];
}

export interface Line {
  number: number;
  text: string;
  values?: number[];
  executions?: number;
}

export interface Listing {
  path: string;
  /** Whether the file is newer than the run. */
  edited: boolean;
  totals: number[];
  lines: Line[];
}

export interface Source {
  /** Those that say at which line they arose. */
  metrics: (Metric & { total: number })[];
  files: Listing[];
  omitted: number;
}

export interface Life {
  id: number;
  tid: number;
  name: string;
  summed: number;
  routine?: number;
  start: number;
  end: number;
  cpu: number;
  utilisation: number;
  waited: number;
  waits: { kind: string; start: number; nanos: number }[];
}

export interface Contention {
  deadlocks: number;
  cycles: number;
  count: number;
  objects: { kind: string; object: string; waits: number; nanos: number; path: number[] }[];
  frames: Frame[];
}

export interface Threads {
  count: number;
  lives: Life[];
  frames: Frame[];
  contention?: Contention;
}

export interface Memory {
  count: number;
  leaks: { bytes: number; blocks: number; path: number[] }[];
  frames: Frame[];
}

export interface Advice {
  findings: {
    file: string;
    line: number;
    share: number;
    evidence: string;
    remedy: string;
    path: number[];
  }[];
  frames: Frame[];
}
