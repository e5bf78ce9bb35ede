import { explainStep, observeTrace, runSettlementCascade } from 'quiesce';
import { expect, it } from 'vitest';
import { chainOf, fullTurn, job, traceOf, turn } from '../tools/trace/traces.js';
import { chooseFile, click, eventually, isInView, measure, PHONE, texts, usePlayground } from './support/playground.js';

const { open } = usePlayground();
const title = (page) => eventually(page, '.timeline h2');

async function show(value, options?) {
  const page = await open('#trace', options);
  await chooseFile(page, 'turn.json', typeof value === 'string' ? value : JSON.stringify(value));
  await title(page).toMatch(/^turn.json/);
  // The graph learns its size, and so what is in view, in the next frame.
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  return page;
}

const find = (page, query) => page.getByLabel('Find a job').fill(query);
const selected = (page) => page.getAttribute('.job[aria-selected=true]', 'id');
const why = async (page) => (await texts(page, '.why > :is(h2, p)')).join(': ');
const arrows = (page) =>
  measure(page, '.sheet path', (paths) => paths.map((path) => path.getAttribute('d').split('M').length - 1));

function limitErrorOf(resolve, options) {
  try {
    runSettlementCascade({}, [{ kind: 'start', key: 'a' }], resolve, options);
  } catch (error) {
    return error;
  }
}

it('draws a bare trace as columns of waves, also with a BOM and CRLF', async () => {
  const page = await show(`\ufeff${JSON.stringify(turn, null, 2)}\n\n`.replaceAll('\n', '\r\n'));
  await title(page).toBe('turn.json 7 steps in 3 waves');
  const lefts = await measure(page, '.job', (jobs) => jobs.map((job) => job.offsetLeft));
  expect(lefts.map((left) => [...new Set(lefts)].indexOf(left))).toEqual(turn.map(({ wave }) => wave));

  await page.getByTitle('gate:west').click();
  expect(await texts(page, '.chain code')).toEqual(['arrival:hero', 'switch:plate', 'gate:west']);
  expect(await arrows(page)).toEqual([3, 0, 2]);
});

it('shows the audit findings and deferred jobs of a whole result', async () => {
  const hits = [1, 2].map((damage) => ({ kind: 'hit', key: 'orc', damage, priority: Infinity }));
  const bleed = ({ damage }, { defer }) => defer({ kind: 'bleed', key: `${damage}` });
  const page = await show(runSettlementCascade({}, hits, bleed, { maxSteps: 9 }));
  expect(await texts(page, '.deferred code')).toEqual(['bleed:1', 'bleed:2']);
  expect(await texts(page, '.findings code')).toEqual(['order_tie']);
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

it('steps through a trace straight after it is pasted, and drops an error at the next action', async () => {
  const page = await open('#trace', { permissions: ['clipboard-write'] });
  async function paste(text) {
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await page.getByLabel('Paste a trace').press('ControlOrMeta+v');
  }
  await paste(JSON.stringify(turn));
  await title(page).toMatch(/^Pasted text/);
  await page.keyboard.press('.');
  expect(await selected(page)).toBe('step-0');

  await paste('[{');
  await eventually(page, '[role=alert]').toContain('it is not JSON');
  await page.keyboard.press('.');
  expect([await selected(page), await texts(page, '[role=alert]')]).toEqual(['step-1', []]);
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
  const markup = '"><img src=x onerror=f()>';
  const odd = { kind: markup, key: markup };
  const trace = traceOf(job('', { ...odd, [markup]: markup }), job('', odd));
  const page = await open('#trace');
  await chooseFile(page, markup, JSON.stringify({ trace, deferred: [odd], nextJob: odd, cycle: [odd] }));
  await title(page).toContain(markup);
  await page.click('#step-0');
  for (const place of ['.job b', '.job code', '.chain', '.fields', '.findings p', '.deferred', '.cycle']) {
    expect((await texts(page, place))[0]).toContain(markup);
  }
  expect(await page.locator('img, [onerror]').count()).toBe(0);
});

it('opens and searches a payload that is nested 100,000 deep', async () => {
  const deep = '['.repeat(100_000) + ']'.repeat(100_000);
  const page = await show(`[{ "step": 0, "wave": 0, "job": { "kind": "a", "key": "b", "deep": ${deep} } }]`);
  await page.click('#step-0');
  await page.click('.fields [aria-expanded=false]');
  expect(await page.locator('.fields [aria-expanded=true]').count()).toBe(1);
  await find(page, 'deep');
  expect(await texts(page, '.search output')).toEqual(['1 of 1']);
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
    [json({ trace: [], paused: { job: turn[0].job, thisWave: [{}] } }), 'paused.format must be'],
    [json([{ ...turn[0], duplicates: [7] }]), 'trace[0].duplicates[0]'],
    [json(turn.slice(1)), 'trace[2].parentStep is 0, but that step is missing'],
    [json({ trace: turn, deferred: [7] }), 'deferred[0] must be a job'],
  ]) {
    await chooseFile(page, 'bad.json', content);
    await eventually(page, '[role=alert]').toContain(`bad.json did not open: ${cause}`);
  }
  await title(page).toBe('turn.json 7 steps in 3 waves');
});

it('finds a job among 50,000 by kind, key, payload or step, and goes from match to match', async () => {
  const trace = chainOf(50_000);
  for (const step of [7, 31_000]) Object.assign(trace[step].job, { kind: 'Hit', unit: { name: 'orc', hp: step } });
  const page = await show(trace);
  for (const [query, step, tally] of [
    ['tick:4999', 4999, '1 of 11'],
    ['#123', 123, '1 of 1'],
    ['49999', 49_999, '1 of 1'],
    ['orc "hp": 31000', 31_000, '1 of 1'],
    ['hit', 7, '1 of 2'],
  ]) {
    await find(page, query);
    expect([await selected(page), ...(await texts(page, '.search output'))]).toEqual([`step-${step}`, tally]);
  }
  await page.keyboard.press('Enter');
  expect(await selected(page)).toBe('step-31000');
  await click(page, 'Next match');
  expect(await selected(page)).toBe('step-7');
  await click(page, 'Previous match');
  expect(await selected(page)).toBe('step-31000');
  await find(page, 'dragon');
  expect(await why(page)).toMatch(/^No match: .*trace: 'full'/);
});

it('finds a job by an item of a list, by a path, and by its step with its name', async () => {
  const keg = job('blast:keg', { tags: ['big', 'fire'], unit: { hp: 3 }, crew: [{ id: 'ann' }], at: { 910: 1 } });
  const others = Array.from({ length: 8 }, (_, n) => job(`aim:${n}`, { hp: 3, fire: true }));
  const page = await show(traceOf(...others, keg));
  const queries = ['tags:fire', 'unit.hp:3', '#8 blast:keg', 'crew.id:ann', 'at.910:1', 'kind:blast', '{"id": "ann"}'];
  const lists = ['tags:["fire"]', '"tags": ["big", "fire"]', 'tags:["fi', 'crew:[{"id":"ann"}]'];
  for (const query of [...queries, ...lists, 'ｋｅｇ']) {
    await find(page, query);
    expect([query, await selected(page), ...(await texts(page, '.search output'))]).toEqual([
      query,
      'step-8',
      '1 of 1',
    ]);
  }
  await find(page, '#7 blast:keg');
  expect(await texts(page, '.search output')).toEqual(['none']);
});

it('puts an exact key first, then an exact value, then the step, then the rest', async () => {
  const trace = chainOf(3000);
  for (const { step, job } of trace) job.key = String(2999 - step);
  Object.assign(trace[5].job, { hp: 30, maxhp: 3 });
  Object.assign(trace[60].job, { hp: 3, gold: 42 });
  const page = await show(trace);
  for (const [query, steps] of [
    ['42', [2957, 60, 42, 57]],
    ['hp:3', [60, 5, 60]],
  ]) {
    await find(page, query);
    for (const step of steps) {
      expect(await selected(page)).toBe(`step-${step}`);
      await page.keyboard.press('Enter');
    }
  }
});

/** Two hits of one name differ, and the first of them waits behind a question. */
function pausedHits(trace) {
  const resolve = ({ kind }, { enqueue, defer, pause }) => {
    if (kind === 'ask') return pause();
    enqueue({ kind: 'ask', key: 'red' });
    for (const damage of [1, 2]) enqueue({ kind: 'hit', key: 'orc', policy: 'once', damage });
    defer({ kind: 'rest', key: 'red' });
  };
  return runSettlementCascade({}, [{ kind: 'play', key: 'card' }], resolve, { maxSteps: 9, trace });
}

it('says which jobs a file leaves out when nothing matches', async () => {
  const page = await open('#trace');
  const limit = limitErrorOf((job, { enqueue }) => enqueue(job), { maxSteps: 5 });
  for (const [name, value, query, gap] of [
    [
      'bare',
      pausedHits('full').trace,
      'hit:orc',
      'A trace alone may leave out jobs that were deferred or still waiting',
    ],
    ['default', pausedHits(true), 'damage:2', "Rejected jobs are listed only with trace: 'full'"],
    ['off', pausedHits(false), 'play:card', 'It does not list the jobs that ran'],
    ['limit', limit, 'hit:orc', 'It does not list the jobs that still waited at the limit'],
  ]) {
    await chooseFile(page, name, JSON.stringify(value));
    await title(page).toContain(name);
    await find(page, query);
    expect(await why(page)).toContain(`No job in this file has all of those words. ${gap}`);
  }
});

it('says that the audit needs a full trace for lost duplicates, and finds one that lost to a waiting job', async () => {
  const page = await show(pausedHits(true));
  expect((await texts(page, '.audit'))[0]).toMatch(/no findings.*needs a full trace/);
  await chooseFile(page, 'full.json', JSON.stringify(pausedHits('full')));
  await title(page).toMatch(/^full.json/);
  const findings = await texts(page, '.audit p');
  expect(findings).toEqual([
    expect.stringMatching(/^hit:orc was accepted for wave 1, and a duplicate from #0 .* job.damage/),
  ]);
  for (const query of ['damage:1', 'damage:2']) {
    await find(page, query);
    expect(await texts(page, '.why .findings p')).toEqual(findings);
  }
});

it("shows a selected job's own finding, and no other", async () => {
  const tie = (name) => [1, 2].map((side) => job(name, { side }));
  const page = await show(traceOf(...tie('hit:elf'), ...tie('hit:orc'), job('rest:all')));
  await click(page, '#3');
  expect(await texts(page, '.findings p')).toEqual([expect.stringMatching(/^2 hit:orc jobs/)]);
  await page.click('#step-4');
  expect(await texts(page, '.findings p')).toEqual([]);
  await click(page, 'Show the whole audit');
  expect(await texts(page, '.findings p')).toHaveLength(2);
});

it('tells twenty rejected jobs of one name apart, and finds fault only with the one that differed', async () => {
  const seeds = Array.from({ length: 21 }, (_, n) => ({ kind: 'step', key: `${n}`, priority: n }));
  const resolve = ({ kind, key }, { enqueue }) =>
    kind === 'step' && enqueue({ kind: 'gate', key: 'east', policy: 'coalesce', hard: key === '20' });
  const page = await show(runSettlementCascade({}, seeds, resolve, { maxSteps: 99, trace: 'full' }));
  await page.click('#step-21');
  await page.click('.duplicates .more button');
  const origins = seeds.slice(1).map(({ key }) => `from step:${key} #${key}, lost to #21`);
  expect(await texts(page, '.duplicates span small')).toEqual(origins);
  await find(page, 'hard:true');
  expect(await texts(page, '.findings p')).toEqual([expect.stringContaining('for wave 1, and a duplicate from #20')]);
  await find(page, 'hard:false');
  await page.keyboard.press('Enter');
  expect([await why(page), await texts(page, '.findings p')]).toEqual([expect.stringContaining('#21 was'), []]);
});

it.each([
  ['by kind', (step) => `${step}`],
  ['by name', () => 'wick'],
])('marks only the chain of a loop %s', async (_, keyAt) => {
  const resolve = ({ isLast }, { step, enqueue }) => {
    if (isLast) return;
    enqueue({ kind: 'fire', key: keyAt(step) });
    enqueue({ kind: 'fire', key: keyAt(step), priority: 1, isLast: true });
  };
  const page = await show(limitErrorOf(resolve, { maxSteps: 7 }));
  const marked = await measure(page, '.job.looping', (jobs) => jobs.map(({ id }) => id));
  expect(marked).toEqual(['step-1', 'step-3', 'step-5']);
  await page.click('.cycle button');
  expect(await selected(page)).toBe('step-5');
});

it('indents nested jobs under their cause, and says in the panel that they are nested', async () => {
  const nests = { play: ['hit', 'expose'], hit: ['thorns'] };
  const resolve = ({ kind, key }, { nest, enqueue }) => {
    for (const effect of nests[kind] ?? []) nest({ kind: effect, key });
    if (kind === 'hit') enqueue({ kind: 'deaths', key });
  };
  const page = await show(runSettlementCascade({}, [{ kind: 'play', key: 'orc' }], resolve, { maxSteps: 9 }));
  const boxes = await measure(page, '.job', (jobs) => jobs.map((job) => [job.offsetLeft, job.offsetTop]));
  const rank = (axis) => boxes.map((box) => new Set(boxes.map((b) => b[axis]).filter((at) => at < box[axis])).size);
  expect([rank(0), rank(1)]).toEqual([
    [0, 1, 2, 1, 3],
    [0, 1, 2, 3, 0],
  ]);
  await page.click('#step-1');
  expect(await arrows(page)).toEqual([1, 2, 1]);
  expect(await texts(page, '.chain li')).toEqual(['play:orc #0', 'hit:orc nested, #1']);
  expect(await texts(page, '.effects li')).toEqual(['thorns:orc nested, #2', 'deaths:orc #4']);
});

it('tells the nested jobs that wait at a pause from the others', async () => {
  const resolve = ({ kind, key }, { nest, enqueue, pause }) => {
    if (kind === 'ask') return pause();
    for (const kind of ['ask', 'hit']) nest({ kind, key });
    enqueue({ kind: 'deaths', key });
  };
  const seeds = ['a', 'b'].map((key) => ({ kind: 'play', key }));
  const page = await show(runSettlementCascade({}, seeds, resolve, { maxSteps: 9 }));
  expect(await texts(page, '.queue li')).toEqual([
    'hit:a wave 0, from play:a #0 nested, waiting',
    'play:b wave 0, from the seeds waiting',
    'deaths:a wave 1, from play:a #0 waiting',
  ]);
});

it('draws the end of a chain of 10,000 nested jobs within a phone, with its depth', async () => {
  const resolve = (_, { step, nest }) => step < 9_999 && nest({ kind: 'tick', key: `${step + 1}` });
  const page = await show(runSettlementCascade({}, [{ kind: 'tick', key: '0' }], resolve, { maxSteps: 10_000 }), PHONE);
  await page.locator('trace-graph').press('End');
  expect(await isInView(page, '#step-9999')).toBe(true);
  expect(await texts(page, '#step-9999 .depth')).toEqual(['9999 deep']);
  expect(await page.locator('trace-graph').evaluate((graph) => graph.scrollWidth - graph.clientWidth)).toBe(0);
  expect(await page.locator('*').count()).toBeLessThan(600);
  expect((await arrows(page))[2]).toBeLessThan(20);
});

it('shows all of a payload, keeps what was closed from job to job, and copies it', async () => {
  const unit = (poison) => ({ name: 'orc '.repeat(60), stats: { hp: 9, armour: 2, speed: 3, luck: 4, poison } });
  const trace = traceOf(job('hit:orc', { unit: unit(1) }), job('hit:orc', { unit: unit(2) }));
  const page = await show(trace, { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.click('#step-0');
  expect(await texts(page, '.fields code')).toEqual([`"${'orc '.repeat(60)}"`, '9', '2', '3', '4', '1']);
  await page.locator('.fields').getByRole('button', { name: 'name' }).click();
  await page.click('#step-1');
  expect(await texts(page, '.fields [aria-expanded=false] span')).toEqual(['name']);
  expect((await texts(page, '.fields li')).at(-1)).toBe('poison 2');
  await click(page, 'Copy as JSON');
  await eventually(page, '.fields header button').toBe('Copied');
  expect(JSON.parse(await page.evaluate('navigator.clipboard.readText()'))).toEqual(trace[1].job);
});

it('opens every "and N more"', async () => {
  const many = (make) => Array.from({ length: 30 }, (_, n) => make(n));
  const last = job('last:a', Object.fromEntries(many((n) => [`field${n}`, n])), ...many((n) => job('tie:all', { n })));
  const deep = many((n) => n).reduce((effect, n) => job(`link:${n}`, {}, effect), last);
  const trace = traceOf(deep, ...many((n) => [1, 2].map((side) => job(`pair:${n}`, { side }))).flat());
  const jobs = many((n) => ({ kind: 'later', key: `${n}` }));
  const page = await show({ trace, deferred: jobs, nextJob: jobs[0], cycle: jobs });
  await find(page, 'last:a');
  for (const [list, length] of [
    ['.cycle', 31],
    ['.chain', 31],
    ['.fields > ul', 30],
    ['.effects > ul', 30],
    ['.deferred > ul', 30],
    ['.audit > ul', 31],
    ['.audit .steps:has(.more)', 30],
  ]) {
    if (list === '.audit > ul') await click(page, 'Show the whole audit');
    const items = page.locator(`${list} > li:not(.more)`);
    expect(await items.count()).toBeLessThan(length);
    await page.click(`${list} > .more button`);
    expect(await items.count()).toBe(length);
  }
});

it('says that the keys of a loop by kind differ, shows its jobs, and selects the one that did not fit', async () => {
  const spread = (_, { step, enqueue }) => enqueue({ kind: step % 2 ? 'fire' : 'spark', key: `${step}`, heat: step });
  const page = await show(limitErrorOf(spread, { maxSteps: 200 }));
  expect((await texts(page, '[role=alert]'))[0]).toContain('the keys differ');
  await page.waitForSelector('#step-199.looping');
  expect(await page.locator('.job:not(.looping)').count()).toBe(0);
  await page.click('[role=alert] p button');
  expect(await why(page)).toBe('Why fire:199 did not run: It was next when the cascade reached its limit.');
  expect((await texts(page, '.chain .line > small')).slice(-2)).toEqual(['#199', 'over the limit']);
  expect(await texts(page, '.fields li')).toEqual(['heat 199']);
});

it('opens a limit error without a trace', async () => {
  const page = await show(limitErrorOf((job, { enqueue }) => enqueue(job), { maxSteps: 50, trace: false }));
  expect((await texts(page, '[role=alert]'))[0]).toMatch(/trace on.*limit of 50 steps with start:a still to run/);
  expect((await texts(page, '.blank'))[0]).toContain('No trace was kept');
});

it('answers why a job never ran, given a full trace', async () => {
  const hit = (damage) => ({ kind: 'hit', key: 'orc', policy: 'once', damage });
  const resolve = ({ damage }, { enqueue, defer }) => damage && (enqueue(hit(9)), defer({ kind: 'bleed', key: 'orc' }));
  const page = await show(runSettlementCascade({}, [hit(1)], resolve, { maxSteps: 9, trace: 'full' }));
  expect(await texts(page, '.audit code')).toEqual(['lost_duplicate']);
  await find(page, 'damage:9');
  expect(await why(page)).toBe(
    'Why hit:orc did not run: Its policy is once, and hit:orc #0 had already been accepted.',
  );
  await page.click('.why p button');
  const rejected = 'hit:orc from hit:orc #0, lost to #0 rejected';
  expect(await texts(page, '.effects li')).toEqual([rejected, 'bleed:orc from hit:orc #0 deferred']);
  expect(await texts(page, '.duplicates li')).toEqual([rejected]);
  await find(page, 'bleed');
  expect(await texts(page, '.chain li')).toEqual(['hit:orc #0', 'bleed:orc from hit:orc #0 deferred']);
  await find(page, 'heal');
  expect(await why(page)).toBe('No match: No job in this file has all of those words.');
});

it.each([true, 'full', false])('opens a paused result, or its `paused` alone, with trace: %s', async (trace) => {
  const resolve = ({ kind }, { enqueue, defer, pause }) => {
    if (kind === 'ask') return pause();
    for (const kind of ['ask', 'draw', 'draw']) enqueue({ kind, key: 'red', policy: 'once' });
    defer({ kind: 'rest', key: 'red' });
  };
  const result = runSettlementCascade({}, [{ kind: 'play', key: 'card' }], resolve, { maxSteps: 9, trace });
  for (const value of [result, result.paused]) {
    const page = await show(value);
    expect(await texts(page, '.notice p')).toEqual(['After 1 step, ask:red asked for an answer.']);
    expect(await texts(page, ':is(.queue, .deferred) li')).toEqual([
      `draw:red wave 1, ${trace ? 'from play:card #0' : 'its cause needs trace: true'} waiting`,
      `rest:red ${trace === 'full' ? 'from play:card #0' : "its cause needs trace: 'full'"} deferred`,
    ]);
    await find(page, 'draw');
    expect(await texts(page, '.chain code')).toEqual(trace ? ['play:card', 'draw:red'] : ['draw:red']);
    expect(await texts(page, '.duplicates li')).toEqual(
      trace === 'full' ? ['draw:red from play:card #0, lost to one that waits rejected'] : [],
    );
  }
});

it('draws an arrow to an effect that is out of view, and lists it', async () => {
  const crowd = Array.from({ length: 99 }, (_, n) => job(`m:${n}`));
  const page = await show(traceOf(job('a:one', {}, job('a:near'), job('z:far')), job('b:two', {}, ...crowd)));
  await page.click('#step-0');
  expect((await arrows(page))[1]).toBe(2);
  await click(page, 'z:far #102');
  expect(await selected(page)).toBe('step-102');
});

it('leaves to a text field what is typed or pasted in it', async () => {
  const page = await show(turn, { permissions: ['clipboard-write'] });
  await page.evaluate(`navigator.clipboard.writeText('pasted')`);
  await page.getByLabel('Find a job').press('ControlOrMeta+v');
  for (const label of ['Find a job', 'Paste a trace']) await page.getByLabel(label).pressSequentially(',.');
  const values = await measure(page, '.paste, [type=search]', (all) => all.map(({ value }) => value));
  expect(values).toEqual([',.', 'pasted,.']);
});

it('says that a file is being read, and ends on the one chosen last', async () => {
  const page = await open('#trace');
  await page.evaluate(() => {
    const { promise, resolve } = Promise.withResolvers();
    const read = File.prototype.arrayBuffer;
    Object.assign(window, { finishReading: resolve });
    File.prototype.arrayBuffer = async function () {
      const bytes = await read.call(this);
      if (this.name === 'large.json') await promise;
      return bytes;
    };
  });
  await chooseFile(page, 'large.json', JSON.stringify(chainOf(99)));
  expect(await texts(page, '.notice')).toEqual(['Opening large.json…']);
  await chooseFile(page, 'small.json', JSON.stringify(turn));
  await title(page).toMatch(/^small.json/);
  await page.evaluate('finishReading()');
  expect(await texts(page, '.timeline h2, .notice')).toEqual(['small.json 7 steps in 3 waves']);
});

it.each([
  [
    'long',
    (side, n) => `dungeon/level-three/${['north', 'south'][side]}/great-hall-of-the-mountain-king/torch-${n}/flame`,
  ],
  ['long Japanese', (side, n) => `地下迷宮の第三階層の${'北南'[side]}側にある山の王の大広間の松明その${'一二'[n]}の炎`],
  ['short Japanese', (side, n) => `第三階層の大広間にある松明の炎${'北南'[side]}${'一二'[n]}`],
])('tells apart %s names that differ anywhere, and cuts none off', async (_, keyOf) => {
  const keys = [0, 1].flatMap((side) => [0, 1].map((n) => keyOf(side, n)));
  const kinds = ['Enter', 'Leave'].map((verb) => `applyEveryStatusEffectOn${verb}OfTheTargetedCell`);
  const page = await show(traceOf(...kinds.flatMap((kind) => keys.map((key) => job(`${kind}:${key}`)))));
  expect([new Set(await texts(page, '.job b')).size, new Set(await texts(page, '.job code')).size]).toEqual([2, 4]);
  const isCut = (all) => all.some((text) => text.scrollWidth > text.clientWidth);
  expect(await measure(page, '.job :is(b, code)', isCut)).toBe(false);
});

it('scrolls to the end, and keeps the focus as the chain changes under it', async () => {
  const page = await show(chainOf(100));
  await click(page, 'To the end');
  await page.click('#step-99');
  await page.getByRole('button', { name: 'tick:92 #92' }).press('Enter');
  expect([await selected(page), ...(await texts(page, ':focus'))]).toEqual(['step-92', 'tick:92 #92']);
  await page.keyboard.press('Escape');
  expect(await page.locator('aside:focus').count()).toBe(1);
});

/** Each of three plays enqueues jobs out of their order, and defers one. A question then stops the first wave. */
function pausedPlays() {
  const resolve = ({ kind, key }, { enqueue, defer, pause }) => {
    if (kind === 'query') return pause();
    enqueue({ kind: 'hit', key: 'orc', by: key });
    if (key === 'c') enqueue({ kind: 'ward', key: 'orc', priority: -1 });
    defer({ kind: 'rest', key: 'all' });
  };
  const seeds = ['play:a', 'play:b', 'play:c', 'query:red', 'tidy:all'].map((name) => job(name).job);
  return runSettlementCascade({}, seeds, resolve, { maxSteps: 9, trace: 'full' });
}

it('lists the jobs of a pause in the order they will run, each with its wave and its cause', async () => {
  const page = await show(pausedPlays());
  const origins = ['from play:a #0', 'from play:b #1', 'from play:c #2'];
  expect(await texts(page, '.queue li')).toEqual([
    'tidy:all wave 0, from the seeds waiting',
    'ward:orc wave 1, from play:c #2 waiting',
    ...origins.map((origin) => `hit:orc wave 1, ${origin} waiting`),
  ]);
  expect(await texts(page, '.deferred li')).toEqual(origins.map((origin) => `rest:all ${origin} deferred`));
});

it('shows the moment of the pause for a job that is still to run', async () => {
  const page = await show(pausedPlays());
  for (const [query, moment, later] of [
    ['paused', 'after #2', 0],
    ['by:a', 'after #2', 0],
    ['deferred', 'after #0', 2],
  ]) {
    await find(page, query);
    expect([await texts(page, '.stepper output'), await page.locator('.job.later').count()]).toEqual([[moment], later]);
  }
});

it('audits a pause on its first job, and points at the waiting jobs that tie', async () => {
  const seeds = [job('ask:red'), job('hit:orc', { n: 1 }), job('hit:orc', { n: 2 })].map(({ job }) => job);
  const page = await show(runSettlementCascade({}, seeds, (_, { pause }) => pause(), { maxSteps: 9 }));
  expect(await texts(page, '.audit .steps li')).toEqual(Array(2).fill('hit:orc wave 0, from the seeds waiting'));
  await page.locator('.audit .steps button').last().click();
  expect(await texts(page, '.fields li')).toEqual(['n 2']);
  expect(await texts(page, '.why .findings > li > code')).toEqual(['order_tie']);
});

it.each([
  ['a chain', explainStep(fullTurn, 3), 'switch:plate rejected', 'from #1 (not in this file), lost to #3'],
  ['a slice', fullTurn.slice(0, 3), 'lamp:hall rejected', 'from #3 (not in this file), lost to #2'],
])('names the step that a rejected job came from, though %s leaves it out', async (_, trace, query, origin) => {
  const page = await show(trace);
  await find(page, query);
  await click(page, 'Previous match');
  expect(await texts(page, '.chain span small')).toEqual([origin]);
});

it('finds jobs by what became of them, and a key in its exact case first', async () => {
  const page = await show(fullTurn);
  for (const [query, tally] of Object.entries({ rejected: '1 of 3', deferred: '1 of 1', 'lamp rejected': '1 of 2' })) {
    await find(page, query);
    expect(await texts(page, '.search output')).toEqual([tally]);
  }
  await chooseFile(page, 'orcs.json', JSON.stringify(traceOf(job('hit:ORC'), job('hit:orc'))));
  await title(page).toMatch(/^orcs/);
  for (const [query, step] of Object.entries({ orc: 1, ORC: 0, 'hit:orc': 1 })) {
    await find(page, query);
    expect(await selected(page)).toBe(`step-${step}`);
  }
});

it('opens a limit error of over 100,000 steps, without the graph', async () => {
  const page = await show(limitErrorOf((job, { enqueue }) => enqueue(job), { maxSteps: 100_001 }));
  expect((await texts(page, '[role=alert]'))[0]).toMatch(/loop: start:a.*100,001 steps with start:a still to run/);
  expect(await texts(page, '.blank')).toEqual(['The graph draws up to 100,000 steps. Find a job to see its causes.']);
  await page.click('.cycle button');
  expect(await why(page)).toBe('Why start:a ran');
});

it("leads an arrow of one seat's trace round the waves that it skips", async () => {
  const trace = traceOf(job('a:seen', {}, job('b:seen'), job('c:hidden', {}, job('d:seen'))));
  const page = await show(observeTrace(trace, (job) => (job.key === 'seen' ? job : undefined)));
  await page.click('#step-2');
  const hidden = await page.locator('path.lit').evaluate((path) => {
    const points = Array.from({ length: path.getTotalLength() - 20 }, (_, at) => path.getPointAtLength(at + 2));
    const onScreen = points.map((point) => point.matrixTransform(path.getScreenCTM()));
    return onScreen.filter(({ x, y }) => document.elementFromPoint(x, y).closest('.job')).length;
  });
  expect([await arrows(page), hidden]).toEqual([[1, 0, 1], 0]);
});

it('marks an endless loop, and not the long chain beside it that met the limit', async () => {
  const resolve = ({ kind }, { step, enqueue }) => {
    if (kind !== 'spin') enqueue({ kind: 'fall', key: `${step}` });
    if (kind !== 'fall') enqueue({ kind: 'spin', key: 'top' });
  };
  const page = await show(limitErrorOf(resolve, { maxSteps: 9 }));
  expect((await texts(page, '[role=alert]'))[0]).toMatch(/This may be a loop: spin:top.* with fall:7 still to run/);
  const marked = await measure(page, '.job.looping', (jobs) => jobs.map(({ title }) => title));
  expect(marked).toEqual(Array(4).fill('spin:top'));
});
