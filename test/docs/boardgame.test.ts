/** The manual's way of hiding the dice from boardgame.io's clients, tried on its real server. */
import { Client } from 'boardgame.io/client';
import { SocketIO } from 'boardgame.io/multiplayer';
import { Server } from 'boardgame.io/server';
import getPort from 'get-port';
import { createRandom } from 'quiesce';
import { expect, it, onTestFinished, vi } from 'vitest';
import { importSample } from './pages.js';

const { hiddenDeck } = await importSample('docs/reducers.md', 'hidden-deck.ts');

/** Draws two cards, and gives all that a player and a later spectator were sent. */
async function eavesdrop(game) {
  const port = await getPort({ host: '127.0.0.1' });
  const server = Server({ games: [game], origins: [] });
  const listening = server.app.listen(port, '127.0.0.1');
  const heard = [];
  const clients = [];
  onTestFinished(async () => {
    for (const client of clients) client.stop();
    await new Promise((resolve) => listening.close(resolve));
  });
  async function join(playerID) {
    const client = Client({ game, playerID, debug: false, multiplayer: SocketIO({ server: `127.0.0.1:${port}` }) });
    clients.push(client);
    client.start();
    client.transport.socket.onAny((...message) => heard.push(message));
    await vi.waitUntil(() => client.getState(), 60_000);
    return client;
  }

  const player = await join('0');
  for (const count of [1, 2]) {
    player.moves.draw();
    await vi.waitUntil(() => player.getState().G.drawn.length === count, 60_000);
  }
  await join(undefined);
  return JSON.stringify(heard);
}

it('sends no client the dice or the deck', async () => {
  const heard = await eavesdrop(hiddenDeck);
  expect(heard).toMatch(/"drawn":\[\d,\d\]/);
  expect(heard).not.toMatch(/quiesceRandom|deck/);
});

it('would send them if setup made them, as the manual warns', async () => {
  const setup = () => ({ drawn: [], secret: { random: createRandom(1), deck: [1, 2, 3] } });
  expect(await eavesdrop({ ...hiddenDeck, setup })).toMatch(/quiesceRandom/);
});
