import { runSettlementCascade } from 'quiesce';
import { expect, it } from 'vitest';
import { chainOf, job, traceOf, turn } from '../tools/trace/traces.js';
import { chooseFile, click, eventually, texts, usePlayground } from './support/playground.js';

const open = usePlayground();
const title = (page) => eventually(page, '.timeline h2');

async function show(value) {
  const page = await open('#trace');
  await chooseFile(page, 'turn.json', typeof value === 'string' ? value : JSON.stringify(value));
  await title(page).toMatch(/^turn.json/);
  return page;
}

it('draws a bare trace as columns of waves, also with a BOM and CRLF', async () => {
  const page = await show(`\ufeff${JSON.stringify(turn, null, 2)}\n\n`.replaceAll('\n', '\r\n'));
  await title(page).toBe('turn.json 7 steps in 3 waves');
  const lefts = await page.locator('.job').evaluateAll((jobs) => jobs.map((job) => job.offsetLeft));
  expect(lefts.map((left) => [...new Set(lefts)].indexOf(left))).toEqual(turn.map(({ wave }) => wave));

  await page.getByTitle('gate:west').click();
  expect(await texts(page, '.chain code')).toEqual(['arrival:hero', 'switch:plate', 'gate:west']);
  const arrows = await page.locator('.sheet path').evaluateAll((paths) => paths.map((path) => path.getAttribute('d')));
  expect(arrows.map((path) => path.match(/M/g).length)).toEqual([3, 2]);
});

it('shows the audit findings and deferred jobs of a whole result', async () => {
  const hits = [1, 2].map((damage) => ({ kind: 'hit', key: 'orc', damage, priority: Infinity }));
  const bleed = ({ damage }, { defer }) => defer({ kind: 'bleed', key: `${damage}` });
  const page = await show(runSettlementCascade({}, hits, bleed, { maxSteps: 9 }));
  expect(await texts(page, '.deferred li')).toEqual(['bleed:1', 'bleed:2']);
  expect(await texts(page, '.audit code')).toEqual(['order_tie']);
  await click(page, '#1');
  expect(await texts(page, '.fields li')).toEqual(['damage 2', 'priority null']);
});

it('names the cycle of a pasted limit error', async () => {
  const [ping, pong] = [
    { kind: 'switch', key: 'a' },
    { kind: 'gate', key: 'b' },
  ];
  const rally = async () =>
    runSettlementCascade({}, [ping], (job, { enqueue }) => enqueue(job === ping ? pong : ping), { maxSteps: 4 });
  const page = await open('#trace', { permissions: ['clipboard-write'] });
  await page.evaluate((text) => navigator.clipboard.writeText(text), await rally().catch(JSON.stringify));
  await page.getByLabel('Paste a trace').press('ControlOrMeta+v');
  await title(page).toBe('Pasted text 4 steps in 4 waves');
  expect(await texts(page, '.cycle code')).toEqual(['switch:a', 'gate:b']);
  expect(await page.locator('.job.looping').count()).toBe(4);
});

it('opens typed text, a dropped file and its own sample', async () => {
  const page = await open('#trace');
  await page.getByLabel('Paste a trace').fill('[]');
  await page.keyboard.press('Enter');
  await title(page).toBe('Pasted text 0 steps in 0 waves');

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'dropped.json'));
    return transfer;
  }, JSON.stringify(turn));
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await title(page).toBe('dropped.json 7 steps in 3 waves');

  await click(page, 'Try a sample');
  expect(await texts(page, '.audit code')).toEqual(['order_tie']);
});

it('shows HTML in a kind, key, payload or file name as text', async () => {
  const markup = '"><img src=x onerror=alert(1)>';
  const odd = { kind: markup, key: markup };
  const trace = traceOf(job('', { ...odd, [markup]: markup }), job('', odd));
  const page = await open('#trace');
  await chooseFile(page, markup, JSON.stringify({ trace, deferred: [odd], nextJob: odd, cycle: [odd] }));
  await title(page).toContain(markup);
  await page.click('#step-0');
  for (const place of ['.job b', '.job code', '.chain', '.fields', '.audit p', '.deferred', '.cycle']) {
    expect((await texts(page, place))[0]).toContain(markup);
  }
  expect(await page.locator('img, [onerror]').count()).toBe(0);
});

it('shows the start of a payload that is nested 100,000 deep', async () => {
  const deep = '['.repeat(100_000) + ']'.repeat(100_000);
  const page = await show(`[{ "step": 0, "wave": 0, "job": { "kind": "a", "key": "b", "deep": ${deep} } }]`);
  await page.click('#step-0');
  expect((await texts(page, '.fields li'))[0]).toMatch(/^deep \[+"…"\]+$/);
});

it.each([
  ['deep', () => chainOf(10_000)],
  ['wide', () => traceOf(job('a:seed', {}, ...Array.from({ length: 9_999 }, (_, n) => job(`b:${n >> 1}`, { n }))))],
])('draws only what is in view of a %s trace of 10,000 steps', async (_, make) => {
  const page = await show(make());
  await page.locator('trace-graph').press('End');
  expect(await page.getAttribute('[aria-selected=true]', 'id')).toBe('step-9999');
  expect(await page.locator('*').count()).toBeLessThan(600);
  await page.locator('trace-graph').evaluate((graph) => graph.scrollTo(0, 0));
  await page.click('#step-1');
  expect(await texts(page, '.chain small')).toEqual(['#0', '#1']);
});

it('names what is wrong with a bad file, and keeps what was open', async () => {
  const page = await show(turn);
  const json = JSON.stringify;
  for (const [content, cause] of [
    [' \n', 'it is empty'],
    [json(turn).slice(0, -9), 'it is not JSON ('],
    [Buffer.from(`\ufeff${json(turn)}`, 'utf16le'), 'it is not UTF-8 text'],
    [Buffer.from(json(traceOf(job('porte:entrée'))), 'latin1'), 'it is not UTF-8 text'],
    ['null', 'it is neither a list of trace entries nor'],
    [json({ format: 1, turns: [] }), 'it is a replay'],
    [json({ steps: 3, trace: [] }), 'its trace is empty; run without "trace: false"'],
    [json(turn.slice(1)), 'trace[2].parentStep is 0, but that step is missing'],
    [json({ trace: turn, deferred: [7] }), 'deferred[0] must be a job'],
    [json(Array(100_001).fill(0)), 'it has 100001 steps'],
  ]) {
    await chooseFile(page, 'bad.json', content);
    await eventually(page, '[role=alert]').toContain(`bad.json did not open: ${cause}`);
  }
  await title(page).toBe('turn.json 7 steps in 3 waves');
});
