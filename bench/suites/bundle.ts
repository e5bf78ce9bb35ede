import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import type { Row, Suite } from '../harness/suite.js';

/** What a user's bundle gains from these exports of the built package. */
async function measure(names: string): Promise<Row> {
  const { outputFiles } = await build({
    stdin: { contents: `export ${names} from './dist/index.js';`, resolveDir: '.' },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  const code = outputFiles[0]!.contents;
  return { import: names === '*' ? 'everything' : names, minified: code.length, 'and gzipped': gzipSync(code).length };
}

export default {
  title: 'Bundle size in bytes',
  report: async () => [
    await Promise.all(
      ['{ runSettlementCascade }', '{ runSettlementCascade, resumeSettlementCascade }', '{ resolveArrival }', '*'].map(
        measure,
      ),
    ),
  ],
} satisfies Suite;
