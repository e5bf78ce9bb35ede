/** Whole games on the page of `npm run serve`, through all that can befall the server and the network. */
import { setTimeout } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { duel } from '../../examples/duel/game.js';
import { alert, expectReadable, findGame, moves, PHONE, play, status, stopTime, useDuel } from './support/duel.js';
import { openInFirefox } from './support/firefox.js';
import { click, eventually, texts } from './support/playground.js';

const site = useDuel();

const PATIENCE = { timeout: 60_000, interval: 20 };
const hasNorthWon = ({ question, sides }) => !question && sides.south.life <= 0 && sides.north.life > 0;
const passes = (...seats) => seats.map((participantId) => ({ participantId, command: 'pass' }));

/** Puts the test between the page and the server's sockets. A frame waits for `line.beforeSending`. */
async function tapLine(page, line) {
  await page.routeWebSocket('**/socket', (socket) => {
    if (line.isCut) return socket.close();
    const server = socket.connectToServer();
    line.cut = () => ((line.isCut = true), socket.close());
    socket.onMessage(async (frame) => {
      await line.beforeSending?.(frame);
      server.send(frame);
    });
  });
}

it('plays a whole game in two browsers, through a curse, a killed server, a lost network and a reload', async () => {
  // The first curse asks south, who then plays a card, so north can miss two moves in a row.
  const game = findGame(({ board }, intents) => {
    const [answer, next, after] = intents.slice(intents.findIndex(({ command }) => command.target !== undefined));
    const seats = [answer, next, after].map((intent) => intent?.participantId);
    return hasNorthWon(board) && seats.join() === 'south,south,north' && next.command.card;
  });
  const { intents } = game;
  const { links } = await site.deal({ seed: game.seed });
  const line = {};
  const north = await site.open(links.north, { prepare: (page) => tapLine(page, line) });
  const south = await site.open(links.south, PHONE);
  const pages = { north, south };
  let played = 0;
  const playNext = () => play(pages[intents[played].participantId], intents[played++].command);
  const allSee = async () => {
    for (const page of [north, south]) await expect.poll(() => moves(page), PATIENCE).toHaveLength(played);
  };
  async function playUntil(isDone) {
    while (!isDone()) await playNext().then(allSee);
  }

  await playUntil(() => played === 2);
  await eventually(south, '.theirs .clock.running').toMatch(/^4:\d\d$/);
  expect(await texts(south, '.mine .clock')).toEqual(['5:00']);

  await site.kill();
  for (const page of [north, south]) await alert(page).toMatch(/^Reconnecting/);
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

  await line.cut();
  await alert(north).toMatch(/^Reconnecting/);
  await playNext();
  await status(south).toContain('Your turn');
  await playNext();
  await expect.poll(() => moves(south), PATIENCE).toHaveLength(played);
  expect(await moves(north)).toHaveLength(played - 2);
  line.isCut = false;
  await allSee();
  const missed = ['South bore the witch’s curse.', expect.stringMatching(/^South played/)];
  expect(await moves(north, '.new')).toEqual(missed);

  const story = await texts(north, '.log li');
  north.once('dialog', (dialog) => dialog.accept());
  await north.reload();
  await allSee();
  expect([await texts(north, '.log li'), await moves(north, '.new')]).toEqual([story, missed]);

  await playUntil(() => played === intents.length);
  await status(north).toContain('You win');
  await status(south).toContain('North wins');
}, 300_000);

it('stands the clocks while the server is down or frozen, and gives the player that time back', async () => {
  const game = await site.deal({ intents: passes('north', 'south') });
  const page = await site.open(game.links.north);
  const deadline = async () => (await game.read()).extensions.session.deadline;
  async function expectHostsClock() {
    async function distance() {
      const [minutes, seconds] = (await texts(page, '.mine .clock.running'))[0]?.split(':') ?? [];
      return Math.abs((minutes * 60 + Number(seconds)) * 1000 - ((await deadline()) - Date.now()));
    }
    await expect.poll(distance, PATIENCE).toBeLessThan(1200);
  }
  await expectHostsClock();

  let before = await deadline();
  await site.kill();
  await alert(page).toBe('Reconnecting… The clocks stand if the server is down, but not if you are offline.');
  const standing = await texts(page, '.clock');
  await setTimeout(3000);
  expect([await texts(page, '.clock'), await texts(page, '.running')]).toEqual([standing, []]);
  await site.start();
  await expect.poll(deadline, PATIENCE).toBeGreaterThanOrEqual(before + 3000);
  await expectHostsClock();

  // Too short for the page to notice.
  before = await deadline();
  const thaw = site.freeze();
  await setTimeout(4000);
  thaw();
  await expect.poll(deadline, PATIENCE).toBeGreaterThanOrEqual(before + 3900);
  await expectHostsClock();
}, 300_000);

it('shows the host’s time on a device whose own is wrong', async () => {
  const { links } = await site.deal({ intents: passes('north', 'south') });
  const page = await site.open(links.south, { prepare: (page) => page.clock.install({ time: 0 }) });
  await eventually(page, '.theirs .clock.running').toMatch(/^4:\d\d$/);
});

it('warns within ten seconds of a move to a frozen server, and plays it once afterwards', async () => {
  const game = await site.deal();
  const page = await site.open(game.links.north, { prepare: stopTime });
  await status(page).toContain('Your turn');
  const thaw = site.freeze();
  await play(page, 'pass');
  await page.clock.runFor(9999);
  await alert(page).toMatch(/^Reconnecting/);
  await status(page).toContain('Sending…');
  thaw();
  await page.clock.resume();
  await status(page).toBe('You passed. South is to move.');
  await alert(page).toBe('');
  expect((await game.read()).revision).toBe(1);
});

it('says at once that it is offline, stands the clocks, and shows the missed move on its return', async () => {
  const game = await site.deal({ intents: passes('north', 'south') });
  const page = await site.open(game.links.south, { prepare: stopTime });
  await eventually(page, '.theirs .clock.running').toMatch(/^\d:\d\d$/);
  await page.context().setOffline(true);
  await alert(page).toMatch(/^Reconnecting… The clocks/);
  await game.play({ participantId: 'north', command: 'pass' });
  expect(await texts(page, '.running')).toEqual([]);
  await page.context().setOffline(false);
  await page.clock.resume();
  await status(page).toContain('North passed. Your turn');
  await alert(page).toBe('');
});

it('warns a player who only waits within ten seconds of a freeze', async () => {
  const page = await site.open((await site.deal()).links.south, { prepare: stopTime });
  await status(page).toContain('North is to move');
  site.freeze();
  await page.clock.runFor(9999);
  await alert(page).toMatch(/^Reconnecting… The clocks/);
});

it('shows the other’s move within a second of a change of network that left its socket dead', async () => {
  const game = await site.deal();
  let network = 0;
  const carry = (socket) => {
    const openedOn = network;
    socket.connectToServer().onMessage((frame) => openedOn === network && socket.send(frame));
  };
  const prepare = (page) => page.routeWebSocket('**/socket', carry).then(() => stopTime(page));
  const page = await site.open(game.links.south, { prepare });
  await status(page).toContain('North is to move');
  network++;
  await game.play({ participantId: 'north', command: 'pass' });
  await page.evaluate(() => dispatchEvent(new Event('online')));
  await page.clock.runFor(1000);
  await status(page).toContain('North passed. Your turn');
});

it('says that WebSockets are blocked, but not when the server is down, and plays once they pass', async () => {
  const line = { isCut: true };
  const page = await site.open((await site.deal()).links.north, { prepare: (page) => tapLine(page, line) });
  await alert(page).toContain('WebSockets are blocked');
  await site.kill();
  await alert(page).toMatch(/^Reconnecting… The clocks/);
  line.isCut = false;
  await site.start();
  await status(page).toContain('Your turn');
  await alert(page).toBe('');
});

it('asks for a reload once the server has lost a move that it showed', async () => {
  const game = await site.deal();
  const first = await game.read();
  await game.play({ participantId: 'north', command: 'pass' });
  const views = [await game.read()];
  const answer = (socket) =>
    socket.onMessage((frame) => {
      const { id, path } = JSON.parse(frame);
      const body = path.startsWith('history') ? { turns: [first] } : (views.pop() ?? first);
      socket.send(`{"id":${id},"status":200}\n${JSON.stringify(body)}`);
    });
  const page = await site.open(game.links.north, { prepare: (page) => page.routeWebSocket('**/socket', answer) });
  await alert(page).toBe('The server has lost the last moves. Reload the page.');
});

it('lets a player resign out of turn, although a move crosses the resignation', async () => {
  const game = await site.deal();
  const line = {};
  const south = await site.open(game.links.south, { prepare: (page) => tapLine(page, line) });
  await status(south).toContain('North is to move');
  line.beforeSending = async (frame) => {
    if (!frame.includes('"resign"')) return;
    line.beforeSending = undefined;
    await game.play({ participantId: 'north', command: 'pass' });
  };
  south.once('dialog', (dialog) => dialog.accept());
  await click(south, 'Resign');
  await status(south).toBe('You resigned. North wins.');
  expect(await moves(south)).toEqual(['North passed.', 'You resigned.']);
});

it('plays the bot from the keyboard, and through a restart', async () => {
  const page = await site.open();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.locator('.lobby').waitFor();
  await press('Tab', 'Tab', 'Enter');
  await status(page).toContain('Your turn');
  // Past the link and three lanes to the hand. Picking a card then moves on to the first free lane.
  await press('Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter', 'Tab', 'Enter');
  await status(page).toMatch(/^The bot .* Your turn/);
  expect((await moves(page))[0]).toMatch(/^You played an? \w+ in lane 2\.$/);
  await page.locator('.hand :focus').waitFor();

  await site.kill();
  await alert(page).toMatch(/^Reconnecting/);
  await site.start();
  await play(page, 'pass');
  await expect
    .poll(async () => (await moves(page)).slice(2, 4), PATIENCE)
    .toEqual(['You passed.', expect.stringMatching(/^The bot /)]);
});

it('shows the words of a refusal as text', async () => {
  const refuse = (socket) =>
    socket.onMessage((frame) => socket.send(`{"id":${JSON.parse(frame).id},"status":400}\n{"error":"<b>no</b>"}`));
  const { links } = await site.deal();
  const page = await site.open(links.north, { prepare: (page) => page.routeWebSocket('**/socket', refuse) });
  await alert(page).toContain('<b>no</b>');
});

it('plays on a duel that was stored under version 2 of the rules', async () => {
  const { links } = await site.deal({ game: { ...duel, version: '2' }, intents: passes('north') });
  const page = await site.open(links.south);
  await play(page, 'pass');
  await expect.poll(() => moves(page), PATIENCE).toEqual(['North passed.', 'You passed.']);
});

it('ends a game on time', async () => {
  const { links } = await site.deal({ turnTimeoutMs: 1 });
  await status(await site.open(links.north)).toBe('You ran out of time. South wins.');
});

it('plays a whole game in Firefox, on a narrow screen', async () => {
  const { seed, intents, table } = findGame(
    ({ board }, intents) =>
      hasNorthWon(board) &&
      intents.some(({ participantId, command }) => participantId === 'north' && command.target !== undefined),
  );
  const game = await site.deal({ seed });
  const page = await openInFirefox(game.links.north, PHONE.viewport);
  const press = (selector) => page.locator(`${selector}[aria-disabled=false]`).click();
  const text = (selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
  for (const [index, { participantId, command }] of intents.entries()) {
    if (participantId === 'south') await game.play({ participantId, command });
    else if (command === 'pass') await press('.pass');
    else {
      if (command.card) await press(`.hand .${command.card}`);
      await press(`.lanes button:nth-of-type(${(command.lane ?? command.target) + 1})`);
    }
    await expect.poll(() => text('.log li'), PATIENCE).toHaveLength(index + 1);
    await expectReadable(page);
  }
  const score = `You win, ${table.board.sides.north.life} life to`;
  expect(await text('.status strong')).toEqual([expect.stringContaining(`South is out of life. ${score}`)]);
}, 300_000);
