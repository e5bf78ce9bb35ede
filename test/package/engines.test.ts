/** One program, run by Node, Bun, Deno, Chromium and Firefox. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openInFirefox } from '../e2e/support/firefox.js';
import { findChromium } from '../e2e/support/playground.js';
import { installRuntimes } from './runtimes.js';

const folder = mkdtempSync(join(tmpdir(), 'quiesce-engines-'));
afterAll(() => rmSync(folder, { recursive: true }));

const program = join(folder, 'results.mjs');
let run, underNode;

beforeAll(async () => {
  run = await installRuntimes(folder);
  await build({
    entryPoints: [join(import.meta.dirname, 'results.ts')],
    outfile: program,
    bundle: true,
    format: 'esm',
  });
  underNode = JSON.parse(await run(folder, 'node', program));
}, 600_000);

async function printedIn(page) {
  const text = readFileSync(program, 'utf8');
  // Text, since the test runner would rewrite an `import()` in a function.
  return page.evaluate(`new Promise((resolve, reject) => {
    console.log = resolve;
    import(URL.createObjectURL(new Blob([${JSON.stringify(text)}], { type: 'text/javascript' }))).catch(reject);
  })`);
}

const engines = {
  Bun: () => run(folder, 'bun', 'run', program),
  Deno: () => run(folder, 'deno', 'run', program),
  async Chromium() {
    const browser = await chromium.launch({ executablePath: findChromium() });
    onTestFinished(() => browser.close());
    return printedIn(await browser.newPage());
  },
  Firefox: async () => printedIn(await openInFirefox('about:blank')),
};

it('verifies every pinned replay, and plays whole games, under Node', () => {
  const { verified, hosted, bots } = underNode.portable;
  expect(new Set(verified)).toEqual(new Set([true]));
  expect(new Set(hosted.flatMap(({ digests }) => digests)).size).toBeGreaterThan(50);
  expect(Math.min(...bots.games.map((digests) => digests.length))).toBeGreaterThan(6);
});

it.each(Object.keys(engines))('gives the same bits in %s', async (engine) => {
  expect(JSON.parse(await engines[engine]()).portable).toEqual(underNode.portable);
});

it("would notice if Math's own pow were used", async () => {
  expect(JSON.parse(await engines.Bun()).native.pow).not.toBe(underNode.native.pow);
});
