/** Hosts a seeded game on each level of the vault, and prints the digest of every turn. */
import { checkGame, createHost, createRandom, GameRegistry, randomPick, TurnClient, verifyReplay } from 'quiesce';
import { levels, vault } from '../../examples/vault/game.js';

const registry = new GameRegistry();
registry.register(vault);
const host = createHost({ registry });
const random = createRandom('runtimes');

for (const { id: level } of levels) {
  const { sessionId, seats } = await host.create({
    game: vault.id,
    version: vault.version,
    config: { level },
    seed: 7,
  });
  const clients = seats.map((seat) => new TurnClient(host.seat(sessionId, seat)));
  for (let turn = 0; turn < 30; turn++) {
    for (const client of clients) {
      const view = await client.read();
      const { legalCommands } = view.extensions.session;
      if (legalCommands) await client.submit(randomPick(random, legalCommands), view);
    }
  }
  const replay = await host.replay(sessionId);
  const digests = replay.turns.map(({ digest }) => digest);
  console.log(JSON.stringify([level, verifyReplay(vault, replay).ok, checkGame(vault, { replay }), digests]));
}
