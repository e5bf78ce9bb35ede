/** Several tables play a tournament's pairings at once. The first failure stops them all, but every finished game is told. */
import { assertFunction, assertKnownOptions, checkCount } from '../base/guards.js';
import { onAbort, pause, type Signal } from '../base/signal.js';
import type { AnyGame, GameDefinition } from '../protocol/game.js';
import { digestState } from '../session/digest.js';
import type { AnyCommand } from '../tools/bots/bot.js';
import { type BotStanding, type Pairing, Tournament, type TournamentOptions } from '../tools/bots/tournament.js';
import { type Agent, ATTEMPT_OPTIONS, type AttemptOptions, readPatience } from './agent.js';
import { type AgentCounts, checkSeating, COUNTS, type GameRecord, noCounts, readPlayed } from './record.js';
import { Table } from './table.js';

/** Who plays what, how often, and what was played before. */
export type CompareAgentsOptions<
  Config,
  Observation,
  Command,
  Name extends string = string,
> = TournamentOptions<Config> &
  AttemptOptions<Observation, Command> & {
    /** By name. With more than there are seats, each meets all the others. */
    agents: Readonly<Record<Name, Agent<Observation, Command>>>;
    /** How many games are played at once. Default 1. */
    concurrency?: number | undefined;
    /** What `onGame` was given before, in any order. Those games are not played again. */
    played?: readonly GameRecord[] | undefined;
    /** Awaited for each game that this call plays, one record at a time. */
    onGame?: ((record: GameRecord<Command, Config>) => unknown) | undefined;
  };

/** How one agent did. */
export interface AgentStanding extends BotStanding, AgentCounts {}

const OPTIONS = ['config', 'agents', 'games', 'seed', 'maxTurns', 'concurrency', 'played', 'onGame'];

/** How long agents that never wait may keep timers and other work from running. */
const SLICE_MS = 10;

/**
 * `compareBots` for agents, which may be slow, wrong or down. The same bots and seed give the same standings.
 *
 * @example
 * const { model, random } = await compareAgents(game, { agents: { model, random: randomBot() }, games: 40 });
 */
export function compareAgents<Config, State, Observation, Command extends AnyCommand, Name extends string>(
  game: GameDefinition<Config, State, Observation, Command>,
  options: CompareAgentsOptions<NoInfer<Config>, NoInfer<Observation>, NoInfer<Command>, Name>,
): Promise<Record<Name, AgentStanding>>;
export async function compareAgents(
  game: AnyGame,
  options: CompareAgentsOptions<unknown, unknown, unknown>,
): Promise<Record<string, AgentStanding>> {
  assertKnownOptions(options, 'compareAgents', [...OPTIONS, ...ATTEMPT_OPTIONS]);
  const { agents, concurrency = 1, played = [], onGame = () => {}, signal } = options;
  const tournament = new Tournament(game, options, 'compareAgents', 'agents', agents);
  checkCount(concurrency, 'compareAgents concurrency', 1);
  assertFunction(onGame, 'compareAgents onGame');
  const patience = readPatience(options, 'compareAgents');
  const { names, config, seed, maxTurns } = tournament;
  const { tries, timeMs = null } = patience;
  const comparison = digestState([game.id, game.version, names, config ?? null, seed, maxTurns, tries, timeMs]);
  const earlier = readPlayed(game, played, comparison);
  const totals = new Map(names.map((name) => [name, noCounts()]));

  function count(pairing: Pairing, { scores, over, counts }: GameRecord): void {
    tournament.report(pairing, scores, over);
    for (const name of new Set(pairing.names)) {
      for (const field of COUNTS) totals.get(name)![field] += counts[name]![field];
    }
  }

  const end = new AbortController();
  const tables = new Set<Table>();
  const stop = (reason: unknown): void => {
    end.abort(reason);
    for (const table of tables) table.withdraw();
  };
  const terms = {
    game,
    config,
    maxTurns,
    agents: { ...agents },
    patience,
    signal: end.signal,
    breathe: breather(end.signal),
  };
  const pairings = tournament.pairings();
  let told: Promise<unknown> = Promise.resolve();

  async function playOn(): Promise<void> {
    for (let next; !end.signal.aborted && !(next = pairings.next()).done;) {
      const pairing = next.value;
      const known = earlier.get(pairing.index);
      if (known !== undefined) {
        count(pairing, checkSeating(known, pairing));
        continue;
      }
      const table = new Table(terms, pairing);
      tables.add(table);
      const record = { comparison, ...(await table.play()) };
      tables.delete(table);
      count(pairing, record);
      await (told = told.then(() => onGame(record)));
    }
  }

  const ignoreSignal = onAbort(signal, stop);
  const lanes: Promise<void>[] = [];
  // A lane that finds a game to play has its table at once, so there are no more lanes than games.
  while (lanes.length < concurrency && lanes.length === tables.size) lanes.push(playOn().catch(stop));
  await Promise.all(lanes);
  ignoreSignal();
  end.signal.throwIfAborted();
  end.abort();
  return Object.fromEntries(
    tournament.standings().map(([name, standing]) => [name, { ...standing, ...totals.get(name)! }]),
  );
}

/** Awaiting the result lets timers run, if a slice has gone by. The timer is set ahead, so that it is due by then. */
function breather(signal: Signal): () => Promise<void> | undefined {
  let since = performance.now();
  let tick = pause(0, signal);
  let breath: Promise<void> | undefined;
  return () => {
    if (performance.now() - since < SLICE_MS) return undefined;
    return (breath ??= tick.then(() => {
      [since, tick, breath] = [performance.now(), pause(0, signal), undefined];
    }));
  };
}
