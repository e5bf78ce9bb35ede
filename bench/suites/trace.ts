import {
  auditTrace,
  diffTraces,
  explainStep,
  formatTrace,
  observeTrace,
  runSettlementCascade,
  traceToMermaid,
  type SettlementJob,
  type SettlementTraceEntry,
} from 'quiesce';
import type { Case, Suite, Work } from '../harness/suite.js';

interface Blast extends SettlementJob {
  at: { x: number; y: number };
}
type Trace = SettlementTraceEntry<Blast>[];

/** Each job causes `fanOut` more until there are `steps`. An untidy trace repeats its keys and mixes its policies. */
function makeTrace(steps: number, fanOut: number, untidy: boolean): Trace {
  let made = 0;
  const next = (): Blast => ({
    kind: ['blast', 'fire', 'gate'][++made % 3]!,
    key: `cell-${untidy ? made % 1000 : made}`,
    at: { x: made % 97, y: made % 89 },
    policy: untidy && made <= 100 ? 'once' : 'repeat',
  });
  return runSettlementCascade(
    null,
    [next()],
    (_, { enqueue }) => {
      for (let effect = 0; effect < fanOut && made < steps; effect++) enqueue(next());
    },
    { maxSteps: steps },
  ).trace;
}

const shapes = [
  { name: 'a turn of 12', steps: 12, fanOut: 2 },
  { name: 'an untidy tree of 100,000', steps: 100_000, fanOut: 3, untidy: true },
  { name: 'a chain of 10,000', steps: 10_000, fanOut: 1 },
  { name: 'a chain of 100,000', steps: 100_000, fanOut: 1 },
];

const tools: Record<string, (trace: Trace) => Work> = {
  explainStep: (trace) => () => explainStep(trace, trace.length - 1).length,
  formatTrace: (trace) => () => formatTrace(trace).length,
  traceToMermaid: (trace) => () => traceToMermaid(trace).length,
  auditTrace: (trace) => () => auditTrace(trace).length,
  observeTrace: (trace) => () => observeTrace(trace, (job) => (job.at.x < 48 ? job : undefined)).length,
  diffTraces(trace) {
    const saved = JSON.parse(JSON.stringify(trace)) as Trace;
    return () => diffTraces(trace, saved);
  },
};

/** The yardstick is what people do without these tools: dump the trace as JSON. */
const cases = Object.entries(tools).flatMap(([tool, prepare]) =>
  shapes.map(({ name, steps, fanOut, untidy = false }): Case => ({
    name: `${tool}, ${name}`,
    resultsDiffer: true,
    sides: {
      quiesce: () => prepare(makeTrace(steps, fanOut, untidy)),
      'JSON.stringify'() {
        const trace = makeTrace(steps, fanOut, untidy);
        return () => JSON.stringify(trace).length;
      },
    },
  })),
);

export default { title: 'Trace tools, per call', cases } satisfies Suite;
