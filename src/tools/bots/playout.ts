import { describePath } from '../../base/describe.js';
import { assertFunction, assertKnownOptions, checkCount, mustBe } from '../../base/guards.js';
import { hasOwn, isRecord } from '../../base/json/value.js';
import type { AnyGame, GameDefinition } from '../../protocol/game.js';
import { checkSeed, copyConfig } from '../../session/rules.js';
import type { Replay } from '../../session/session.js';
import type { ConfigOption } from '../../session/start.js';
import type { AnyCommand, Bot } from './bot.js';
import { Match, MAX_TURNS, type PlayoutResult } from './match.js';

/** What to play, and who plays it. */
export type PlayoutOptions<Config, Observation, Command> = ConfigOption<Config> & {
  /** Seeds the game and, independently, the bots. */
  seed: number;
  /** One bot for all seats, or a bot by seat. A seat that never acts needs none. */
  bots: Bot<Observation, Command> | Readonly<Record<string, Bot<Observation, Command>>>;
  /** Stops an unfinished game after this many turns. Default 10,000. */
  maxTurns?: number | undefined;
  /** Plays the turns through a session, with all its checks, and returns the replay. Default false, which is faster. */
  record?: boolean | undefined;
  /** Copies and checks nothing that passes to or from a bot, which must then change nothing. Default false. */
  trusted?: boolean | undefined;
};

const OPTIONS = ['config', 'seed', 'bots', 'maxTurns', 'record', 'trusted'];

/**
 * Lets bots play one game, in memory. The same seed gives the same game, unless a bot has a time
 * budget. A bot gets copies of what its seat may see; its illegal command is a `SessionError` of `illegal_command`.
 */
export function playout<Config, State, Observation, Command extends AnyCommand, Recorded extends boolean = false>(
  game: GameDefinition<Config, State, Observation, Command>,
  options: PlayoutOptions<NoInfer<Config>, NoInfer<Observation>, NoInfer<Command>> & { record?: Recorded | undefined },
): PlayoutResult<State, Command, Config> & (Recorded extends true ? { replay: Replay<Command, Config> } : unknown);
export function playout(game: AnyGame, options: PlayoutOptions<unknown, unknown, unknown>): PlayoutResult<unknown> {
  assertKnownOptions(options, 'playout', OPTIONS);
  const { bots, maxTurns = MAX_TURNS, record = false, trusted = false } = options;
  if (typeof bots !== 'function' && !isRecord(bots)) {
    throw new TypeError(mustBe('bots', 'a bot or an object of bots by seat', bots));
  }
  if (record && trusted) throw new TypeError('playout takes record or trusted, not both: a recorded game is checked');
  return new Match(game, {
    config: copyConfig(options.config),
    seed: checkSeed(options.seed),
    maxTurns: checkCount(maxTurns, 'playout maxTurns', 0),
    care: record ? 'recorded' : trusted ? 'trusted' : 'checked',
    entrantFor: (seat) => ({ title: 'the bot', bot: typeof bots === 'function' ? bots : botFor(bots, seat) }),
  }).play();
}

function botFor(bots: Readonly<Record<string, Bot>>, seat: string): Bot {
  const bot = hasOwn(bots, seat) ? bots[seat] : undefined;
  assertFunction(bot, describePath('bots', [seat]), `seat "${seat}" must act, and has no bot`);
  return bot!;
}
