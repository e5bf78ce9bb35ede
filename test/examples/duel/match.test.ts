import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { createHost, createRandom, GameRegistry, playout, randomBot, TurnClient, verifyReplay } from 'quiesce';
import { expect, it } from 'vitest';
import { duelBot, imagine } from '../../../examples/duel/bot.js';
import { duel, earlierDuel, playIntent } from '../../../examples/duel/game.js';
import { FULL_DECK, foeOf, SEATS } from '../../../examples/duel/table.js';

it.each(SEATS)('imagines tables that %s cannot tell from the real one', (seat) => {
  for (let seed = 0; seed < 50; seed++) {
    const { state } = playout(duel, { seed, bots: randomBot(), maxTurns: 1 + (seed % 12) });
    const view = duel.observe(state, seat);
    expect(duel.observe(imagine(view, seat, createRandom(seed)), seat)).toEqual(view);
  }
});

it('imagines each card once, and other hands from draw to draw', () => {
  const bots = ({ legalCommands }) => legalCommands[0];
  const view = duel.observe(playout(duel, { seed: 1, bots, maxTurns: 4 }).state, 'north');
  const tables = [1, 2, 3].map((seed) => imagine(view, 'north', createRandom(seed)));
  for (const { board, hands, deck } of tables) {
    expect([...board.played, ...hands.north, ...hands.south, ...deck].sort()).toEqual(FULL_DECK);
  }
  expect(new Set(tables.map(({ hands }) => hands.south.join())).size).toBe(3);
});

it.each(SEATS)('has a bot that beats random play as %s', (seat) => {
  const bots = { [seat]: duelBot(100), [foeOf(seat)]: randomBot() };
  const scores = Array.from({ length: 10 }, (_, seed) => playout(duel, { seed, bots }).scores[seat]);
  expect(scores.filter((score) => score === 1).length).toBeGreaterThanOrEqual(8);
});

it('has a bot that spares its best creature from a curse', () => {
  const table = duel.create(undefined, 1);
  const creature = (card, health) => ({ card, health });
  table.board.sides.north = { life: 3, lanes: [creature('ogre', 2), null, creature('thorn', 4)] };
  table.board.sides.south = { life: 5, lanes: [creature('witch', 1), null, null] };
  playIntent(table, { participantId: 'north', command: 'pass' });
  const [observation, legalCommands] = [duel.observe(table, 'north'), duel.legalCommands(table, 'north')];
  const choice = duelBot(500)({ observation, legalCommands, participantId: 'north', random: createRandom(1) });
  expect([legalCommands, choice]).toEqual([[{ target: 0 }, { target: 2 }], { target: 2 }]);
});

async function hosted(options = {}) {
  const clock = { time: 0 };
  const registry = new GameRegistry();
  registry.register(duel);
  const host = createHost({ registry, now: () => clock.time, ...options });
  const { sessionId } = await host.create({ game: 'duel', version: duel.version, seed: 1 });
  const clientOf = (seat) => new TurnClient(host.seat(sessionId, seat));
  async function send(seat, command, afterMs = 0) {
    const client = clientOf(seat);
    const view = await client.read();
    clock.time += afterMs;
    return client.submit(command, view);
  }
  return { clientOf, send, verify: async () => verifyReplay(duel, await host.replay(sessionId)) };
}

it.each([{}, { turnTimeoutMs: 7_200_000 }])('charges no first turn, and ends on time, with %j', async (options) => {
  const { send, verify } = await hosted(options);
  await send('north', 'pass', 3_600_000);
  await send('south', 'pass', 3_600_000);
  await send('north', 'pass', 100_000);
  await send('south', 'pass', 1000);
  await expect(send('north', 'pass', 200_000)).rejects.toMatchObject({ code: 'game_over' });

  const { state } = await verify();
  expect(state.board).toMatchObject({
    sides: { north: { clockMs: 0 }, south: { clockMs: 299_000 } },
    events: [{ kind: 'flag', seat: 'north' }],
  });
  expect(duel.scores(state)).toEqual({ north: -1, south: 1 });
});

it('lets the seat that leads resign out of turn, and gives a late watcher the events of each command', async () => {
  const { clientOf, send, verify } = await hosted();
  await send('north', 'pass');
  await send('south', 'pass');
  await send('south', 'resign');

  const events = [];
  for await (const view of clientOf('north').watch({ from: 1 })) events.push(view.turn.board.events);
  expect(events).toEqual([
    [{ kind: 'pass', seat: 'north' }],
    [{ kind: 'pass', seat: 'south' }],
    [{ kind: 'resign', seat: 'south' }],
  ]);
  expect(duel.scores((await verify()).state)).toEqual({ north: 1, south: -1 });
});

it('prints a hosted match, turn by turn', async () => {
  const { stdout } = await execa('tsx', ['examples/duel/main.ts'], { preferLocal: true });
  const [, winner, turns] = /The winner is (\w+)\. The replay of (\d+) turns verifies\.$/.exec(stdout);
  expect(stdout.match(/^Turn \d+: /gm)).toHaveLength(Number(turns));
  expect(stdout).toMatch(/A curse waits for (\w+) to choose\.\n.*\n\nTurn \d+: \1 chooses lane/);
  const [, north, south] = [...stdout.matchAll(/^Life: north (\S+), south (\S+)$/gm)].at(-1);
  expect(winner).toBe(Number(north) > Number(south) ? 'north' : 'south');
});

it('plays a stored game of version 2, in which the order of a bomb matters, as it was played', () => {
  const replay = JSON.parse(readFileSync('test/fixtures/duel-replay-2.json', 'utf8'));
  expect(verifyReplay(earlierDuel, replay).ok).toBe(true);
  expect(verifyReplay({ ...duel, version: '2' }, replay).ok).toBe(false);
});
