import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, it } from 'vitest';

async function bundle(contents) {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    minify: true,
    format: 'esm',
    metafile: true,
    write: false,
  });
  return { code: outputFiles[0].text, inputs: Object.values(metafile.outputs)[0].inputs };
}

it('ships only the kernel, in 3 kB, to a program that imports only the kernel', async () => {
  const { code, inputs } = await bundle("export { runSettlementCascade } from './src/index.ts';");
  const shipped = Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0);
  expect(shipped.filter((file) => !file.startsWith('src/settlement/'))).toEqual([]);
  expect(gzipSync(code).length).toBeLessThanOrEqual(3000);
});
