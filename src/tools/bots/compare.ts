/**
 * A round plays one seed at every table of bots that fills the seats, once for each way to rotate them. So within a round
 * every bot has had every seat, every opponent and the same dice, and only rounds are independent samples.
 */
import { describePath, describeValue } from '../../base/describe.js';
import { assertFunction, assertKnownOptions, assertRecord, checkCount, mustBe } from '../../base/guards.js';
import { randomInt } from '../../mechanics/random/draw.js';
import { createRandom } from '../../mechanics/random/seed.js';
import { type AnyGame, assertGame, type GameDefinition } from '../../protocol/game.js';
import { Calls } from '../direct/calls.js';
import { createReplay } from '../../session/replay.js';
import { checkSeed, copyConfig, createState } from '../../session/rules.js';
import type { ConfigOption } from '../../session/start.js';
import { type AnyCommand, assertHasScores, type Bot } from './bot.js';
import { meanWithInterval, sum } from './interval.js';
import { type Entrant, Match, MAX_TURNS, type Terms } from './match.js';

/** Who plays what, and how often. */
export type CompareBotsOptions<Config, Observation, Command, Name extends string = string> = ConfigOption<Config> & {
  /** By name. With more than there are seats, each meets all the others. */
  bots: Readonly<Record<Name, Bot<Observation, Command>>>;
  /** Rounded up to whole rounds, two at least. */
  games: number;
  /** The seed of the first round, from which the others' are drawn. Default 1. */
  seed?: number | undefined;
  /** Stops an unfinished game after this many turns, and takes its scores as they stand. Default 10,000. */
  maxTurns?: number | undefined;
};

/** How one bot did. */
export interface BotStanding {
  /** Its mean score for a seat. */
  mean: number;
  /** With `high`, the 95% confidence interval of `mean`. */
  low: number;
  high: number;
  /** The games in which no other bot had a score as high as its best. With one seat, the others' scores are those of the same seed. */
  wins: number;
  /** The games that `maxTurns` stopped. */
  unfinished: number;
}

interface Contender extends Entrant {
  name: string;
  /** Its mean score in each round. */
  rounds: number[];
  wins: number;
  unfinished: number;
}

type RoundTerms = Pick<Terms, 'config' | 'seed' | 'maxTurns'>;

const OPTIONS = ['config', 'bots', 'games', 'seed', 'maxTurns'];

/**
 * Plays bots against each other, each in every seat with the same dice, and says how sure their mean scores are.
 *
 * @example
 * const { mine, random } = compareBots(game, { config, bots: { mine: myBot, random: randomBot() }, games: 200 });
 */
export function compareBots<Config, State, Observation, Command extends AnyCommand, Name extends string>(
  game: GameDefinition<Config, State, Observation, Command>,
  options: CompareBotsOptions<NoInfer<Config>, NoInfer<Observation>, NoInfer<Command>, Name>,
): Record<Name, BotStanding>;
export function compareBots(
  game: AnyGame,
  options: CompareBotsOptions<unknown, unknown, unknown>,
): Record<string, BotStanding> {
  assertGame(game);
  assertHasScores(game, 'compareBots');
  assertKnownOptions(options, 'compareBots', OPTIONS);
  const contenders = readContenders(options.bots);
  const games = checkCount(options.games, 'compareBots games', 1);
  const maxTurns = checkCount(options.maxTurns ?? MAX_TURNS, 'compareBots maxTurns', 0);
  const config = copyConfig(options.config);
  let seed = checkSeed(options.seed ?? 1);
  // Not counted up, or comparisons with neighbouring seeds would share nearly all their games.
  const seeds = createRandom(`rounds after ${seed}`);
  for (let round = 0, played = 0; round < 2 || played < games; round++) {
    played += playRound(game, contenders, { config, seed, maxTurns });
    seed = randomInt(seeds, 0, Number.MAX_SAFE_INTEGER);
  }
  return Object.fromEntries(
    contenders.map(({ name, rounds, wins, unfinished }) => [name, { ...meanWithInterval(rounds), wins, unfinished }]),
  );
}

function readContenders(bots: Readonly<Record<string, Bot>>): Contender[] {
  assertRecord(bots, 'compareBots bots');
  if (Object.keys(bots).length === 0) throw new TypeError('compareBots bots is empty; give it bots by name');
  return Object.entries(bots).map(([name, bot]) => {
    assertFunction(bot, describePath('compareBots bots', [name]));
    return { name, title: `bot ${describeValue(name)}`, bot, rounds: [], wins: 0, unfinished: 0 };
  });
}

/** Returns the number of games. */
function playRound(game: AnyGame, contenders: readonly Contender[], terms: RoundTerms): number {
  const seats = scoredSeats(game, terms);
  const games = tablesOf(contenders, Math.min(seats.length, contenders.length)).flatMap((table) =>
    table.map((_, rotation) => {
      const seated = seats.map((_, place) => table[(place + rotation) % table.length]!);
      const { points, over } = playGame(game, seats, seated, terms);
      if (!over) for (const contender of table) contender.unfinished++;
      return seated.map((contender, place) => ({ contender, points: points[place]! }));
    }),
  );
  const everyResult = games.flat();
  for (const results of seats.length === 1 ? [everyResult] : games) {
    const best = Math.max(...results.map(({ points }) => points));
    const [first, ...others] = results.filter(({ points }) => points === best);
    if (others.every(({ contender }) => contender === first!.contender)) first!.contender.wins++;
  }
  for (const contender of contenders) {
    const earned = everyResult.filter((result) => result.contender === contender).map(({ points }) => points);
    contender.rounds.push(sum(earned) / earned.length);
  }
  return games.length;
}

/** Every way to pick this many. */
function tablesOf(contenders: readonly Contender[], size: number): Contender[][] {
  if (size === 0) return [[]];
  return contenders
    .slice(0, contenders.length - size + 1)
    .flatMap((first, at) => tablesOf(contenders.slice(at + 1), size - 1).map((rest) => [first, ...rest]));
}

/** `seated` and `points` are in the order of `seats`. */
function playGame(
  game: AnyGame,
  seats: readonly string[],
  seated: readonly Entrant[],
  { config, seed, maxTurns }: RoundTerms,
): { points: number[]; over: boolean } {
  const entrantFor = (seat: string): Entrant => {
    const entrant = seated[seats.indexOf(seat)];
    if (entrant !== undefined) return entrant;
    throw new TypeError(`seat "${seat}" must act, but has no bot, since scores does not name it at the start`);
  };
  const { scores, over } = new Match(game, { config, seed, maxTurns, care: 'logged', entrantFor }).play((scores) => {
    const unscored = seats.find((seat) => !Number.isFinite(scores[seat]));
    if (unscored === undefined) return;
    throw new TypeError(mustBe(describePath('scores', [unscored]), 'a finite number', scores[unscored]));
  });
  return { points: seats.map((seat) => scores![seat]!), over };
}

function scoredSeats(game: AnyGame, { config, seed }: RoundTerms): string[] {
  const calls = new Calls(game);
  try {
    const state = createState(game, config, seed);
    const scores = calls.to('scores').scores!(state);
    assertRecord(scores, 'scores()');
    if (Object.keys(scores).length === 0) throw new TypeError('scores() names no seat');
    return Object.keys(scores);
  } catch (thrown) {
    const replay = createReplay({ game: game.id, version: game.version, config, seed }, []);
    return calls.fail(thrown, `seed ${seed}, turn 0`, replay);
  }
}
