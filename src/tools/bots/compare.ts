import { describeValue } from '../../base/describe.js';
import { assertKnownOptions } from '../../base/guards.js';
import type { AnyGame, GameDefinition } from '../../protocol/game.js';
import type { AnyCommand, Bot } from './bot.js';
import { type Entrant, Match } from './match.js';
import { type BotStanding, nameAt, Tournament, type TournamentOptions } from './tournament.js';

/** Who plays what, and how often. */
export type CompareBotsOptions<
  Config,
  Observation,
  Command,
  Name extends string = string,
> = TournamentOptions<Config> & {
  /** By name. With more than there are seats, each meets all the others. */
  bots: Readonly<Record<Name, Bot<Observation, Command>>>;
};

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
  assertKnownOptions(options, 'compareBots', ['config', 'bots', 'games', 'seed', 'maxTurns']);
  const tournament = new Tournament(game, options, 'compareBots', 'bots', options.bots);
  const { config, maxTurns, names } = tournament;
  const entrants = new Map(
    names.map((name) => [name, { title: `bot ${describeValue(name)}`, bot: options.bots[name]! }]),
  );
  for (const pairing of tournament.pairings()) {
    const entrantFor = (seat: string): Entrant => entrants.get(nameAt(pairing, seat, 'bot'))!;
    const match = new Match(game, { config, seed: pairing.seed, maxTurns, care: 'logged', entrantFor });
    const { scores, over } = match.play(pairing.seats);
    tournament.report(pairing, scores!, over);
  }
  return Object.fromEntries(tournament.standings());
}
