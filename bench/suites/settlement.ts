import type { Suite } from '../harness/suite.js';
import { cascades } from '../kernel/cascades.js';
import { compare } from '../kernel/compare.js';
import { floor } from '../kernel/floor.js';
import { atTenTimesTheSize, inASmallHeap } from '../kernel/growth.js';

export default {
  ...(await compare('settlement', cascades, { floor })),
  report: () => [atTenTimesTheSize(), inASmallHeap()],
} satisfies Suite;
