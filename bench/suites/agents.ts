import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Agent,
  compareAgents,
  compareBots,
  createHost,
  type GameDefinition,
  GameRegistry,
  playSeat,
  randomBot,
} from 'quiesce';
import { connectFour } from '../../test/games/connect-four.js';
import { ticTacToe } from '../../test/games/tic-tac-toe.js';
import { liveBytes } from '../bots/memory.js';
import type { Case, Row, Suite } from '../harness/suite.js';

const bots = { one: randomBot(), other: randomBot() };

/** One seat counts up to the config, so that every turn costs the rules the same. */
const counting: GameDefinition<number, { left: number }, { left: number }, number> = {
  id: 'counting',
  version: '1',
  create: (left) => ({ left }),
  participants: ({ left }) => (left > 0 ? ['a'] : []),
  observe: (state) => state,
  legalCommands: () => [1],
  isCommandLegal: () => true,
  resolveTurn: ({ left }) => ({ left: left - 1 }),
  scores: () => ({ a: 0 }),
};

const historian: Agent<{ left: number }, number> = ({ history }) => Math.sign(history.at(-1)?.left ?? 1);

/** Two games, for `compareAgents` plays no fewer. */
function longGame(turns: number, agent: Agent<{ left: number }, number>, name: string): Case {
  const registry = new GameRegistry();
  registry.register(counting);
  async function hosted(): Promise<void> {
    const host = createHost({ registry });
    const { sessionId } = await host.create({ game: counting.id, version: counting.version, config: turns });
    await playSeat(host.seat<{ left: number }, number>(sessionId, 'a'), agent);
  }
  return {
    name: `${turns} turns, ${name}`,
    operations: 2 * turns,
    resultsDiffer: true,
    sides: {
      compareAgents: () => () =>
        compareAgents(counting, { config: turns, agents: { agent }, games: 2, maxTurns: turns }),
      'playSeat and its host': () => () => hosted().then(hosted),
    },
  };
}

async function randomPlay<State, Command extends number>(
  game: GameDefinition<undefined, State, State, Command>,
): Promise<Row> {
  const options = { games: 2000 };
  const { one, other } = await compareAgents(game, { ...options, agents: bots });
  async function perDecision(compare: () => unknown): Promise<string> {
    const start = process.cpuUsage();
    await compare();
    const { user, system } = process.cpuUsage(start);
    return ((user + system) / (one.decisions + other.decisions)).toFixed(1);
  }
  compareBots(game, { ...options, bots });
  const agent: Agent<State, Command> = (view) => Promise.resolve(bots.one(view));
  const promising = { one: agent, other: agent };
  return {
    'processor µs a decision': game.id,
    compareBots: await perDecision(() => compareBots(game, { ...options, bots })),
    compareAgents: await perDecision(() => compareAgents(game, { ...options, agents: bots })),
    'async, with timeMs': await perDecision(() => compareAgents(game, { ...options, agents: promising, timeMs: 1000 })),
  };
}

async function waiting(): Promise<Row[]> {
  const agent = (): Promise<number> => sleep(20, 1);
  const rows = [];
  let alone: number | undefined;
  for (const concurrency of [1, 16]) {
    const start = performance.now();
    await compareAgents(counting, { config: 5, agents: { agent }, games: 64, concurrency });
    const took = performance.now() - start;
    rows.push({
      concurrency,
      'ms for 64 games of five 20 ms waits': Math.round(took),
      'speed-up': ((alone ??= took) / took).toFixed(1),
    });
  }
  return rows;
}

async function memory(): Promise<Row[]> {
  const rows: Row[] = [];
  function onGame({ index }: { index: number }): void {
    if (![1000, 10_000, 50_000].includes(index + 1)) return;
    rows.push({
      'games into one comparison': index + 1,
      'heap, MB': (liveBytes() / 1e6).toFixed(1),
    });
  }
  await compareAgents(ticTacToe, { agents: bots, games: 50_000, concurrency: 16, onGame });
  return rows;
}

export default {
  title: 'Agents: the time of a decision, with the rules’ share of it',
  cases: [
    longGame(100, () => 1, 'history unread'),
    longGame(10_000, () => 1, 'history unread'),
    longGame(100, historian, 'history read at each'),
    longGame(10_000, historian, 'history read at each'),
  ],
  report: async () => [[await randomPlay(ticTacToe), await randomPlay(connectFour)], await waiting(), await memory()],
} satisfies Suite;
