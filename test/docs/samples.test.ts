/**
 * Every `ts` block in the docs is compiled under the project's strict settings, then run.
 *
 * - A block is a module of its own. One that opens with `// name.ts` can be imported on its page as `./name.js`.
 * - `<!-- continues -->` before a block appends it to the block before.
 * - A block fenced as `text output` is what the module before it must print.
 */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format } from 'node:util';
import { execa } from 'execa';
import { describe, expect, it, vi } from 'vitest';
import { pages, tokensOf } from './pages.js';

const folder = join(import.meta.dirname, '.samples');

function samplesOf(page) {
  const samples = [];
  let continues = false;
  tokensOf(page).forEach((token) => {
    if (token.type === 'html' && token.text.includes('<!-- continues -->')) continues = true;
    if (token.type !== 'code') return;
    if (['js', 'javascript', 'typescript'].includes(token.lang)) throw new Error(`${page}: fence samples as "ts"`);
    if (token.lang === 'text output') samples.at(-1).output.push(token.text);
    if (token.lang !== 'ts') return;
    if (continues) samples.at(-1).code += `\n${token.text}`;
    else {
      const name = /^\/\/ ([\w.-]+\.ts)/.exec(token.text)?.[1] ?? `sample-${samples.length + 1}.ts`;
      samples.push({ title: `${page}, ${name}`, file: join(folder, page, name), code: token.text, output: [] });
    }
    continues = false;
  });
  return samples;
}

const samples = pages.flatMap(samplesOf);
rmSync(folder, { recursive: true, force: true });
for (const { file, code } of samples) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${code}\nexport {};\n`);
}

it('compiles every sample', async () => {
  const project = { extends: '../../../tsconfig.json', include: [], files: samples.map(({ file }) => file) };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(project));
  const { stdout, exitCode } = await execa('tsc', ['-p', folder], { preferLocal: true, reject: false });
  expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 0 });
});

for (const { title, file, code, output } of samples) {
  if (code.includes("from 'vitest'")) {
    describe(title, async () => void (await import(file)));
    continue;
  }
  it(`runs ${title}`, async () => {
    const printed = [];
    const log = vi.spyOn(console, 'log').mockImplementation((...values) => printed.push(format(...values)));
    try {
      await import(file);
      expect(printed.join('\n')).toBe(output.join('\n'));
    } finally {
      log.mockRestore();
    }
  });
}
