/** The package as a user gets it: installed outside the checkout, from a tarball and from a git URL. */
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';
import * as source from 'quiesce';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';

const root = join(import.meta.dirname, '../..');
const scratch = mkdtempSync(join(tmpdir(), 'quiesce-package-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const origins = {
  async tarball() {
    const { stdout } = await execa('npm', ['pack', '--json', '--pack-destination', scratch], { cwd: root });
    return join(scratch, JSON.parse(stdout)[0].filename);
  },
  git: async () => `git+${pathToFileURL(root)}`,
};

const PROGRAM = `
const { steps } = quiesce.runSettlementCascade({}, [{ kind: 'a', key: 'b' }], () => {}, { maxSteps: 1 });
console.log(JSON.stringify({ steps, names: Object.keys(quiesce).sort() }));`;

describe.each(Object.keys(origins))('installed from %s', (origin) => {
  const cwd = join(scratch, origin);

  beforeAll(async () => {
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
    await execa('npm', ['install', await origins[origin]()], { cwd });
    writeFileSync(join(cwd, 'esm.mts'), `import * as quiesce from 'quiesce';${PROGRAM}`);
    writeFileSync(join(cwd, 'cjs.cts'), `import quiesce = require('quiesce');${PROGRAM}`);
    const tsc = join(root, 'node_modules/.bin/tsc');
    await execa(tsc, ['--strict', '--module', 'node16', '--target', 'es2022', 'esm.mts', 'cjs.cts'], { cwd });
  }, 600_000);

  it.each(['esm.mjs', 'cjs.cjs'])('runs %s, with every export', async (file) => {
    const { stdout } = await execa('node', [file], { cwd });
    expect(JSON.parse(stdout)).toEqual({ steps: 1, names: Object.keys(source).sort() });
  });

  it.runIf(origin === 'tarball')('plays the same games under Bun and Deno as under Node', async () => {
    const runtimes = join(scratch, 'runtimes');
    cpSync(join(import.meta.dirname, 'runtimes'), runtimes, { recursive: true });
    await execa('npm', ['ci'], { cwd: runtimes });
    const entryPoints = [join(import.meta.dirname, 'digests.ts')];
    await build({ entryPoints, outfile: join(cwd, 'digests.mjs'), bundle: true, format: 'esm', external: ['quiesce'] });

    const options = {
      cwd,
      localDir: runtimes,
      preferLocal: true,
      env: { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' },
    };
    const printedBy = async (...command) => (await execa(options)`${command} digests.mjs`).stdout;
    const underNode = await printedBy('node');
    expect(new Set(underNode.match(/[0-9a-f]{16}/g)).size).toBeGreaterThan(50);
    expect(await printedBy('bun', 'run')).toBe(underNode);
    expect(await printedBy('deno', 'run')).toBe(underNode);
  });

  it('brings no other package', () => {
    const { packages } = JSON.parse(readFileSync(join(cwd, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages)).toEqual(['', 'node_modules/quiesce']);
  });
});
