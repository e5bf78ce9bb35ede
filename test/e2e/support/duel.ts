/** The page of `npm run serve` in Chromium, at any point of any game. */
import getPort from 'get-port';
import pg from 'pg';
import { chromium } from 'playwright-core';
import { createHost, GameRegistry, playout, postgresStore, randomBot, TurnClient } from 'quiesce';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from 'vitest';
import { duel, playIntent } from '../../../examples/duel/game.js';
import { openTokens } from '../../../examples/server/tokens.js';
import { click, eventually, findChromium, hardToRead, texts } from './playground.js';
import { startPostgres } from './postgres.js';
import { startServer } from './server.js';

export const PHONE = { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true };

export const status = (page) => eventually(page, '.status');
export const alert = (page) => eventually(page, '.alert');
/** The first line of each entry in the log, oldest first. */
export const moves = async (page, entry = 'li') => (await texts(page, `.log ${entry} p:first-child`)).reverse();

export const lane = (page, place) => page.locator('.lanes button').nth(place);
export const handCard = (page, card) => page.locator(`.hand .${card}`).first();

/** A click waits until its button is enabled, and so for the seat's turn. */
export async function play(page, move) {
  if (move === 'pass') return click(page, 'Pass');
  if (move.card) await handCard(page, move.card).click();
  await lane(page, move.lane ?? move.target).click();
}

/** For `prepare`: the page's timers run only by `page.clock.runFor`, so a busy machine changes nothing. */
export async function stopTime(page) {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
}

/** Runs in the page: each control under 40 px high, and each piece of text that is cut off or lies on another. */
function badlyPlaced() {
  const controls = [...document.querySelectorAll('a, button, input, summary')];
  const faults = controls.filter((each) => each.offsetHeight < 40).map((each) => `small: ${each.outerHTML}`);
  const lines = [...document.querySelectorAll('header *, .board *, .lobby *')]
    .filter((element) => getComputedStyle(element).clipPath === 'none')
    .flatMap((element) => [...element.childNodes].filter((node) => node instanceof Text && node.data.trim()))
    .flatMap((node) => {
      const range = new Range();
      range.selectNode(node);
      return [...range.getClientRects()].map((box) => ({ node, box }));
    });
  const overlap = (a, b, start, end) => Math.min(a[end], b[end]) - Math.max(a[start], b[start]);
  for (const { node, box } of lines) {
    const frame = (node.parentElement.closest('.card') ?? document.body).getBoundingClientRect();
    if (box.right > frame.right || box.bottom > frame.bottom + 1) faults.push(`cut off: ${node.data}`);
    for (const other of lines) {
      const isOn = overlap(box, other.box, 'left', 'right') > 1 && overlap(box, other.box, 'top', 'bottom') > 4;
      if (isOn && other.node !== node) faults.push(`${node.data} lies on ${other.node.data}`);
    }
  }
  const end = Math.max(
    ...[...document.querySelectorAll('.board > *')].map((part) => part.getBoundingClientRect().bottom),
  );
  if (end + scrollY > innerHeight) faults.push(`the board ends at ${end + scrollY} px of ${innerHeight}`);
  if (document.documentElement.scrollWidth > document.documentElement.clientWidth) faults.push('it scrolls sideways');
  return faults;
}

export async function expectReadable(...pages) {
  for (const page of pages) {
    expect([...(await page.evaluate(hardToRead)), ...(await page.evaluate(badlyPlaced))]).toEqual([]);
  }
}

/** The first random game in which a move leaves a table that `isWanted`: its seed, its moves up to that one, and the table. */
export function findGame(isWanted) {
  for (let seed = 0; seed < 5000; seed++) {
    const intents = playout(duel, { seed, bots: randomBot(), record: true }).replay.turns.map(
      (turn) => turn.intents[0],
    );
    const table = duel.create(undefined, seed);
    for (const [index, intent] of intents.entries()) {
      playIntent(table, intent);
      const played = intents.slice(0, index + 1);
      if (isWanted(table, played)) return { seed, intents: played, table };
    }
  }
  throw new Error(`no game has a move for which ${isWanted}`);
}

/**
 * One server on PostgreSQL, for all the tests of a file. A test fails if the server logs an error, a page throws, or a
 * request's URL leaves the server or has a token.
 */
export function useDuel() {
  let browser, postgres, db, env, server, wasFrozen;
  const started = [];
  const wholeLog = () => started.map((each) => each.log()).join('');
  const site = { url: '', start, kill, freeze, deal, open, countSessions };

  beforeAll(async () => {
    [browser, postgres] = await Promise.all([chromium.launch({ executablePath: findChromium() }), startPostgres()]);
    env = { DATABASE_URL: await postgres.createDatabase(), PORT: `${await getPort({ host: '127.0.0.1' })}` };
    db = new pg.Pool({ connectionString: env.DATABASE_URL });
    site.url = `http://127.0.0.1:${env.PORT}`;
  });
  beforeEach(async () => {
    if (!server) await start();
    const earlier = wholeLog().length;
    wasFrozen = false;
    return () => {
      // A statement that a freeze catches may time out, which the server rightly logs.
      if (!wasFrozen) expect(wholeLog().slice(earlier)).toBe('');
    };
  });
  afterAll(async () => {
    await Promise.all([browser?.close(), server?.stop('SIGKILL'), db?.end()]);
    await postgres?.stop();
  });

  async function start() {
    server = await startServer('examples/server/main.ts', env);
    started.push(server);
  }

  async function kill() {
    await server.stop('SIGKILL');
    server = undefined;
  }

  /** Returns the function that thaws it. */
  function freeze() {
    const thaw = () => server.signal('SIGCONT');
    server.signal('SIGSTOP');
    wasFrozen = true;
    onTestFinished(thaw);
    return thaw;
  }

  /** The server lets no client choose the seed, so this goes to its database, and plays `intents` there. */
  async function deal({ seed = 0, intents = [], game = duel, turnTimeoutMs } = {}) {
    const registry = new GameRegistry();
    registry.register(game);
    const host = createHost({ registry, store: postgresStore(db) });
    const { sessionId, seats } = await host.create({ game: game.id, version: game.version, seed, turnTimeoutMs });
    async function play({ participantId, command }) {
      const client = new TurnClient(host.seat(sessionId, participantId));
      await client.submit(command, await client.read());
    }
    for (const intent of intents) await play(intent);
    const tokens = await (await openTokens(db)).issue(sessionId, seats);
    const [north, south] = seats.map((seat) => `${site.url}/#${sessionId}/${seat}/${tokens[seat]}`);
    const read = (seat = 'north') => host.seat(sessionId, seat).read();
    return { links: { north, south }, play, read };
  }

  /** `prepare` gets the page before it loads. */
  async function open(link = site.url, { prepare, ...options } = {}) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const problems = [];
    page.setDefaultTimeout(60_000);
    const inspect = (request) => {
      const [address] = request.url().split('#');
      const isOurs = new URL(address).host === new URL(site.url).host;
      if (address !== link && (!isOurs || /[\w-]{43}/.test(address))) problems.push(address);
    };
    page.on('request', inspect).on('websocket', inspect);
    page.on('pageerror', (error) => problems.push(error.message));
    onTestFinished(async () => {
      await page.context().close();
      expect(problems).toEqual([]);
    });
    await prepare?.(page);
    await page.goto(link);
    return page;
  }

  async function countSessions() {
    return Number((await db.query('SELECT count(DISTINCT session_id) FROM seat_tokens')).rows[0].count);
  }

  return site;
}
