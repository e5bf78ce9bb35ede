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
  /** Which rule it is for. Orders enqueued jobs of equal priority, lexically. */
  kind: string;
  /** Which thing it is about. Orders enqueued jobs of equal priority and kind, lexically: `'10'` comes before `'9'`. */
  key: string;
  /** Lower runs first within a wave, or among the jobs that one step nests. Any number but NaN. Default 0. */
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
  /** 0 for a seed; one more than the wave of the job that enqueued this one; that of the job that nested it. */
  readonly wave: number;
  /** Adds a job to the next wave, and returns whether its policy accepted it. Throws once the call has ended. */
  readonly enqueue: (job: Job & SettlementJob) => boolean;
  /**
   * Like `enqueue`, but the job runs straight after this step, with all that it nests in turn, before any job that is
   * waiting. The jobs that one step nests run by priority, then in the order given.
   */
  readonly nest: (job: Job & SettlementJob) => boolean;
  /** Hands a job back in `deferred` without running it. Throws once the call has ended. */
  readonly defer: (job: Job & SettlementJob) => void;
  /**
   * `return pause()` stops the cascade before this job, which runs again when it is resumed. A step that pauses may not
   * enqueue, nest or defer.
   */
  readonly pause: () => void;
}

/** Applies one job to the state. It must be synchronous; what it returns is ignored, but for `pause()`. */
export type SettlementResolver<State, Job extends SettlementJob = SettlementJob> = (
  job: Job,
  context: SettlementContext<State, Job>,
) => void;

/** The limit on a cascade, and what it records. */
export interface SettlementOptions {
  /** The most jobs that may run, inclusive; one more throws `SettlementLimitError`. A positive safe integer. */
  maxSteps: number;
  /**
   * Default `true`. With `false` the trace is empty and memory does not grow with the number of steps. `'full'` also
   * records the jobs that were rejected or deferred. A resumed cascade keeps the setting that it began with.
   */
  trace?: boolean | 'full' | undefined;
}

/** A job that its policy rejected. */
export interface SettlementDuplicate<Job extends SettlementJob = SettlementJob> {
  job: Job;
  /** The step that tried to enqueue or nest it. A seed has no such property. */
  parentStep?: number;
}

/** One job that ran. */
export interface SettlementTraceEntry<Job extends SettlementJob = SettlementJob> {
  /** Its index in the trace. */
  step: number;
  /** 0 for a seed. A job was nested if it has the wave of its parent. */
  wave: number;
  /** The very object that was handed over. */
  job: Job;
  /** The step that enqueued or nested it. A seed has no such property. */
  parentStep?: number;
  /** With `trace: 'full'`, if there are any: the jobs rejected because of this one, in the order they came. */
  duplicates?: SettlementDuplicate<Job>[];
  /** With `trace: 'full'`, if there are any: the jobs that this step deferred. */
  deferred?: Job[];
}

/** What a cascade has done since it began, across any pauses. */
export interface SettlementResult<State, Job extends SettlementJob = SettlementJob> {
  /** The object that was passed in. */
  state: State;
  /** How many jobs ran. */
  steps: number;
  /** How many waves have finished; 0 without seeds. */
  waves: number;
  /** Every job in the order it ran, with its cause. Empty with `trace: false`. */
  trace: SettlementTraceEntry<Job>[];
  /** The jobs given to `defer`, in call order. Empty while paused: they are handed back once, at the end. */
  deferred: Job[];
  /** Only if a job paused. Save it with the state, and give it to `resumeSettlementCascade`. */
  paused?: PausedSettlement<Job>;
}

/** A job that was accepted and has not run, with its four fields as they were read then. */
export interface WaitingJob<Job extends SettlementJob = SettlementJob> {
  job: Job;
  kind: string;
  key: string;
  priority: number;
  policy: SettlementPolicy;
  /** The step that enqueued or nested it. Absent for a seed, and with `trace: false`. */
  parentStep?: number;
  /** As in a trace entry. */
  duplicates?: SettlementDuplicate<Job>[];
}

/**
 * A cascade that waits for an answer; `job` is the job that asked. It is plain JSON if the jobs are, and opens in every
 * later release. It shows what is about to happen, so keep it from the players.
 */
export interface PausedSettlement<Job extends SettlementJob = SettlementJob> extends WaitingJob<Job> {
  /** 2 once the cascade has nested a job: a reader of format 1 would sort `thisWave` again. */
  format: 1 | 2;
  /** How many jobs have run. */
  steps: number;
  /** How many waves have finished, and so the wave of `job`. */
  waves: number;
  /** The `trace` option of the first call. */
  tracing: boolean | 'full';
  trace: SettlementTraceEntry<Job>[];
  /** The jobs deferred so far. */
  deferred: Job[];
  /** The jobs after `job` in its wave, in the order they will run, and so the nested ones first. */
  thisWave: WaitingJob<Job>[];
  /** The next wave so far, in the order of enqueueing. */
  nextWave: WaitingJob<Job>[];
  /** The `once` jobs that have run, by step. */
  once: { kind: string; key: string; step: number }[];
}
