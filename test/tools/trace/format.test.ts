import fc from 'fast-check';
import { explainStep, formatTrace } from 'quiesce';
import { expect, it } from 'vitest';
import { throughJson } from '../../support.js';
import { anyTrace, chainOf, fullTurn, job, nestedTurn, traceOf, turn } from './traces.js';

it('draws each job under its cause', () => {
  const tree = [
    '#0 arrival:hero',
    '├─ #3 switch:plate',
    '│  ├─ #5 gate:east',
    '│  └─ #6 gate:west',
    '└─ #4 trap:spikes',
    '#1 belt:crate',
    '└─ #2 arrival:crate',
  ].join('\n');
  expect(formatTrace(turn)).toBe(tree);
  expect(formatTrace(throughJson(turn))).toBe(tree);
});

it('lists the jobs that did not run under the entry that has them', () => {
  expect(formatTrace(throughJson(fullTurn)).split('\n')).toEqual([
    '#0 arrival:knight',
    '└─ #3 switch:plate',
    '   ├─ duplicate switch:plate (from #1)',
    '   ├─ deferred fuse:keg',
    '   └─ #4 gate:east',
    '#1 arrival:rogue',
    '#2 lamp:hall',
    '├─ duplicate lamp:hall (from the seeds)',
    '└─ duplicate lamp:hall (from #3)',
  ]);
  expect(
    formatTrace(fullTurn, { maxLines: 3, label: ({ by }) => `${by}\n` })
      .split('\n')
      .slice(2),
  ).toEqual([String.raw`   ├─ duplicate rogue\u{a} (from #1)`, '… 3 more steps, and 3 more that did not run']);
  expect(formatTrace(fullTurn, { maxLines: 8 })).toMatch(/seeds\)\n… 1 more that did not run$/);
});

it('marks nested jobs, also in a chain from explainStep', () => {
  const lines = ['#0 play:bash', '├─ #1 hit:ox (nested)', '│  └─ #3 deaths:all', '└─ #2 expose:ox (nested)'];
  expect(formatTrace(nestedTurn).split('\n')).toEqual(lines);
  expect(formatTrace(explainStep(nestedTurn, 2)).split('\n')).toEqual([lines[0], lines[3]]);
});

it('draws nothing for an empty trace', () => {
  expect(formatTrace([])).toBe('');
});

it('draws a chain from explainStep, under your labels', () => {
  const label = ({ key }, { wave }) => `${key} in wave ${wave}`;
  expect(formatTrace(explainStep(turn, 5), { label })).toBe(
    '#0 hero in wave 0\n└─ #3 plate in wave 1\n   └─ #5 east in wave 2',
  );
});

it('agrees with a recursive model', () => {
  fc.assert(
    fc.property(anyTrace, (trace) => {
      const draw = (cause, indent) =>
        trace
          .filter(({ parentStep }) => parentStep === cause)
          .flatMap(({ step, wave, job }, index, all) => {
            const last = index === all.length - 1;
            const [branch, below] = cause === undefined ? ['', ''] : last ? ['└─ ', '   '] : ['├─ ', '│  '];
            const mark = trace[cause]?.wave === wave ? ' (nested)' : '';
            return [`${indent}${branch}#${step} ${job.kind}:${job.key}${mark}`, ...draw(step, indent + below)];
          });
      expect(formatTrace(trace)).toBe(draw(undefined, '').join('\n'));
    }),
  );
});

it('counts what maxLines leaves out', () => {
  expect(formatTrace(turn, { maxLines: 2 })).toBe('#0 arrival:hero\n├─ #3 switch:plate\n… 5 more steps');
  expect(formatTrace(turn, { maxLines: 6 })).toMatch(/belt:crate\n… 1 more step$/);
  expect(formatTrace(turn, { maxLines: 7 })).toBe(formatTrace(turn));
  expect(formatTrace(turn, { maxLines: 0 })).toBe('… 7 more steps');
});

it.each([-1, 1.5, NaN, '3', null])('refuses maxLines %o', (maxLines) => {
  expect(() => formatTrace(turn, { maxLines })).toThrow(/^maxLines must be a safe integer from 0, but is /);
});

it('stops indenting a chain of 30,000 waves, and names each cause instead', () => {
  const lines = formatTrace(chainOf(30_000)).split('\n');
  expect(lines).toHaveLength(30_000);
  expect(lines[16]).toBe(`${' '.repeat(45)}└─ #16 tick:16`);
  expect(lines[17]).toBe(`${' '.repeat(48)}┆ #17 tick:17 (from #16)`);
  expect(lines.at(-1)).toBe(`${' '.repeat(48)}┆ #29999 tick:29999 (from #29998)`);
});

it('stops indenting a chain of 10,000 nested jobs', () => {
  const lines = formatTrace(chainOf(10_000, 'nest')).split('\n');
  expect(lines).toHaveLength(10_000);
  expect(lines.at(-1)).toBe(`${' '.repeat(48)}┆ #9999 tick:9999 (nested by #9998)`);
});

it('spells out what would steer a terminal, in a kind, key or label', () => {
  const trace = traceOf(job('\x1b[2J\x9b:a\r\nb\u2028\u202e\ud800'));
  expect(formatTrace(trace)).toBe(String.raw`#0 \u{1b}[2J\u{9b}:a\u{d}\u{a}b\u{2028}\u{202e}\u{d800}`);
  expect(formatTrace(trace, { label: () => '\x07\n#1 forged' })).toBe(String.raw`#0 \u{7}\u{a}#1 forged`);
});

it('leaves other text as it is', () => {
  expect(formatTrace(traceOf(job('門:"<b>" 👩‍🚀')))).toBe('#0 門:"<b>" 👩‍🚀');
});

it('names the job for which a label gave no text', () => {
  expect(() => formatTrace(turn, { label: () => undefined })).toThrow(
    'label must return a string, but gave undefined for #0 arrival:hero',
  );
});
