import {
  type PausedSettlement,
  resumeSettlementCascade,
  runSettlementCascade,
  type SettlementContext,
  type SettlementJob,
  SettlementLimitError,
  type SettlementResolver,
  type SettlementResult,
} from 'quiesce';
import { expectTypeOf, it } from 'vitest';

interface World {
  turn: number;
}
interface Move extends SettlementJob {
  kind: 'move';
  to: number;
}
interface Blast {
  kind: 'blast';
  key: string;
  power: number;
}
type Job = Move | Blast;

declare const world: World;
declare const seeds: readonly Job[];
const limit = { maxSteps: 10 };

it('narrows a union of jobs, and types enqueue, nest and defer', () => {
  const result = runSettlementCascade(
    world,
    seeds,
    (job, { state, enqueue, nest, defer }) => {
      expectTypeOf(nest).toEqualTypeOf(enqueue);
      expectTypeOf(state).toEqualTypeOf<World>();
      if (job.kind === 'move') expectTypeOf(job).toEqualTypeOf<Move>();
      expectTypeOf(enqueue({ kind: 'blast', key: 'a', power: 1, policy: 'once' })).toEqualTypeOf<boolean>();
      // @ts-expect-error there is no such kind
      enqueue({ kind: 'fly', key: 'a' });
      // @ts-expect-error a blast has no destination
      enqueue({ kind: 'blast', key: 'a', power: 1, to: 1 });
      // @ts-expect-error a move needs one
      defer({ kind: 'move', key: 'a' });
      // @ts-expect-error there is no such policy
      enqueue({ kind: 'blast', key: 'a', power: 1, policy: 'twice' });
    },
    limit,
  );
  expectTypeOf(result).toEqualTypeOf<SettlementResult<World, Job>>();
});

it('takes the union from an annotated resolver when the seeds are inline, narrower or absent', () => {
  const typed: SettlementResolver<World, Job> = () => {};
  const declared = (job: Job, context: SettlementContext<World, Job>): void => context.defer(job);
  const moves: Move[] = [];
  const results = [
    runSettlementCascade(world, [{ kind: 'move', key: 'a', to: 1 }], typed, limit),
    runSettlementCascade({ turn: 0 }, [{ kind: 'move', key: 'a', to: 1 }], declared, limit),
    runSettlementCascade(world, [{ kind: 'move', key: 'a', to: 1 }] as const, typed, limit),
    runSettlementCascade(world, [{ kind: 'blast', key: 'a', power: 1, policy: 'once' }], typed, limit),
    runSettlementCascade(world, moves, declared, limit),
    runSettlementCascade(world, [], typed, limit),
    runSettlementCascade(world, moves, (_: Job, { enqueue }) => enqueue({ kind: 'blast', key: 'a', power: 1 }), limit),
  ] as const;
  for (const result of results) expectTypeOf(result).toEqualTypeOf<SettlementResult<World, Job>>();
  // @ts-expect-error the resolver knows no such seed
  runSettlementCascade(world, [{ kind: 'fly', key: 'a' }], typed, limit);
});

it('keeps a job type that is an intersection', () => {
  type Numbered = SettlementJob & { id: number };
  const numbered: Numbered[] = [];
  expectTypeOf(runSettlementCascade(world, numbered, () => {}, limit).deferred).toEqualTypeOf<Numbered[]>();
});

it('infers jobs from inline seeds alone', () => {
  runSettlementCascade(
    world,
    [{ kind: 'belt', key: 'crate', left: 3 }],
    (job, { enqueue }) => {
      expectTypeOf(job.left).toEqualTypeOf<number>();
      enqueue({ kind: 'landing', key: job.key, left: 0, priority: 1, policy: 'once' });
    },
    limit,
  );
  runSettlementCascade(
    world,
    [{ kind: 'blast', key: 'a', policy: 'once' }],
    (job, { enqueue }) => enqueue({ ...job, key: 'b' }),
    limit,
  );
});

it('lets deferred jobs seed the next call, and generic helpers enqueue', () => {
  const again = <Own extends SettlementJob>(job: Own, { enqueue }: SettlementContext<World, Own>): boolean =>
    enqueue(job);
  const { deferred } = runSettlementCascade(world, seeds, again, limit);
  expectTypeOf(runSettlementCascade(world, deferred, again, limit).deferred).toEqualTypeOf<Job[]>();
});

it('refuses a numeric key and a missing limit', () => {
  // @ts-expect-error keys are strings
  runSettlementCascade(world, [{ kind: 'a', key: 1 }], () => {}, limit);
  // @ts-expect-error maxSteps has no default
  runSettlementCascade(world, seeds, () => {}, {});
});

it('carries the job type through a pause and a full trace', () => {
  const resolve = (job: Job, { pause }: SettlementContext<World, Job>): void => {
    if (job.kind === 'move') return pause();
  };
  const { paused, trace } = runSettlementCascade(world, seeds, resolve, { maxSteps: 10, trace: 'full' });
  expectTypeOf(paused).toEqualTypeOf<PausedSettlement<Job> | undefined>();
  expectTypeOf(trace[0]!.duplicates![0]!.job).toEqualTypeOf<Job>();
  expectTypeOf(resumeSettlementCascade(world, paused!, resolve, limit)).toEqualTypeOf<SettlementResult<World, Job>>();
  resumeSettlementCascade(world, paused!, (job) => void expectTypeOf(job).toEqualTypeOf<Job>(), limit);
  // @ts-expect-error a finished cascade cannot be resumed
  resumeSettlementCascade(world, paused, resolve, limit);
});

it('types the limit error', () => {
  expectTypeOf(new SettlementLimitError(1, seeds[0]!).cycle).toEqualTypeOf<Job[]>();
});
