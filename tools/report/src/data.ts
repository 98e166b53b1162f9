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
  /** The options that took data out of the page, or rearranged it. */
  filters: string;
  metric: string;
  system: string;
  systems: string[];
  threadCount: number;
  /** The ids of the threads that have a slice. */
  threads: number[];
  tagCount: number;
  /** The tags that have a slice. */
  tags: string[];
}

/** For each tag of the index, its total in each metric of the slices. */
export interface Tags {
  tags: { totals: number[] }[];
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

/** A place in the source that accounts for a part of a change in cost. */
export interface Place {
  path: number[];
  presence: Presence;
  change: number;
  reason: "code" | "iterations" | "calls" | "inside";
  /** What is called more or less often, or has the change inside it. */
  callee: number;
  count: Delta;
}

export interface Explanation {
  total: Delta;
  places: Place[];
  placeCount: number;
}

export interface Regression {
  /** Empty for the whole program. */
  path: number[];
  metric: string;
  unit: string;
  presence: Presence;
  inclusive: boolean;
  delta: Delta;
}

export interface CostJudgement extends Explanation {
  /** Whether the parts are benchmarks, which are judged in place of the total. */
  perIteration: boolean;
  parts: (Explanation & { frame: number; presence: Presence; failed: boolean })[];
  partCount: number;
}

export interface Judgement {
  metrics: string[];
  threshold: number;
  floor: number;
  remarks: string[];
  warnings: string[];
  regressions: Regression[];
  regressionCount: number;
  /** Absent if counts were judged. */
  cost?: CostJudgement;
  frames: Frame[];
}

export type Gate = Judgement | { refusal: string };

export interface DiffMetric extends Metric {
  total: Delta;
  functions: FunctionChange[];
  omittedFunctions: number;
  causes?: Cause[];
  causeCount?: number;
  /** Only cost has these, and they say more than its causes. */
  places?: Place[];
  placeCount?: number;
}

export interface Diff {
  defaultMetric: string;
  remarks: string[];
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

/** Which lines the source has: in each file, those from `first[i]` to `last[i]`. */
export interface Lines {
  files: { path: string; first: number[]; last: number[] }[];
}

export interface Life {
  id: number;
  pid: number;
  tid: number;
  label: string;
  /** Its row and column in the matrices of sharing. */
  number?: number;
  start: number;
  end: number;
  cpu: number;
  utilisation: number;
  waited: number;
  waits: { kind: string; start: number; nanos: number }[];
}

export interface Threads {
  count: number;
  lives: Life[];
}

/** All waits for one object. */
export interface Awaited {
  kind: string;
  object: string;
  isLock: boolean;
  waits: number;
  nanos: number;
  threads: { id: number; tid: number; nanos: number }[];
  threadCount: number;
  contexts: { path: number[]; nanos: number }[];
  contextCount: number;
}

/** A thread that was waiting when the profile was taken. */
export interface Blocked {
  pid: number;
  tid: number;
  kind: string;
  object: string;
  nanos: number;
  /** The tid of the thread that it waits for, or 0. */
  holder: number;
  path: number[];
}

export interface Waits {
  objects: Awaited[];
  count: number;
  deadlocks: { threads: Blocked[] }[];
  waiting: Blocked[];
  waitingCount: number;
  cycles: number;
  frames: Frame[];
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
