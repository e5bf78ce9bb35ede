import * as quiesce from 'quiesce';
import type { Suite } from '../harness/suite.js';
import { cascades } from '../kernel/cascades.js';
import { compare } from '../kernel/compare.js';
import { atTenTimesTheSize, inASmallHeap } from '../kernel/growth.js';
import type { Library } from '../kernel/workload.js';

const withFullTrace: Library = {
  ...quiesce,
  runSettlementCascade: (state, seeds, resolve, { maxSteps }) =>
    quiesce.runSettlementCascade(state, seeds, resolve, { maxSteps, trace: 'full' }),
};

export default {
  ...(await compare('settlement', cascades, { 'full trace': ({ prepare }) => prepare(withFullTrace) })),
  report: () => [atTenTimesTheSize(), inASmallHeap()],
} satisfies Suite;
