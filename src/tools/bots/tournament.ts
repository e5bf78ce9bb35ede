/**
 * Who sits where in a comparison, and what its scores add up to. A round plays one seed at every table of players that
 * fills the seats, once for each way to rotate them. So within a round every player has had every seat, every opponent
 * and the same dice, and only rounds are independent samples.
 */
import { describePath } from '../../base/describe.js';
import { assertFunction, assertRecord, checkCount } from '../../base/guards.js';
import { randomInt, shuffle } from '../../mechanics/random/draw.js';
import { createRandom } from '../../mechanics/random/seed.js';
import { type AnyGame, assertGame } from '../../protocol/game.js';
import { createReplay } from '../../session/replay.js';
import { checkSeed, copyConfig, createState } from '../../session/rules.js';
import type { ConfigOption } from '../../session/start.js';
import { Calls } from '../direct/calls.js';
import { assertHasScores } from './bot.js';
import { Series } from './interval.js';
import { MAX_TURNS } from './match.js';

/** What a comparison plays, and how often. */
export type TournamentOptions<Config> = ConfigOption<Config> & {
  /** Rounded up to whole rounds, two at least. */
  games: number;
  /** The seed of the first round, from which the others' and the seating are drawn. Default 1. */
  seed?: number | undefined;
  /** Stops an unfinished game after this many turns, and takes its scores as they stand. Default 10,000. */
  maxTurns?: number | undefined;
};

/** How one bot did. */
export interface BotStanding {
  /** Its mean score for a seat. */
  mean: number;
  /** With `high`, a confidence interval of `mean`. Those of equal bots fail to overlap from at most 5% of seeds. */
  low: number;
  high: number;
  /** The games in which no other bot had a score as high as its best. With one seat, the others' scores are those of the same seed. */
  wins: number;
  /** The games that `maxTurns` stopped. */
  unfinished: number;
}

/** One game to be played. */
export interface Pairing {
  /** From 0. It does not depend on `games`. */
  readonly index: number;
  readonly seed: number;
  /** Those that `scores` names. */
  readonly seats: readonly string[];
  /** Who sits in each. */
  readonly names: readonly string[];
  outcome?: { points: number[]; over: boolean };
}

interface Tally {
  /** Its mean score in each round. */
  rounds: Series;
  games: number;
  wins: number;
  unfinished: number;
}

/** The chance that some interval misses its player's true mean. It is shared out among the players. */
const RISK = 0.05;

export class Tournament {
  /** A checked copy. */
  readonly config: unknown;
  readonly seed: number;
  readonly maxTurns: number;
  /** In lexical order, so that nothing depends on the order that they were given in. */
  readonly names: readonly string[];
  private readonly games: number;
  private readonly tallies = new Map<string, Tally>();
  /** The rounds that are not yet counted. They are counted in order, since sums of doubles depend on it. */
  private readonly open: { pairings: Pairing[]; reported: number }[] = [];
  private lowest = Infinity;
  private highest = -Infinity;

  /** `players` is the caller's option called `field`. */
  constructor(
    private readonly game: AnyGame,
    options: TournamentOptions<unknown>,
    caller: string,
    field: string,
    players: Readonly<Record<string, unknown>>,
  ) {
    assertGame(game);
    assertHasScores(game, caller);
    assertRecord(players, `${caller} ${field}`);
    for (const [name, player] of Object.entries(players)) {
      assertFunction(player, describePath(`${caller} ${field}`, [name]));
      this.tallies.set(name, { rounds: new Series(), games: 0, wins: 0, unfinished: 0 });
    }
    this.names = [...this.tallies.keys()].sort();
    if (this.names.length === 0) throw new TypeError(`${caller} ${field} is empty; give it ${field} by name`);
    this.games = checkCount(options.games, `${caller} games`, 1);
    this.maxTurns = checkCount(options.maxTurns ?? MAX_TURNS, `${caller} maxTurns`, 0);
    this.config = copyConfig(options.config);
    this.seed = checkSeed(options.seed ?? 1);
  }

  *pairings(): Generator<Pairing, void, void> {
    let { seed } = this;
    // Not counted up, or comparisons with neighbouring seeds would share nearly all their games.
    const seeds = createRandom(`rounds after ${seed}`);
    const draw = createRandom(`seating of ${seed}`);
    for (let round = 0, index = 0; round < 2 || index < this.games; round++) {
      // Rotation alone would give each player the same neighbours and partners in every game.
      const seats = shuffle(draw, this.scoredSeats(seed));
      const tables = tablesOf(shuffle(draw, this.names), Math.min(seats.length, this.names.length));
      const pairings: Pairing[] = [];
      for (const table of tables) {
        for (let rotation = 0; rotation < table.length; rotation++) {
          const names = seats.map((_, place) => table[(place + rotation) % table.length]!);
          pairings.push({ index: index++, seed, seats, names });
        }
      }
      this.open.push({ pairings, reported: 0 });
      yield* pairings;
      seed = randomInt(seeds, 0, Number.MAX_SAFE_INTEGER);
    }
  }

  /** Takes the end of each game, in any order. */
  report(pairing: Pairing, scores: Readonly<Record<string, number>>, over: boolean): void {
    pairing.outcome = { points: pairing.seats.map((seat) => scores[seat]!), over };
    for (let round; (round = this.open[0]); this.open.shift()) {
      while (round.pairings[round.reported]?.outcome) round.reported++;
      if (round.reported < round.pairings.length) return;
      this.count(round.pairings);
    }
  }

  standings(): [name: string, BotStanding][] {
    const confidence = 1 - RISK / Math.max(2, this.names.length);
    return Array.from(this.tallies, ([name, { rounds, games, wins, unfinished }]) => {
      // The most that one upset could move the mean of a round.
      const step = (this.highest - this.lowest) / (games / rounds.count);
      return [name, { ...rounds.interval(confidence, step), wins, unfinished }];
    });
  }

  private count(round: readonly Pairing[]): void {
    const earned = new Map(this.names.map((name) => [name, { total: 0, seats: 0 }]));
    for (const { names, outcome } of round) {
      outcome!.points.forEach((points, place) => {
        const own = earned.get(names[place]!)!;
        own.total += points;
        own.seats++;
        this.lowest = Math.min(this.lowest, points);
        this.highest = Math.max(this.highest, points);
      });
      for (const name of new Set(names)) {
        const tally = this.tallies.get(name)!;
        tally.games++;
        if (!outcome!.over) tally.unfinished++;
      }
    }
    for (const [name, { total, seats }] of earned) this.tallies.get(name)!.rounds.add(total / seats);
    if (round[0]!.seats.length > 1) for (const { names, outcome } of round) this.awardWin(names, outcome!.points);
    else {
      const names = round.map(({ names }) => names[0]!);
      const points = round.map(({ outcome }) => outcome!.points[0]!);
      this.awardWin(names, points);
    }
  }

  private awardWin(names: readonly string[], points: readonly number[]): void {
    const best = Math.max(...points);
    const winner = names[points.indexOf(best)]!;
    if (names.every((name, place) => name === winner || points[place]! < best)) this.tallies.get(winner)!.wins++;
  }

  private scoredSeats(seed: number): string[] {
    const { game, config } = this;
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
}

/** Who plays a seat that must act. `kind` is what the error calls a player. */
export function nameAt({ seats, names }: Pairing, seat: string, kind: string): string {
  const name = names[seats.indexOf(seat)];
  if (name !== undefined) return name;
  throw new TypeError(`seat "${seat}" must act, but has no ${kind}, since scores does not name it at the start`);
}

/** Every way to pick this many. */
function tablesOf(names: readonly string[], size: number): string[][] {
  if (size === 0) return [[]];
  return names
    .slice(0, names.length - size + 1)
    .flatMap((first, at) => tablesOf(names.slice(at + 1), size - 1).map((rest) => [first, ...rest]));
}
