/**
 * Times workloads on quiesce and on another library: `PEER=path/to/module.mjs`, or else the baseline in
 * `../shared/bench`. That folder is optional, and also holds more workloads.
 */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as quiesce from 'quiesce';
import type { Case, Suite, Work } from '../harness/suite.js';
import type { Library, Workload } from './workload.js';

const SHARED = '../shared/bench';

async function load<Module>(file: string): Promise<Module> {
  return (await import(pathToFileURL(file).href)) as Module;
}

export async function compare(
  group: Workload['group'],
  own: readonly Workload[],
  moreSides: Record<string, (workload: Workload) => Work> = {},
): Promise<Suite> {
  const { PEER, INIT_CWD = '.' } = process.env;
  const hasShared = existsSync(SHARED);
  const given = hasShared ? (await load<{ workloads: Workload[] }>(resolve(SHARED, 'workloads.mjs'))).workloads : [];

  const sides: typeof moreSides = { quiesce: ({ prepare }) => prepare(quiesce) };
  if (PEER || hasShared) {
    const other = await load<Library>(PEER ? resolve(INIT_CWD, PEER) : resolve(SHARED, 'baseline.mjs'));
    sides[PEER ? 'peer' : 'baseline'] = ({ prepare }) => prepare(other);
  }
  const columns = Object.entries({ ...sides, ...moreSides });
  const toCase = (workload: Workload): Case => ({
    name: workload.name,
    sides: Object.fromEntries(columns.map(([side, prepare]) => [side, () => prepare(workload)])),
  });

  const missing =
    `\n\n${SHARED} is absent, so its baseline and workloads are left out. Put baseline.mjs and workloads.mjs there, ` +
    'or set PEER=path/to/module.mjs to compare with any module that has the same exports.';
  return {
    title: `Time per call of each ${group} workload${hasShared ? '' : missing}`,
    cases: [...given, ...own].filter((workload) => workload.group === group).map(toCase),
  };
}
