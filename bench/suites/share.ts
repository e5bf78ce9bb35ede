import {
  createHost,
  createRandom,
  createSubmission,
  type GameDefinition,
  GameRegistry,
  makeTurnId,
  mctsBot,
  type MctsOptions,
  playout,
  startSession,
  submitToSession,
} from 'quiesce';
import { imagine as imagineTable } from '../../examples/duel/bot.js';
import { duel } from '../../examples/duel/game.js';
import { imagine as imagineWorld, vault } from '../../examples/vault/game.js';
import type { Row, Suite } from '../harness/suite.js';
import { fleets, imagine as imagineSea } from '../share/fleets.js';
import { shares } from '../share/profile.js';

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];
const sessionId = 's';

/** `play` returns how many turns it played. It runs to warm up, then timed, then profiled. */
async function measure(play: () => number | Promise<number>): Promise<Row> {
  const repeatFor = async (ms: number): Promise<number> => {
    let turns = 0;
    for (const end = performance.now() + ms; performance.now() < end;) turns += await play();
    return turns;
  };
  await repeatFor(2000);
  const before = process.cpuUsage();
  const turns = await repeatFor(1000);
  const { user, system } = process.cpuUsage(before);
  const { library, rules, mechanics } = await shares(() => repeatFor(2000));
  const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;
  return {
    'µs a turn': ((user + system) / turns).toFixed(1),
    'the library': percent(library),
    "the game's own code": percent(rules),
    'library code that the game calls': percent(mechanics),
  };
}

async function rowsOf<State, Observation, Command>(
  game: GameDefinition<undefined, State, Observation, Command>,
  imagine: MctsOptions<State, Observation>['imagine'],
): Promise<Row[]> {
  const bots = mctsBot(game, { imagine, iterations: 20, maxDepth: 3 });
  const games = SEEDS.map((seed) => {
    const { turns } = playout(game, { seed, bots, maxTurns: 50, record: true }).replay;
    const submissions = turns.flatMap(({ revision, intents }) => {
      const cursor = { sessionId, turnId: makeTurnId(sessionId, revision), revision };
      return intents.map((intent) =>
        createSubmission(cursor, intent.participantId, intent.submissionId, intent.command),
      );
    });
    return { seed, submissions, turns: turns.length };
  });
  const turns = games.reduce((sum, played) => sum + played.turns, 0);

  function inSession(): number {
    for (const { seed, submissions } of games) {
      let session = startSession(game, { sessionId, seed });
      for (const submission of submissions) ({ session } = submitToSession(game, session, submission));
    }
    return turns;
  }

  const registry = new GameRegistry();
  registry.register(game);
  async function inHost(): Promise<number> {
    for (const { seed, submissions } of games) {
      const host = createHost({ registry });
      await host.create({ game: game.id, version: game.version, sessionId, seed });
      for (const submission of submissions) await host.seat(sessionId, submission.participantId).submit(submission);
    }
    return turns;
  }

  let imagined = 0;
  const counted: typeof game = {
    ...game,
    resolveTurn: (state, intents) => (imagined++, game.resolveTurn(state, intents)),
  };
  const bot = mctsBot(counted, { imagine, maxDepth: 10 });
  const state = game.create(undefined, 1);
  const participantId = game.participants(state)[0]!;
  const observation = game.observe(state, participantId);
  const legalCommands = game.legalCommands(state, participantId);
  function inSearch(): number {
    imagined = 0;
    bot({ observation, legalCommands, participantId, random: createRandom(1) });
    return imagined;
  }

  return [
    { game: game.id, in: 'a pure session', ...(await measure(inSession)) },
    { game: game.id, in: 'a host in memory', ...(await measure(inHost)) },
    { game: game.id, in: 'a search', ...(await measure(inSearch)) },
  ];
}

export default {
  title:
    "The library's share of a turn. A session and a host play 8 recorded games from their start, with a reply to every " +
    'submission. A search is 1,000 iterations of a first move, 10 turns deep, and its turns are the imagined ones. ' +
    'Time is processor time. Shares are of profiler samples, without garbage collection; ' +
    'a rule that the engine inlines may count as library',
  report: async () => [
    [
      ...(await rowsOf(vault, imagineWorld)),
      ...(await rowsOf(duel, imagineTable)),
      ...(await rowsOf(fleets, imagineSea)),
    ],
  ],
} satisfies Suite;
