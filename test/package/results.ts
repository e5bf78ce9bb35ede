/** Prints, as one line of JSON, results that must be the same in every engine. */
import {
  alphaBetaBot,
  checkGame,
  compareBots,
  createHost,
  createRandom,
  GameRegistry,
  mctsBot,
  playout,
  portableMath,
  randomBot,
  randomFloat,
  randomPick,
  TurnClient,
  verifyReplay,
} from 'quiesce';
import { duelBot } from '../../examples/duel/bot.js';
import { duel, earlierDuel } from '../../examples/duel/game.js';
import { levels, vault } from '../../examples/vault/game.js';
import earlierDuelReplay from '../fixtures/duel-replay-2.json';
import duelReplay from '../fixtures/duel-replay-3.json';
import vaultReplays from '../fixtures/vault-replays-1.json';
import { connectFour } from '../games/connect-four.js';
import { argumentsFor } from '../mechanics/math/arguments.js';

const digestsOf = (replay) => replay.turns.map(({ digest }) => digest);

async function hostedGame({ id: level }) {
  const registry = new GameRegistry();
  registry.register(vault);
  const host = createHost({ registry });
  const random = createRandom(level);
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
  return { checked: checkGame(vault, { replay }), digests: digestsOf(replay) };
}

function botGames() {
  const imagine = (state) => state;
  const bots = {
    random: randomBot(),
    mcts: mctsBot(connectFour, { imagine, iterations: 100 }),
    alphaBeta: alphaBetaBot(connectFour, { imagine, depth: 4 }),
  };
  const play = (game, bot) => digestsOf(playout(game, { seed: 7, bots: bot, record: true }).replay);
  return {
    games: [...Object.values(bots).map((bot) => play(connectFour, bot)), play(duel, duelBot(50))],
    standings: compareBots(connectFour, {
      bots: { random: bots.random, mcts: mctsBot(connectFour, { imagine, iterations: 5 }) },
      games: 20,
    }),
  };
}

/** For each function, a digest of the bits of its results. */
function tableOf(math) {
  const rows = Object.entries(argumentsFor('engines', 5000)).map(([name, calls]) => {
    const results = Float64Array.from(calls, (values) => math[name](...values));
    // Seeding is a hash that every engine has.
    return [name, randomFloat(createRandom(new Int32Array(results.buffer).join()))];
  });
  return Object.fromEntries(rows);
}

const pinned = [[duel, duelReplay], [earlierDuel, earlierDuelReplay], ...vaultReplays.map((replay) => [vault, replay])];
const portable = {
  verified: pinned.map(([game, replay]) => verifyReplay(game, replay).ok),
  hosted: await Promise.all(levels.map(hostedGame)),
  bots: botGames(),
  math: tableOf(portableMath),
};
console.log(JSON.stringify({ portable, native: tableOf(Math) }));
