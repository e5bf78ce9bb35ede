import fc from 'fast-check';
import { JSDOM } from 'jsdom';
import mermaid from 'mermaid';
import { explainStep, traceToMermaid } from 'quiesce';
import { expect, it } from 'vitest';
import { throughJson } from '../../support.js';
import { chainOf, fullTurn, job, nestedTurn, traceOf, turn } from './traces.js';

// The setting under which markup in a label would do the most harm.
mermaid.initialize({ securityLevel: 'loose' });

/** Mermaid wraps long labels at their spaces. */
const unspaced = (text) => text.replace(/\s/g, '');

/** What Mermaid parses and draws. Anything in a job's box besides its outline and unstyled text is markup. */
async function draw(diagram) {
  expect((await mermaid.parse(diagram)).warnings).toEqual([]);
  const page = JSDOM.fragment((await mermaid.render('diagram', diagram)).svg);
  const all = (selector, read) => [...page.querySelectorAll(selector)].map(read);
  return {
    waves: all('.cluster', (wave) => wave.textContent),
    jobs: all('.node', (node) => unspaced(node.textContent)),
    arrows: all('.edge', (edge) => edge.getAttribute('data-id')),
    markup: all('a, .node :not(rect, text, tspan[x])', (element) => element.outerHTML),
  };
}

async function expectDrawnAsText(texts) {
  const diagram = traceToMermaid(traceOf(...texts.map(() => job('a:b'))), { label: (_, { step }) => texts[step] });
  const jobs = texts.map((text, step) => unspaced(`#${step} ${text}`));
  expect(await draw(diagram)).toEqual({ waves: ['wave 0'], jobs, arrows: [], markup: [] });
}

it('writes a box for each wave, then the arrows', () => {
  expect(traceToMermaid(explainStep(turn, 2)).split('\n')).toEqual([
    'flowchart LR',
    '  subgraph w0["wave 0"]',
    '    s1["#35;1 belt:crate"]',
    '  end',
    '  subgraph w1["wave 1"]',
    '    s2["#35;2 arrival:crate"]',
    '  end',
    '  s1 --> s2',
  ]);
});

it('is read by Mermaid as those waves, jobs and causes', async () => {
  expect(await draw(traceToMermaid(throughJson(turn)))).toEqual({
    waves: ['wave 0', 'wave 1', 'wave 2'],
    jobs: turn.map(({ step, job }) => `#${step}${job.kind}:${job.key}`),
    arrows: ['L_s1_s2_0', 'L_s0_s3_0', 'L_s0_s4_0', 'L_s3_s5_0', 'L_s3_s6_0'],
    markup: [],
  });
  expect(await draw(traceToMermaid([]))).toEqual({ waves: [], jobs: [], arrows: [], markup: [] });
});

it('draws nested jobs in the wave of their cause, with a thick arrow that says so', async () => {
  const diagram = traceToMermaid(nestedTurn);
  expect(diagram.split('\n').slice(-3)).toEqual(['  s0 ==>|nested| s1', '  s0 ==>|nested| s2', '  s1 --> s3']);
  expect(await draw(diagram)).toMatchObject({
    waves: ['wave 0', 'wave 1'],
    arrows: ['L_s0_s1_0', 'L_s0_s2_0', 'L_s1_s3_0'],
  });
});

it('draws the jobs that did not run, and no arrow from a step that is left out', async () => {
  const chain = explainStep(fullTurn, 3);
  expect(traceToMermaid(chain).split('\n').slice(-2)).toEqual([
    '  r3x0(["duplicate switch:plate"]) -.- s3',
    '  s3 -.-> d3x0(["deferred fuse:keg"])',
  ]);
  const { jobs, arrows } = await draw(traceToMermaid(fullTurn, { label: ({ key }) => `"]) <b>${key}` }));
  expect(jobs.filter((text) => !text.startsWith('#'))).toEqual([
    'duplicate"])<b>hall',
    'duplicate"])<b>hall',
    'duplicate"])<b>plate',
    'deferred"])<b>keg',
  ]);
  expect(arrows.filter((id) => id.includes('x'))).toEqual(
    ['r2x0_s2', 'r2x1_s2', 's3_r2x1', 'r3x0_s3', 's1_r3x0', 's3_d3x0'].map((ends) => `L_${ends}_0`),
  );
});

const awkward = [
  '"] --> x["',
  '<img src=x onerror=alert(1)><br>',
  '&amp; #quot; #35;',
  '`**bold**` _it_ [link](x) ~~gone~~',
  '%%{init: {"theme": "dark"}}%%',
  '%% comment',
  'direction TB',
  'style a:"',
  'classDef a:"',
  'fa:fa-car',
  'www.example.com http://example.com me@example.com',
  '$$x^2$$',
  String.raw`back\nslash\\`,
  'ﬂ°°35¶ß',
  'end; click s0 call alert()',
  '@{ shape: circle }',
  '門 👩‍🚀 é',
];

it("draws Mermaid's syntax, Markdown and HTML as plain text", async () => {
  await expectDrawnAsText(awkward);
});

it('draws any mixture of them as plain text', async () => {
  const piece = fc.oneof(fc.constantFrom(...awkward), fc.string({ maxLength: 4 }));
  const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
  await fc.assert(fc.asyncProperty(fc.array(text, { minLength: 8, maxLength: 8 }), expectDrawnAsText), { numRuns: 25 });
});

it('spells out line breaks and terminal escapes in a kind or key', async () => {
  const diagram = traceToMermaid(traceOf(job('a\nend:\x1b[0m')));
  expect(await draw(diagram)).toMatchObject({ jobs: [String.raw`#0a\u{a}end:\u{1b}[0m`], markup: [] });
});

it('writes 30,000 waves', () => {
  expect(traceToMermaid(chainOf(30_000)).split('\n')).toHaveLength(120_000);
});
