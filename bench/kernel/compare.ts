/** Times workloads on quiesce and on the baseline, or with `PEER=path/to/module.mjs` on any module with our exports. */
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as quiesce from 'quiesce';
import type { Case, Suite, Work } from '../harness/suite.js';
import { baseline } from './baseline.js';
import { everyday } from './everyday.js';
import type { Library, Workload } from './workload.js';

export async function compare(
  group: Workload['group'],
  own: readonly Workload[],
  moreSides: Record<string, (workload: Workload) => Work> = {},
): Promise<Suite> {
  const { PEER, INIT_CWD = '.' } = process.env;
  const other = PEER ? ((await import(pathToFileURL(resolve(INIT_CWD, PEER)).href)) as Library) : baseline;
  const sides: typeof moreSides = {
    quiesce: ({ prepare }) => prepare(quiesce),
    [PEER ? 'peer' : 'baseline']: ({ prepare }) => prepare(other),
    ...moreSides,
  };
  const toCase = (workload: Workload): Case => ({
    name: workload.name,
    sides: Object.fromEntries(Object.entries(sides).map(([side, prepare]) => [side, () => prepare(workload)])),
  });
  return {
    title: `Time per call of each ${group} workload`,
    cases: [...everyday, ...own].filter((workload) => workload.group === group).map(toCase),
  };
}
