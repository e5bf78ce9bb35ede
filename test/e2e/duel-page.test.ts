/** The page of `npm run serve`, played in Chromium. */
import getPort from 'get-port';
import pg from 'pg';
import { chromium } from 'playwright-core';
import { createHost, GameRegistry, playout, postgresStore } from 'quiesce';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { duel } from '../../examples/duel/game.js';
import { openTokens } from '../../examples/server/tokens.js';
import { click, eventually, findChromium, hardToRead, texts } from './support/playground.js';
import { startPostgres } from './support/postgres.js';
import { startServer } from './support/server.js';

const PHONE = { viewport: { width: 360, height: 780 } };

let browser, postgres;
beforeAll(async () => {
  [browser, postgres] = await Promise.all([chromium.launch({ executablePath: findChromium() }), startPostgres()]);
});
afterAll(() => Promise.all([browser?.close(), postgres?.stop()]));

/** The test fails if the server logs an error, a page throws, or a request's URL has a token or leaves the server. */
async function serve(settings = {}) {
  const PORT = `${await getPort({ host: '127.0.0.1' })}`;
  const env = { DATABASE_URL: await postgres.createDatabase(), PORT, ...settings };
  const url = `http://127.0.0.1:${PORT}`;
  const [servers, contexts, problems] = [[], [], []];
  const start = async () => void servers.push(await startServer('examples/server/main.ts', env));
  const kill = () => servers.at(-1).stop('SIGKILL');
  await start();
  onTestFinished(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    await kill();
    expect([...problems, ...servers.map((server) => server.log())].filter(Boolean)).toEqual([]);
  });

  async function open(link = url, options = {}) {
    contexts.push(await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options }));
    const page = await contexts.at(-1).newPage();
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('dialog', (dialog) => dialog.accept());
    page.on('request', (request) => {
      const [address] = request.url().split('#');
      if (!address.startsWith(url) || /[\w-]{43}/.test(address)) problems.push(address);
    });
    await page.goto(link);
    return page;
  }

  /** The server lets no client choose the seed, so this goes to its database. */
  async function deal(seed) {
    const db = new pg.Pool({ connectionString: env.DATABASE_URL });
    const registry = new GameRegistry();
    registry.register(duel);
    const host = createHost({ registry, store: postgresStore(db) });
    const { sessionId, seats } = await host.create({ game: duel.id, version: duel.version, seed });
    const tokens = await (await openTokens(db)).issue(sessionId, seats);
    await db.end();
    return seats.map((seat) => `${url}/#${sessionId}/${seat}/${tokens[seat]}`);
  }
  return { url, start, kill, open, deal };
}

const status = (page) => eventually(page, '.status');
const alert = (page) => eventually(page, '.alert');
/** The first line of each entry, oldest first. */
const moves = async (page, entry = 'li') => (await texts(page, `.log ${entry} p:first-child`)).reverse();

async function expectReadable(...pages) {
  for (const page of pages) {
    expect(await page.evaluate(hardToRead)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  }
}

/** A click waits until its button is enabled, and so for the seat's turn. */
async function play(page, move) {
  if (move === 'pass') return click(page, 'Pass');
  if (move.card) await page.locator(`.hand .${move.card}`).first().click();
  await page
    .locator('.lanes button')
    .nth(move.lane ?? move.target)
    .click();
}

it('plays a whole game in two browsers, through a curse, a killed server, a lost network and a reload', async () => {
  const seed = 55; // Here a curse asks south in north's turn, so north can miss two moves in a row.
  const bots = ({ legalCommands }) => legalCommands[0];
  const { replay, state } = playout(duel, { seed, bots, record: true });
  const intents = replay.turns.map((turn) => turn.intents[0]);
  const site = await serve();
  const links = await site.deal(seed);
  const pages = { north: await site.open(links[0]), south: await site.open(links[1], PHONE) };
  const { north, south } = pages;
  let played = 0;
  const playNext = () => play(pages[intents[played].participantId], intents[played++].command);
  const allSee = async () => {
    for (const page of [north, south]) await expect.poll(() => moves(page), { timeout: 60_000 }).toHaveLength(played);
  };
  async function playUntil(isDone) {
    while (!isDone()) await playNext().then(allSee);
  }

  await playUntil(() => played === 2);
  await eventually(south, '.theirs .clock.running').toMatch(/^4:\d\d$/);
  expect(await texts(south, '.mine .clock')).toEqual(['5:00']);

  await site.kill();
  for (const page of [north, south]) await alert(page).toMatch(/^Offline/);
  await playNext();
  await status(north).toContain('Sending…');
  await expectReadable(north, south);
  await site.start();
  await allSee();
  for (const page of [north, south]) await alert(page).toBe('');

  await playUntil(() => intents[played].command.target !== undefined);
  await status(south).toContain('Choose a creature of yours');
  await status(north).toContain('South is choosing');
  await expectReadable(north, south);

  expect(await texts(south, '.mine .loss')).toEqual(['−3']);

  await north.context().setOffline(true);
  await alert(north).toMatch(/^Offline/);
  await playNext();
  await status(south).toContain('Your turn');
  await playNext();
  await status(south).toContain('North is to move');
  expect(await moves(north)).toHaveLength(played - 2);
  await north.context().setOffline(false);
  await allSee();
  const missed = ['South bore the witch’s curse.', expect.stringMatching(/^South played/)];
  expect(await moves(north, '.new')).toEqual(missed);

  const story = await texts(north, '.log li');
  await north.reload();
  await allSee();
  expect([await texts(north, '.log li'), await moves(north, '.new')]).toEqual([story, missed]);

  await playUntil(() => played === intents.length);
  const { sides } = state.board;
  expect(await texts(north, '.life b')).toEqual([`${sides.south.life}`, `${sides.north.life}`]);
  await status(duel.scores(state).north === 1 ? north : south).toContain('You win');
}, 300_000);

it('invites a friend, who resigns out of turn although a move crosses the resignation', async () => {
  const site = await serve();
  const north = await site.open();
  await expectReadable(north);
  await click(north, 'Play a friend');
  const south = await site.open(await north.getByLabel('Send your friend').inputValue(), PHONE);
  await status(south).toContain('North is to move');
  expect(await south.locator('.invite').count()).toBe(0);
  await expectReadable(north, south);

  const crossed = async (route) => {
    await play(north, 'pass');
    await status(north).toContain('You passed');
    await route.continue();
  };
  await south.route('**/actions', crossed, { times: 1 });
  await click(south, 'Resign');
  await status(north).toBe('South resigned. You win.');
  await status(south).toBe('You resigned. North wins.');
  expect(await moves(south)).toEqual(['North passed.', 'You resigned.']);
});

it('plays the bot from the keyboard, through a restart and a reload', async () => {
  const site = await serve();
  const page = await site.open();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Tab', 'Tab', 'Enter');
  await status(page).toContain('Your turn');
  // Past the link and three lanes to the hand. Picking a card then moves on to the first free lane.
  await press('Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter', 'Tab', 'Enter');
  await status(page).toMatch(/^The bot .* Your turn/);
  expect((await moves(page))[0]).toMatch(/^You played an? \w+ in lane 2\.$/);
  expect(await page.locator('.hand :focus').count()).toBe(1);

  await site.kill();
  await alert(page).toMatch(/^Offline/);
  await site.start();
  await alert(page).toBe('');
  await page.reload();
  await play(page, 'pass');
  await expect
    .poll(async () => (await moves(page)).slice(2, 4), { timeout: 60_000 })
    .toEqual(['You passed.', expect.stringMatching(/^The bot /)]);
});

it('ends a game on time, and says what is wrong with a link or a reply, as text', async () => {
  const site = await serve({ TURN_TIMEOUT_MS: '1' });
  const page = await site.open();
  await click(page, 'Play a friend');
  await status(page).toBe('You ran out of time. South wins.');

  const link = page.url();
  await page.route('**/turn', (route) => route.fulfill({ status: 400, json: { error: '<b>no</b>' } }), { times: 1 });
  await page.reload();
  await alert(page).toContain('<b>no</b>');
  await alert(await site.open(link.slice(0, -1))).toContain('This link opens no game');
  await alert(await site.open(link.slice(0, -50))).toContain('That link is not whole');
});
