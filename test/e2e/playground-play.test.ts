import { readFile } from 'node:fs/promises';
import { createSubmission, readSession, startSession, submitToSession, verifyReplay } from 'quiesce';
import { expect, it } from 'vitest';
import { vault } from '../../examples/vault/game.js';
import { commandOf, solutions } from '../../examples/vault/solutions.js';
import { chooseFile, click, eventually, texts, usePlayground } from './support/playground.js';

const open = usePlayground();

const RED = { n: 'KeyW', w: 'KeyA', s: 'KeyS', e: 'KeyD', '.': 'KeyE' };
const BLUE = { n: 'ArrowUp', w: 'ArrowLeft', s: 'ArrowDown', e: 'ArrowRight', '.': 'Slash' };

/** Types lines in the notation of `solutions`, a turn at a time. */
async function type(page, ...lines) {
  for (let turn = 0; turn < lines[0].length; turn++) {
    for (const [seat, line] of lines.entries()) {
      const keys = [RED, BLUE][seat];
      await page.keyboard.press(keys[line[turn]] ?? `Shift+${keys[line[turn].toLowerCase()]}`);
    }
  }
}

async function begin(level, mode, options?) {
  const page = await open('', options);
  await click(page, level);
  await click(page, mode);
  return page;
}

const status = async (page) => (await texts(page, '[role=status]'))[0];
const digest = (page) => page.textContent('#digest');
const cellOf = (page, piece) => page.getAttribute(`[data-piece=${piece}]`, 'data-at');
const isOpen = async (page, cell) => (await page.locator(`[data-cell=${cell}] [data-on]`).count()) === 1;
const chain = (page) => texts(page, '.chain code');

async function saveReplay(page) {
  const [download] = await Promise.all([page.waitForEvent('download'), click(page, 'Save replay')]);
  return readFile(await download.path(), 'utf8');
}

it('plays to a win by keyboard, and goes on to the next level', async () => {
  const page = await open();
  const [line] = solutions.foyer.solo;
  await type(page, line);
  expect(await status(page)).toBe(`Won in ${line.length} turns.`);
  await click(page, 'Next level');
  expect(await texts(page, '.levels [aria-pressed=true]')).toEqual(['carousel']);
});

it('plays to a win by touch on a phone, with nothing wider than the screen', async () => {
  const page = await begin('chain', 'Alone', { viewport: { width: 360, height: 740 }, hasTouch: true });
  for (const letter of solutions.chain.solo[0]) {
    if (/[A-Z]/.test(letter)) await page.getByRole('button', { name: 'Throw' }).tap();
    const name = { n: 'north', e: 'east', s: 'south', w: 'west', '.': 'wait' }[letter.toLowerCase()];
    await page.getByRole('button', { name, exact: true }).tap();
  }
  expect(await status(page)).toMatch(/^Won/);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
});

it('shows one seat as pending, and moves nobody until the other has chosen', async () => {
  const page = await begin('foyer', 'Two seats');
  await type(page, 'es');
  expect(await status(page)).toBe('Pending: red has chosen; waiting for blue.');
  expect(await texts(page, '.badge')).toEqual(['pending', 'to move']);
  expect(await cellOf(page, 'thief1')).toBe('b2');

  await page.keyboard.press(BLUE.e);
  expect(await status(page)).toBe('Turn 1 resolved.');
  expect([await cellOf(page, 'thief1'), await cellOf(page, 'thief2')]).toEqual(['c2', 'c4']);
});

it('lets a bot play the second seat', async () => {
  const page = await begin('foyer', 'With a bot');
  await type(page, 'e..');
  const replay = JSON.parse(await saveReplay(page));
  expect(replay.turns.map(({ intents }) => intents.length)).toEqual([2, 2, 2]);
  expect(verifyReplay(vault, replay)).toMatchObject({ ok: true, turns: 3 });
});

it('shows a refusal, which spends no turn', async () => {
  const page = await open();
  await type(page, 'n');
  expect(await status(page)).toBe('Refused: red is stopped by the wall.');
  await type(page, 'e');
  expect(await status(page)).toBe('Turn 1 resolved.');
});

it('steps through a turn, and the board follows job by job', async () => {
  const page = await begin('chain', 'Two seats');
  await type(page, ...solutions.chain.duo);
  expect(await texts(page, '.deferred li')).toEqual(['fuse:barrel1']);

  await click(page, 'To the start');
  const barrels = page.locator('[data-piece^=barrel]');
  expect(await barrels.count()).toBe(4);
  const seen = [];
  while (!(await isOpen(page, 'f7')) && seen.length < 30) {
    await page.keyboard.press('.');
    seen.push(`${(await chain(page)).at(-1)} ${await barrels.count()}`);
  }
  expect(seen.filter((line) => /^(blast|gate)/.test(line))).toEqual([
    'blast:barrel2 3',
    'blast:barrel3 2',
    'blast:barrel4 1',
    'gate:f7 1',
  ]);
  await click(page, 'Previous job');
  expect(await isOpen(page, 'f7')).toBe(false);
});

it('answers why a gate opened in one click, and lights up those jobs and cells', async () => {
  const page = await begin('chain', 'Two seats');
  await type(page, ...solutions.chain.duo);
  await click(page, 'Explain gate f7');
  const causes = ['fly:c4', 'blast:barrel2', 'blast:barrel3', 'blast:barrel4', 'switch:e6', 'gate:f7'];
  expect(await chain(page)).toEqual(causes);
  expect(await page.locator('.job.lit').evaluateAll((jobs) => jobs.map((job) => job.title))).toEqual(causes);
  expect(await page.locator('.mark.lit, .mark.selected').count()).toBe(causes.length);

  await page.getByTitle('blast:barrel2').click();
  expect(await chain(page)).toEqual(causes.slice(0, 2));
});

it('explains a turn by keyboard alone', async () => {
  const page = await open();
  async function tabTo(selector) {
    for (let presses = 0; presses < 80; presses++) {
      await page.keyboard.press('Tab');
      if (await page.locator(`${selector}:focus`).count()) return;
    }
    throw new Error(`Tab never reaches ${selector}`);
  }
  await tabTo('.blank button');
  await page.keyboard.press('Enter');
  await tabTo('[aria-label="Explain switch e6"]');
  await page.keyboard.press('Enter');
  expect((await chain(page)).at(-1)).toBe('switch:e6');
  await tabTo('trace-graph');
  await page.keyboard.press('ArrowLeft');
  expect((await chain(page)).at(-1)).toBe('blast:barrel4');
  await page.keyboard.press('Escape');
  expect(await chain(page)).toEqual([]);
});

it('names the cycle of the miswired level, and leaves the game as it was', async () => {
  const page = await begin('miswired', 'Two seats');
  await type(page, 'e', '.');
  const before = await digest(page);
  await type(page, 'e', '.');
  expect((await texts(page, '.cycle code')).sort()).toEqual(['beam:a5', 'eye:e5']);
  expect(await status(page)).toBe('Turn 2 hit the limit, and was not played.');
  expect([await digest(page), await cellOf(page, 'thief1'), await isOpen(page, 'c5')]).toEqual([before, 'c2', false]);

  await type(page, 's', '.');
  expect([await status(page), await cellOf(page, 'thief1')]).toEqual(['Turn 2 resolved.', 'c3']);
});

it('reaches the same digest as Node on every turn, dice included', async () => {
  const [line] = solutions.powder.solo;
  const page = await begin('powder', 'Alone');
  const start = startSession(vault, { sessionId: 'node', config: { level: 'powder', seats: ['red'] }, seed: 1 });
  let session = start;
  // Through the gas, and on while dizzy, when steps are rolled for.
  for (const letter of line) {
    const view = readSession(vault, session, 'red');
    const dizzy = view.turn.units.some((unit) => unit.dizzy > 0);
    const move = dizzy ? 's' : letter;
    const command = commandOf(view.turn, 'red', move);
    if (!vault.isCommandLegal(session.state, 'red', command)) break;
    const outcome = submitToSession(vault, session, createSubmission(view, 'red', `${view.revision}`, command));
    session = outcome.session;
    await type(page, move);
    expect(await digest(page)).toBe(outcome.turn.digest);
  }
  expect(session.state.random).not.toEqual(start.state.random);
});

it('saves a replay, loads it as Windows would save it, and goes back through its turns', async () => {
  const first = await begin('chain', 'Two seats');
  await type(first, ...solutions.chain.duo);
  const saved = await saveReplay(first);

  const page = await open();
  await chooseFile(page, 'chain.json', `\ufeff${JSON.stringify(JSON.parse(saved), null, 2).replaceAll('\n', '\r\n')}`);
  await eventually(page, '[role=status]').toMatch(/^Won/);
  expect(await saveReplay(page)).toBe(saved);

  const digests = JSON.parse(saved).turns.map((turn) => turn.digest);
  await click(page, 'Turn back');
  expect(await digest(page)).toBe(digests.at(-2));
  await click(page, 'Turn forward');
  expect(await digest(page)).toBe(digests.at(-1));
});

it('refuses a replay that does not verify, and keeps the game in play', async () => {
  const page = await open();
  await type(page, 'ee');
  const replay = JSON.parse(await saveReplay(page));
  replay.turns[1].intents[0].command.direction = 'south';
  await chooseFile(page, 'edited.json', JSON.stringify(replay));
  await eventually(page, '[role=status]').toMatch(/^edited.json did not load: .*digest.*\(at revision 1\)\.$/);
  await chooseFile(page, 'trace.json', '{ "trace": [] }');
  await eventually(page, '[role=status]').toBe(
    'trace.json did not load: it is no replay; a trace goes in "Open a trace".',
  );
  expect(await cellOf(page, 'thief1')).toBe('d2');
});

it('follows the system between light and dark, until it is switched', async () => {
  const page = await open('', { colorScheme: 'dark' });
  const background = () => page.evaluate('getComputedStyle(document.documentElement).backgroundColor');
  const dark = await background();
  await page.emulateMedia({ colorScheme: 'light' });
  expect(await background()).not.toBe(dark);
  await click(page, 'Light or dark');
  expect(await background()).toBe(dark);
});
