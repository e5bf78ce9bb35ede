import { diffTraces, explainStep, formatTrace, traceToMermaid, type SettlementTraceEntry } from 'quiesce';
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
  formatTrace(trace, { label: (job) => (job.kind === 'hit' ? job.damage.toFixed() : job.key) });
  // @ts-expect-error A fall has no damage.
  traceToMermaid(trace, { label: (job) => String(job.damage) });
});
