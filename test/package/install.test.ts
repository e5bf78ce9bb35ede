/** The package as a user gets it: installed outside the checkout, from a tarball and from a git URL. */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';
import * as source from 'quiesce';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { tokensOf } from '../docs/pages.js';
import { createSession, startServer } from '../e2e/support/server.js';
import { installRuntimes } from './runtimes.js';

const root = join(import.meta.dirname, '../..');
const scratch = mkdtempSync(join(tmpdir(), 'quiesce-package-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const { stdout: packed } = await execa('npm', ['pack', '--json', '--pack-destination', scratch], { cwd: root });
const origins = { tarball: join(scratch, JSON.parse(packed)[0].filename), git: `git+${pathToFileURL(root)}` };

/** A new project, in a folder of that name, that has installed these packages. */
async function install(name, packages) {
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
  await execa('npm', ['install', ...packages], { cwd });
  return cwd;
}

const PROGRAM = `
const { steps } = quiesce.runSettlementCascade({}, [{ kind: 'a', key: 'b' }], () => {}, { maxSteps: 1 });
console.log(JSON.stringify({ steps, names: Object.keys(quiesce).sort() }));`;

describe.each(Object.keys(origins))('installed from %s', (origin) => {
  let cwd;

  beforeAll(async () => {
    cwd = await install(origin, [origins[origin]]);
    writeFileSync(join(cwd, 'esm.mts'), `import * as quiesce from 'quiesce';${PROGRAM}`);
    writeFileSync(join(cwd, 'cjs.cts'), `import quiesce = require('quiesce');${PROGRAM}`);
    const tsc = join(root, 'node_modules/.bin/tsc');
    await execa(tsc, ['--strict', '--module', 'node16', '--target', 'es2022', 'esm.mts', 'cjs.cts'], { cwd });
  }, 600_000);

  it.each(['esm.mjs', 'cjs.cjs'])('runs %s, with every export', async (file) => {
    const { stdout } = await execa('node', [file], { cwd });
    expect(JSON.parse(stdout)).toEqual({ steps: 1, names: Object.keys(source).sort() });
  });

  it('brings no other package', () => {
    const { packages } = JSON.parse(readFileSync(join(cwd, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages)).toEqual(['', 'node_modules/quiesce']);
  });
});

describe('the tarball', () => {
  let cwd;
  const installed = (...path) => join(cwd, 'node_modules/quiesce', ...path);
  beforeAll(async () => void (cwd = await install('user', [origins.tarball])), 600_000);

  it('has errors that are instances of their class in the other build, and of no other', async () => {
    const program = `
      const builds = [require('quiesce'), await import('quiesce')];
      const names = Object.keys(builds[0]).filter((name) => builds[0][name].prototype instanceof Error).sort();
      const matches = ([maker, judge]) =>
        names.map((made) => names.filter((name) => Object.create(maker[made].prototype) instanceof judge[name]));
      const areCopies = builds[0].SessionError !== builds[1].SessionError;
      console.log(JSON.stringify({ areCopies, matches: [matches(builds), matches(builds.toReversed())] }));`;
    const { stdout } = await execa('node', ['-e', `(async () => {${program}})()`], { cwd });
    const names = Object.keys(source).filter((name) => source[name].prototype instanceof Error);
    const itself = names.sort().map((name) => [name]);
    expect(JSON.parse(stdout)).toEqual({ areCopies: true, matches: [itself, itself] });
  });

  it('has pages that link only to files in it', () => {
    const pages = globSync('**/*.md', { cwd: installed() });
    expect(pages).toContain('docs/http.md');
    const broken = pages.flatMap((page) =>
      tokensOf(installed(page))
        .filter(({ href }) => href !== undefined && !/^https?:/.test(href))
        .filter(({ href }) => !existsSync(installed(dirname(page), href.split('#')[0])))
        .map(({ href }) => `${page}: ${href}`),
    );
    expect(broken).toEqual([]);
  });

  it('has an example server that runs as the manual says', async () => {
    const manual = readFileSync(installed('docs/http.md'), 'utf8');
    const project = await install('server', [origins.tarball, .../^npm install (.+)/m.exec(manual)[1].split(' ')]);
    const server = await startServer(/^npx tsx (\S+)/m.exec(manual)[1], {}, project);
    onTestFinished(() => server.stop('SIGKILL'));
    for (const game of ['vault', 'duel']) {
      expect(await createSession(server.url, { game })).toMatchObject({ extensions: { session: { game } } });
    }
  });

  describe('under Bun and Deno', () => {
    const commands = [
      ['bun', 'run'],
      ['deno', 'run', '--allow-net=127.0.0.1'],
    ];
    let run;

    beforeAll(async () => {
      run = await installRuntimes(join(scratch, 'runtimes'));
      await build({
        entryPoints: [join(import.meta.dirname, 'served.ts')],
        outdir: cwd,
        outExtension: { '.js': '.mjs' },
        bundle: true,
        format: 'esm',
        external: ['quiesce'],
      });
    }, 600_000);

    it.each(commands)('serves a game with the server of %s', async (...command) => {
      const played = {
        refusals: ['unauthorized', 'too_large', 'illegal_command'],
        stoppedWaiting: true,
        totals: Array(3).fill([0, 4, 6, 10]),
      };
      expect(JSON.parse(await run(cwd, ...command, 'served.mjs'))).toEqual({
        http: played,
        socket: played,
        closedWith: 4400,
      });
    });
  });
});
