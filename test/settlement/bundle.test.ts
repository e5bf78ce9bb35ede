import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, it } from 'vitest';

async function bundle(options) {
  const { outputFiles } = await build({ bundle: true, format: 'esm', target: 'es2022', write: false, ...options });
  return outputFiles[0].text;
}

/**
 * What a program ships if it imports this from the entry. The package is built into one file, in which `sideEffects`
 * cannot drop a module, so each unused statement must be plainly pure.
 */
async function shipped(names, entry) {
  const built = await bundle({ entryPoints: [entry] });
  const contents = built.replace(/^export \{[^}]*\};$/m, `export { ${names} };`);
  return bundle({ stdin: { contents }, minify: true });
}

it('ships nothing that a program does not import', async () => {
  expect(await shipped('', 'src/index.ts')).toBe('');
});

it('ships only the kernel, in 3.9 kB, to a program that imports only the kernel', async () => {
  const code = await shipped('runSettlementCascade', 'src/index.ts');
  expect(code).toHaveLength((await shipped('runSettlementCascade', 'src/settlement/index.ts')).length);
  expect(code).not.toContain('paused.format');
  expect(await shipped('resumeSettlementCascade', 'src/index.ts')).toContain('paused.format');
  expect(gzipSync(code).length).toBeLessThanOrEqual(3900);
});
