import { readFile } from 'node:fs/promises';
import {
  amendSession,
  createReplay,
  createSubmission,
  readSession,
  startSession,
  submitToSession,
  verifyReplay,
} from 'quiesce';
import { expect, it } from 'vitest';
import { levels, vault } from '../../examples/vault/game.js';
import { commandOf, solutions } from '../../examples/vault/solutions.js';
import { openInFirefox } from './support/firefox.js';
import { chooseFile, click, eventually, measure, PHONE, texts, usePlayground } from './support/playground.js';

const { open, address } = usePlayground();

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

async function playWithBot(page, line) {
  for (const letter of line) {
    await type(page, letter);
    await eventually(page, '[role=status]').not.toMatch(/^Pending/);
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

it('plays to a win in Firefox, explains it, and lets the bot move', async () => {
  const page = await openInFirefox(address());
  const said = () => page.$eval('[role=status]', (line) => line.textContent);
  await page.click('.levels button:nth-child(5)');
  for (const letter of solutions.chain.solo[0]) {
    if (/[A-Z]/.test(letter)) await page.click('.pad [aria-pressed]');
    await page.keyboard.press(RED[letter.toLowerCase()]);
  }
  expect(await said()).toBe('Won in 12 turns.');
  await page.click('[aria-label="Explain gate f7"]');
  expect(await said()).toBe('gate f7 opens, because switch e6 turns on.');
  expect(await page.$eval('.job[aria-selected=true]', (job) => job.title)).toBe('gate:f7');

  await page.click('[aria-label=Players] button:last-child');
  await page.keyboard.press(RED['.']);
  await expect.poll(said, { timeout: 60_000 }).toMatch(/^Turn 1:(?!.*The bot waited)/);
});

it('shows one seat as pending, and moves nobody until the other has chosen', async () => {
  const page = await begin('foyer', 'Two seats');
  await type(page, 'es');
  expect(await status(page)).toBe('Pending: red has chosen; waiting for blue.');
  expect(await texts(page, '.badge')).toEqual(['pending', 'to move']);
  expect(await cellOf(page, 'thief1')).toBe('b2');

  await page.keyboard.press(BLUE.e);
  expect(await status(page)).toBe('Turn 1: red moves to c2; blue moves to c4.');
  expect([await cellOf(page, 'thief1'), await cellOf(page, 'thief2')]).toEqual(['c2', 'c4']);
});

it.each(levels.map(({ id }) => id))('lets a bot play the second seat of %s', async (level) => {
  const page = await begin(level, 'With a bot');
  await playWithBot(page, '..');
  expect(await status(page)).not.toContain('The bot waited');
  const replay = JSON.parse(await saveReplay(page));
  expect(replay.turns.map(({ intents }) => intents.length)).toEqual([2, 2]);
  expect(verifyReplay(vault, replay)).toMatchObject({ ok: true, turns: 2 });
});

it('names the loop that the bot meets on the miswired level, and plays on', async () => {
  const page = await begin('miswired', 'With a bot');
  await playWithBot(page, 'e');
  expect(await status(page)).toMatch(/^Turn 1: red moves to c2. The bot waited, .* loops \((beam:a5|eye:e5| → ){3}\)/);
  await playWithBot(page, 'e');
  expect((await texts(page, '.cycle code')).sort()).toEqual(['beam:a5', 'eye:e5']);
});

it('lets the bot think in a worker, drops keys meanwhile, and drops its answer if the game moved on', async () => {
  const page = await begin('foyer', 'With a bot');
  const holdKey = `for (let n = 0; n < 45; n++) document.body.dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyE', bubbles: true }));`;
  await page.evaluate(holdKey);
  await eventually(page, '[role=status]').toMatch(/^Turn 1:/);
  expect(page.workers()).toHaveLength(1);

  await page.evaluate(`${holdKey} document.querySelector('[aria-label="Restart"]').click()`);
  await playWithBot(page, 's');
  const { turns } = JSON.parse(await saveReplay(page));
  expect(turns.map(({ intents }) => intents[1].command)).toEqual([{ verb: 'step', direction: 'south' }]);
});

it('loses no game to a click on a level, a mode or Restart', async () => {
  const page = await begin('foyer', 'Two seats');
  await type(page, 'ee', '..');
  const before = await digest(page);
  for (const clicks of [
    ['foyer'],
    ['Two seats'],
    ['With a bot'],
    ['Alone', 'Two seats'],
    ['chain', 'foyer'],
    ['Restart', 'Turn forward', 'Turn forward'],
  ]) {
    for (const name of clicks) await click(page, name);
    expect(await digest(page)).toBe(before);
  }
});

it('keeps a game of its own beside each replay that is loaded over it', async () => {
  const page = await begin('foyer', 'With a bot');
  await playWithBot(page, '.');
  const saved = await saveReplay(page);
  await click(page, 'Two seats');
  await type(page, 'e', '.');
  await type(page, 's');
  const before = [await digest(page), await status(page)];
  for (const name of ['first.json', 'again.json']) {
    await chooseFile(page, name, saved);
    await eventually(page, '.games button').toBe(`Your game, 2 turns\n${name}, 1 turn`);
  }
  // The bot of the replay must not answer the move that is pending here.
  await click(page, 'Your game, 2 turns');
  expect([await digest(page), await status(page)]).toEqual(before);
  expect(await texts(page, '[aria-label=Players] [aria-pressed=true]')).toEqual(['Two seats']);
});

it('keeps a game that was played on from the demonstration, when that runs again', async () => {
  const page = await open();
  await click(page, 'Show me a chain reaction');
  await click(page, 'Restart');
  await type(page, 'n', 'n');
  const before = await digest(page);
  for (let round = 0; round < 2; round++) {
    await click(page, 'foyer');
    await click(page, 'Show me a chain reaction');
    expect(await texts(page, '.games button')).toEqual(['Demonstration, 1 turn', 'Demonstration, 9 turns']);
  }
  await click(page, 'Demonstration, 1 turn');
  expect(await digest(page)).toBe(before);
});

it('goes back to playing alone after the demonstration, or a replay for two, was only watched', async () => {
  const page = await open();
  await click(page, 'Show me a chain reaction');
  const saved = await saveReplay(page);
  await click(page, 'foyer');
  await type(page, 'e');
  expect(await status(page)).toBe('Turn 1: red moves to c2.');
  await chooseFile(page, 'two.json', saved);
  await eventually(page, '[role=status]').toMatch(/^Won/);
  await click(page, 'foyer');
  expect(await status(page)).toBe('Turn 1: red moves to c2.');
});

it('saves the whole of a bot game after turning back, and goes on with the bot once it is loaded', async () => {
  const first = await begin('foyer', 'With a bot');
  await playWithBot(first, '..');
  await click(first, 'Turn back');
  expect(await status(first)).toMatch(/A move now replaces 1 later turn\.$/);

  const page = await open();
  await chooseFile(page, 'bot.json', await saveReplay(first));
  await eventually(page, '.clock').toBe('Turn 2 of 80');
  await playWithBot(page, '.');
  expect(await texts(page, '.clock, .choices [aria-pressed=true]')).toEqual(['foyer', 'With a bot', 'Turn 3 of 80']);
});

it('keeps the goal in view, and says what happened', async () => {
  const page = await begin('foyer', 'Two seats');
  await type(page, 's', 'n');
  expect(await status(page)).toBe('Turn 1: red and blue collided at b3.');
  expect(await texts(page, '.goal')).toEqual(['1 relic down the chute, then exit']);
});

it('gives a fuse one number, from the job that lit it, and tells where a dizzy step went', async () => {
  const page = await begin('powder', 'Alone');
  await type(page, 'sseee');
  await page.getByTitle('burn:barrel1').click();
  expect(await texts(page, '.fuse')).toEqual(['4']);
  await page.keyboard.press(',');
  expect(await texts(page, '.fuse')).toEqual([]);
  await type(page, 'e');
  await page.getByTitle('fuse:barrel1').click();
  expect([await status(page), ...(await texts(page, '.fuse'))]).toEqual(['the fuse of barrel1 burns (3 to go).', '3']);

  await type(page, 'ennses.eenewe');
  expect(await status(page)).toBe('No turn spent: red staggered west into the wall.');
});

it("answers a barrel's cell with its own blast, and finds a job that did not run", async () => {
  const page = await open();
  await click(page, 'Show me a chain reaction');
  for (const [cell, barrel] of Object.entries({ f4: 'barrel2', g5: 'barrel3', f6: 'barrel4' })) {
    await click(page, `Explain floor ${cell}`);
    expect((await chain(page)).at(-1)).toBe(`blast:${barrel}`);
  }
  await page.getByLabel('Find a job').pressSequentially('fuse:barrel1');
  expect(await texts(page, '.why h2')).toEqual(['Why fuse:barrel1 did not run']);
});

it('opens the rest of what happened', async () => {
  const page = await begin('chain', 'Two seats');
  await type(page, ...solutions.chain.duo);
  await page.click('.story .more button');
  expect((await texts(page, '.story .line')).at(-1)).toMatch(/^everyone is out/);
});

it('says why a stagger into a wall spent the turn of two seats', async () => {
  const page = await begin('powder', 'Two seats');
  await type(page, 'sseeeeennses.eenewe', '.'.repeat(19));
  expect(await status(page)).toMatch(/^Turn 19: red staggered west into the wall.* blue's command spent the turn\.$/);
});

it('goes back and forward by whole turns, past staggers that spent none', async () => {
  const page = await begin('powder', 'Alone');
  await type(page, 'sseeeeennses.eeneennns');
  expect(await status(page)).toMatch(/^No turn spent/);
  const clocks = await texts(page, '.clock');
  for (const name of ['Turn back', 'Turn back', 'Turn forward', 'Turn forward']) {
    await click(page, name);
    clocks.push(...(await texts(page, '.clock')));
  }
  expect(clocks).toEqual([20, 19, 18, 19, 20].map((turn) => `Turn ${turn} of 100`));
  expect(await page.getByLabel('Turn forward').getAttribute('aria-disabled')).toBe('true');
  await click(page, 'Restart');
  expect(await status(page)).toBe('A move now replaces 20 later turns.');
});

it('takes back only the pending move, on the first turn too', async () => {
  const page = await begin('foyer', 'Two seats');
  for (const turn of [0, 1]) {
    await type(page, 's');
    await click(page, 'Turn back');
    expect(await texts(page, '.clock, .badge')).toEqual([`Turn ${turn} of 80`, 'to move', 'to move']);
    await type(page, 'e', 'e');
  }
  expect(await cellOf(page, 'thief1')).toBe('d2');
});

it('names a crate that cannot be pushed', async () => {
  const page = await open();
  await type(page, 'seee');
  expect(await status(page)).toMatch(/^Refused: red cannot push the crate into the wall\./);
});

it.each([
  ['powder', 'eeee..', 'Lost: red fell, hurt by the laser.'],
  ['chain', '.'.repeat(40), 'Lost: time ran out after 40 turns.'],
])('says how %s was lost, and offers to try again', async (level, line, said) => {
  const page = await begin(level, 'Alone');
  await type(page, line);
  expect(await status(page)).toBe(said);
  await click(page, 'Try again');
  await type(page, '.');
  expect(await status(page)).toMatch(/^Turn 1:/);
});

it('asks for a direction after "Throw", unless there is nothing to throw', async () => {
  const page = await begin('chain', 'Alone', PHONE);
  const tapThrow = () => page.getByRole('button', { name: 'Throw' }).tap();
  await tapThrow();
  expect(await status(page)).toBe('Refused: red has nothing to throw.');
  await type(page, 's');
  await tapThrow();
  expect(await status(page)).toBe('Throwing: choose a direction for red.');
  await tapThrow();
  expect(await status(page)).toMatch(/^Turn 1:/);
});

it('shows a refusal, which spends no turn', async () => {
  const page = await open();
  await type(page, 'n');
  expect(await status(page)).toBe('Refused: red is stopped by the wall.');
  await type(page, 'e');
  expect(await status(page)).toBe('Turn 1: red moves to c2.');

  // Whichever came last is answered: a refusal, or a question about the board.
  for (let round = 0; round < 2; round++) {
    await type(page, 'n');
    expect(await status(page)).toMatch(/^Refused/);
    await click(page, 'Explain floor c2');
    expect(await status(page)).toBe('red moves to c2.');
  }
});

it('steps through a turn, and the board follows job by job', async () => {
  const page = await begin('chain', 'Two seats');
  await type(page, ...solutions.chain.duo);
  expect(await texts(page, '.deferred code')).toEqual(['fuse:barrel1']);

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
  expect(await measure(page, '.job.lit', (jobs) => jobs.map((job) => job.title))).toEqual(causes);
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
  expect(await status(page)).toBe('Turn 2 was not played: it loops (eye:e5 → beam:a5).');
  expect([await digest(page), await cellOf(page, 'thief1'), await isOpen(page, 'c5')]).toEqual([before, 'c2', false]);

  await type(page, 's', '.');
  expect([await status(page), await cellOf(page, 'thief1')]).toEqual(['Turn 2: red moves to c3.', 'c3']);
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
  await eventually(page, '[role=status]').toMatch(/^edited.json did not open: at turn 2, .*the record may be damaged/);
  await click(page, 'Turn back');
  expect(await status(page)).toMatch(/^Turn 1:/);
  await click(page, 'Turn forward');
  await chooseFile(page, 'trace.json', '{ "trace": [] }');
  await eventually(page, '[role=status]').toBe(
    'trace.json did not open: it is no replay; a trace goes in "Open a trace".',
  );
  const start = startSession(vault, { sessionId: 'node', seed: 1 });
  const { turn } = amendSession(vault, start, { ...start.state, limit: 5 });
  await chooseFile(page, 'amended.json', JSON.stringify(createReplay(start, [turn])));
  await eventually(page, '[role=status]').toContain('amended.json did not open: it was amended');
  expect(await cellOf(page, 'thief1')).toBe('d2');
});

it('says that a turn is missing or doubled, until the next action', async () => {
  const page = await open();
  await type(page, 'eesse');
  const replay = JSON.parse(await saveReplay(page));
  const [missing, doubled] = [replay.turns.toSpliced(3, 1), replay.turns.toSpliced(3, 0, replay.turns[2])];
  for (const [turns, action] of [
    [missing, () => page.click('#step-0')],
    [doubled, () => page.keyboard.press('Escape')],
    [missing, () => page.keyboard.press('.')],
  ]) {
    await chooseFile(page, 'cut.json', JSON.stringify({ ...replay, turns }));
    await eventually(page, '[role=status]').toMatch(
      /^cut.json did not open: at turn 4, .*a turn is missing or doubled\.$/,
    );
    await page.click('[role=status]', { clickCount: 3 });
    await page.keyboard.press('ControlOrMeta+c');
    expect(await status(page)).toMatch(/^cut.json/);
    await action();
    expect(await status(page)).toContain('red moves to');
  }
});

it('says which field a damaged replay lacks', async () => {
  const page = await open();
  await type(page, 'ees');
  const replay = JSON.parse(await saveReplay(page));
  delete replay.turns[2].intents[0].command;
  await chooseFile(page, 'cut.json', JSON.stringify(replay));
  await eventually(page, '[role=status]').toBe('cut.json did not open: at turn 3, intents[0].command is missing.');
});

it('traces a ride back to the throw or the step that began it, whoever else moves', async () => {
  const page = await begin('carousel', 'Alone');
  await type(page, 'eeews.nssN');
  await click(page, 'Explain belt f2');
  expect((await chain(page)).slice(0, 2)).toEqual(['fly:f6', 'arrive:f4']);
  // The battery is still going round.
  await type(page, 'nn');
  await page.getByLabel('Find a job').fill('ride:thief1');
  expect(await status(page)).toBe('the belt at f4 pulls red, because red moves to f4.');
});

it("keeps a seat's throw aimed while the other seat moves, aims or is refused", async () => {
  const page = await begin('chain', 'Two seats');
  await type(page, 'se', '..');
  for (const blue of ['w', 'e']) {
    if (blue === 'w') await click(page, 'Throw');
    await page.keyboard.press(BLUE[blue]);
    expect(await texts(page, '.thief1 [aria-pressed=true]')).toEqual(['Throw']);
  }
  await type(page, 'w');
  expect(await status(page)).toMatch(/^Turn 3: the battery flies west from c6/);
  expect(await texts(page, '.pad [aria-pressed=true]')).toEqual([]);
});

it('takes a move by its position, whatever its key types, and still steps through a turn', async () => {
  const page = await begin('foyer', 'Two seats');
  const press = (code, key) => page.dispatchEvent('main', 'keydown', { code, key });
  await type(page, 's', '.');
  // North on Dvorak, and wait on a Russian layout.
  await press('KeyW', ',');
  await press('Slash', '.');
  expect(await status(page)).toBe('Turn 2: red moves to b2.');
  await press('Period', 'ю');
  expect(await texts(page, '.stepper output')).toEqual(['after #0']);
  await press('Comma', 'б');
  expect(await texts(page, '.stepper output')).toEqual(['start']);
});

it('says when a level can no longer be won, and that an exit is the wrong one', async () => {
  const page = await open();
  await type(page, 'see');
  expect(await status(page)).toBe('Turn 3: red moves to d3. A relic is out of reach for good: turn back, or restart.');
  await click(page, 'Restart');
  await type(page, `${solutions.foyer.solo[0].slice(0, -1)}e.`);
  expect(await status(page)).toMatch(/\. That is the wrong exit for red, whose own is at b8\.$/);
});

it('shows the board and the status of the start of a turn that won', async () => {
  const page = await begin('chain', 'Alone');
  await type(page, ...solutions.chain.solo);
  await click(page, 'To the start');
  expect(await texts(page, '.status')).toEqual(['The start of the turn: the moves are made, and no job has run.']);
  expect(await page.locator('.piece .relic').count()).toBe(1);
  await click(page, 'To the end');
  expect([await status(page), await page.locator('.piece .relic').count()]).toEqual(['Won in 12 turns.', 0]);
});

it('offers no next level after the miswired one', async () => {
  const page = await begin('miswired', 'Alone');
  await type(page, 'seeeeeneswssw');
  expect(await texts(page, '.status')).toEqual([expect.stringMatching(/^Won in \d+ turns\.$/)]);
});

it('ends the news of gas with one full stop', async () => {
  const page = await begin('powder', 'Alone');
  await type(page, 'sseeeeennses.eene');
  expect(await status(page)).toMatch(/: gas makes red dizzy\.$/);
});
