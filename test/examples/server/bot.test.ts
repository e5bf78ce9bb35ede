import { createHost, GameRegistry, TurnClient } from 'quiesce';
import { expect, it, vi } from 'vitest';
import { duel } from '../../../examples/duel/game.js';
import { botDuel, moveBot } from '../../../examples/server/page/bot.js';

const pause = vi.hoisted(() => vi.fn(async () => {}));
vi.mock('node:timers/promises', () => ({ setTimeout: pause }));

/** A game in which north has passed, and its summary. */
async function southToMove(game) {
  const registry = new GameRegistry();
  registry.register(game);
  const host = createHost({ registry });
  const { sessionId } = await host.create({ game: game.id, version: game.version });
  const north = new TurnClient(host.seat(sessionId, 'north'));
  const view = await north.submit('pass', await north.read());
  const [summary] = await host.list();
  const movers = async () =>
    (await host.replay(sessionId)).turns.map(({ interrupt, intents }) => (interrupt ?? intents[0]).participantId);
  return { host, summary, movers, resign: () => north.submit('resign', view) };
}

it('moves once, though calls overlap and repeat', async () => {
  const { host, summary, movers } = await southToMove(botDuel);
  await Promise.all([moveBot(summary, host), moveBot(summary, host), moveBot(summary, host)]);
  await moveBot(summary, host);
  expect(await movers()).toEqual(['north', 'south']);
});

it('leaves a friend’s seat alone', async () => {
  const { host, summary, movers } = await southToMove(duel);
  await moveBot(summary, host);
  expect(await movers()).toEqual(['north']);
});

it('takes a resignation during its pause for no failure', async () => {
  const { host, summary, movers, resign } = await southToMove(botDuel);
  pause.mockImplementationOnce(resign);
  await moveBot(summary, host);
  expect(await movers()).toEqual(['north', 'north']);
});

it('throws any other refusal, so that the host reports it and calls again', async () => {
  const { host, summary } = await southToMove({ ...botDuel, isCommandLegal: (_table, seat) => seat === 'north' });
  await expect(moveBot(summary, host)).rejects.toMatchObject({ code: 'illegal_command' });
});
