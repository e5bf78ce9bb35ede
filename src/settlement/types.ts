/**
 * What happens to a job whose `kind` and `key` match an earlier job of the same policy.
 *
 * - `repeat`: it is always accepted.
 * - `coalesce`: it is rejected while the earlier one is still waiting.
 * - `once`: it is rejected for the rest of the call.
 */
export type SettlementPolicy = 'repeat' | 'coalesce' | 'once';

/** A piece of work in a turn. Add any fields of your own; these four are read once, when the job is handed over. */
export interface SettlementJob {
  /** Which rule it is for. Orders jobs of equal priority, lexically. */
  kind: string;
  /** Which thing it is about. Orders jobs of equal priority and kind, lexically: `'10'` comes before `'9'`. */
  key: string;
  /** Lower runs first within a wave. Any number but NaN. Default 0. */
  priority?: number | undefined;
  /** What to do about duplicates. Default `'repeat'`. */
  policy?: SettlementPolicy | undefined;
}

/** What a resolver is given beside its job. It can be destructured. */
export interface SettlementContext<State, Job extends SettlementJob = SettlementJob> {
  /** The object that was passed to `runSettlementCascade`. */
  readonly state: State;
  /** How many jobs ran before this one. */
  readonly step: number;
  /** 0 for a seed; otherwise one more than the wave of the job that enqueued this one. */
  readonly wave: number;
  /** Adds a job to the next wave, and returns whether its policy accepted it. Throws once the call has ended. */
  readonly enqueue: (job: Job & SettlementJob) => boolean;
  /** Hands a job back in `deferred` without running it. Throws once the call has ended. */
  readonly defer: (job: Job & SettlementJob) => void;
}

/** Applies one job to the state. It must be synchronous; what it returns is ignored. */
export type SettlementResolver<State, Job extends SettlementJob = SettlementJob> = (
  job: Job,
  context: SettlementContext<State, Job>,
) => void;

/** The limit on a call of `runSettlementCascade`, and what it records. */
export interface SettlementOptions {
  /** The most jobs that may run, inclusive; one more throws `SettlementLimitError`. A positive safe integer. */
  maxSteps: number;
  /** Default `true`. With `false` the trace is empty and memory does not grow with the number of steps. */
  trace?: boolean | undefined;
}

/** One job that ran. */
export interface SettlementTraceEntry<Job extends SettlementJob = SettlementJob> {
  /** Its index in the trace. */
  step: number;
  /** 0 for a seed. */
  wave: number;
  /** The very object that was seeded or enqueued. */
  job: Job;
  /** The step that enqueued it. A seed has no such property. */
  parentStep?: number;
}

/** What `runSettlementCascade` did. */
export interface SettlementResult<State, Job extends SettlementJob = SettlementJob> {
  /** The object that was passed in. */
  state: State;
  /** How many jobs ran. */
  steps: number;
  /** How many waves ran; 0 without seeds. */
  waves: number;
  /** Every job in the order it ran, with its cause. Empty with `trace: false`. */
  trace: SettlementTraceEntry<Job>[];
  /** The jobs given to `defer`, in call order. */
  deferred: Job[];
}
