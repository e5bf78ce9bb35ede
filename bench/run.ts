/**
 * npm run bench -- [suite ...] [--only text] [--mixed] [--cpu]
 *
 *   --only   runs the cases whose name holds this text, and no reports
 *   --mixed  runs all of a side's cases in one process, so that the engine cannot specialise for one of them
 *   --cpu    counts processor time rather than wall time, for a busy machine
 *
 * PEER=path/to/module.mjs replaces the baseline of `settlement` and `arrival`.
 */
import { deepStrictEqual } from 'node:assert';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { measure } from './harness/measure.js';
import { Side } from './harness/side.js';
import type { Row } from './harness/suite.js';
import { formatRatio, formatTable, formatTime } from './harness/table.js';

const { values: options, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    mixed: { type: 'boolean', default: false },
    cpu: { type: 'boolean', default: false },
  },
});
const here = (...path: string[]): string => join(import.meta.dirname, ...path);

/** Suites run as plain JavaScript against the built package, so that no loader's wrappers are timed. */
async function compile(suites: readonly string[]): Promise<void> {
  const library = pathToFileURL(here('../dist/index.js')).href;
  await build({
    entryPoints: [here('harness/worker.ts'), ...suites.map((suite) => here('suites', `${suite}.ts`))],
    outdir: here('.build'),
    outbase: here(),
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [
      {
        name: 'built package',
        setup: (hooks) => hooks.onResolve({ filter: /^quiesce$/ }, () => ({ path: library, external: true })),
      },
    ],
  });
}

async function runSuite(suite: string): Promise<void> {
  const start = (): Side => new Side(here('.build/harness/worker.js'), here('.build/suites', `${suite}.js`));
  const reporter = start();
  const { title, cases } = await reporter.ask('describe');
  console.log(`\n## ${title}`);

  const running = new Map<string, Side>();
  const stopAll = (): void => {
    for (const side of running.values()) side.stop();
    running.clear();
  };
  const rows: Row[] = [];
  const ratios = new Map<string, number[]>();
  for (const [index, { name, sides, operations = 1, resultsDiffer }] of cases.entries()) {
    if (!name.includes(options.only ?? '')) continue;
    for (const side of sides) running.set(side, running.get(side) ?? start());
    const workers = sides.map((side) => running.get(side)!);
    const results = await Promise.all(sides.map((side, column) => workers[column]!.ask('prepare', index, side)));
    if (!resultsDiffer) for (const result of results) deepStrictEqual(result, results[0], `${name}: sides disagree`);

    const times = await measure(workers, options.cpu);
    const row: Row = { case: name };
    for (const [column, side] of sides.entries()) {
      row[side] = formatTime(times[column]! / operations);
      if (column === 0) continue;
      const heading = `${side} ÷ ${sides[0]}`;
      const ratio = times[column]! / times[0]!;
      row[heading] = formatRatio(ratio);
      ratios.set(heading, [...(ratios.get(heading) ?? []), ratio]);
    }
    rows.push(row);
    if (!options.mixed) stopAll();
  }
  stopAll();

  if (ratios.size > 0) {
    const means = [...ratios].map(([heading, all]) => [heading, formatRatio(geometricMean(all))] as const);
    rows.push({ case: 'geometric mean', ...Object.fromEntries(means) });
  }
  const tables = [rows, ...(options.only === undefined ? await reporter.ask('report') : [])];
  reporter.stop();
  for (const table of tables) if (table.length > 0) console.log(`\n${formatTable(table)}`);
}

function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

const known = readdirSync(here('suites')).map((file) => basename(file, '.ts'));
const unknown = chosen.find((suite) => !known.includes(suite));
if (unknown !== undefined) throw new Error(`there is no suite "${unknown}"; choose from ${known.join(', ')}`);
const suites = chosen.length > 0 ? chosen : known;
await compile(suites);
console.log(`Node ${process.version}, ${process.arch}, ${availableParallelism()} cores (${cpus()[0]?.model})`);
for (const suite of suites) await runSuite(suite);
