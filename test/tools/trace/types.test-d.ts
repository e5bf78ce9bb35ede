import {
  auditTrace,
  diffTraces,
  explainStep,
  formatTrace,
  observeTrace,
  traceToMermaid,
  type SettlementTraceEntry,
} from 'quiesce';
import { expectTypeOf, it } from 'vitest';

interface Hit {
  kind: 'hit';
  key: string;
  damage: number;
}
type Job = Hit | { kind: 'fall'; key: string };
declare const trace: readonly SettlementTraceEntry<Job>[];

it("keeps the user's job type", () => {
  expectTypeOf(explainStep(trace, 0)).toEqualTypeOf<SettlementTraceEntry<Job>[]>();
  expectTypeOf(diffTraces(trace, trace)?.b?.job).toEqualTypeOf<Job | undefined>();
  expectTypeOf(auditTrace(trace)[0]!.waiting).toEqualTypeOf<SettlementTraceEntry<Job>[] | undefined>();
  formatTrace(trace, { label: (job) => (job.kind === 'hit' ? job.damage.toFixed() : job.key) });
  // @ts-expect-error A fall has no damage.
  traceToMermaid(trace, { label: (job) => String(job.damage) });
});

it('gives a trace of what the observer returns', () => {
  expectTypeOf(observeTrace(trace, (job) => job)).toEqualTypeOf<SettlementTraceEntry<Job>[]>();
  const hits = observeTrace(trace, (job) => (job.kind === 'hit' ? job : undefined));
  expectTypeOf(hits).toEqualTypeOf<SettlementTraceEntry<Hit>[]>();
  const censored = observeTrace(trace, ({ kind, key }, { wave }) => ({ kind, key, wave }));
  expectTypeOf(censored[0]!.job).toEqualTypeOf<{ kind: 'hit' | 'fall'; key: string; wave: number }>();
  // @ts-expect-error Only `undefined` hides a job.
  observeTrace(trace, (job) => job.kind === 'hit' && job);
  // @ts-expect-error A job needs a key.
  observeTrace(trace, ({ kind }) => ({ kind }));
});
