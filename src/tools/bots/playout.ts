import { describeError, describePath, describeValue, quoteJson } from '../../base/describe.js';
import { assertFunction, checkCount } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { copyJson } from '../../base/json/copy.js';
import { STATE } from '../../base/json/rules.js';
import { hasOwn, isRecord } from '../../base/json/value.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { forkRandom, playersRandom } from '../../mechanics/random/streams.js';
import type { AnyGame, CollectedIntent, GameDefinition } from '../../protocol/game.js';
import { digestState } from '../../session/digest.js';
import { SessionError } from '../../session/error.js';
import { createReplay } from '../../session/replay.js';
import {
  checkLegal,
  checkReturnedState,
  checkSeed,
  copyConfig,
  createState,
  readParticipants,
  readSeats,
  resolveState,
} from '../../session/rules.js';
import type { Replay, TurnRecord } from '../../session/session.js';
import type { ConfigOption } from '../../session/start.js';
import { assertHasCommands, type Bot, pickAtRandom } from './bot.js';
import { actingSeats } from './seats.js';

/** What to play, and who plays it. */
export type PlayoutOptions<Config, Observation, Command> = ConfigOption<Config> & {
  /** Seeds the game and, independently, the bots. */
  seed: number;
  /** One bot for all seats, or a bot by seat. A seat that never acts needs none. */
  bots: Bot<Observation, Command> | Readonly<Record<string, Bot<Observation, Command>>>;
  /** Stops an unfinished game after this many turns. Default 10,000. */
  maxTurns?: number | undefined;
  /** Also returns the replay. Default false, which is faster. */
  record?: boolean | undefined;
};

/** Where a playout ended. */
export interface PlayoutResult<State, Command = unknown, Config = unknown> {
  state: State;
  turns: number;
  /** False if `maxTurns` stopped it. */
  over: boolean;
  /** Present if the game defines `scores`. */
  scores?: Record<string, number>;
  /** Present with `record: true`. */
  replay?: Replay<Command, Config>;
}

/** Any type at all. Naming the primitives keeps the result of `() => 'pass'` from being widened to `string`. */
type AnyCommand = string | number | NonNullable<unknown> | null | undefined;

interface Player {
  participantId: string;
  bot: Bot;
  random: RandomState;
}

/**
 * Lets bots play one game, in memory and without a session. The same seed gives the same game, unless a bot has a time
 * budget. A bot gets copies of what its seat may see; its illegal command is a `SessionError` of `illegal_command`.
 */
export function playout<Config, State, Observation, Command extends AnyCommand, Recorded extends boolean = false>(
  game: GameDefinition<Config, State, Observation, Command>,
  options: PlayoutOptions<NoInfer<Config>, NoInfer<Observation>, NoInfer<Command>> & { record?: Recorded | undefined },
): PlayoutResult<State, Command, Config> & (Recorded extends true ? { replay: Replay<Command, Config> } : unknown);
export function playout(game: AnyGame, options: PlayoutOptions<unknown, unknown, unknown>): PlayoutResult<unknown> {
  const { config, bots, maxTurns = 10_000, record = false } = options;
  const seed = checkSeed(options.seed);
  checkCount(maxTurns, 'playout maxTurns', 0);
  const botsRandom = playersRandom(seed);
  const players = new Map<string, Player>();
  const records: TurnRecord[] = [];

  // A recorded game goes through a session's own checks and copies, so that its replay verifies.
  let state = record ? createState(game, config, seed) : game.create(copyConfig(config), seed);
  const seats = record ? readSeats(game, state) : undefined;
  for (let turns = 0; ; turns++) {
    const acting = seats ? readParticipants(game, state, seats) : actingSeats(game, state);
    if (acting.length === 0 || turns === maxTurns) {
      const result: PlayoutResult<unknown> = { state, turns, over: acting.length === 0 };
      if (game.scores) result.scores = game.scores(state);
      if (record) result.replay = createReplay({ game: game.id, version: game.version, config, seed }, records);
      return result;
    }
    const intents = new Array<CollectedIntent>(acting.length);
    for (let place = 0; place < acting.length; place++) {
      const participantId = acting[place]!;
      let player = players.get(participantId);
      if (player === undefined) {
        player = { participantId, bot: botFor(bots, participantId), random: forkRandom(botsRandom) };
        players.set(participantId, player);
      }
      const ask = player.bot === pickAtRandom && !record ? askTrusted : askChecked;
      intents[place] = ask(game, state, player, turns);
    }
    state = record ? resolveState(game, state, intents) : game.resolveTurn(state, intents);
    checkReturnedState(state, 'resolveTurn');
    if (record) records.push({ revision: turns, intents, digest: digestState(state) });
  }
}

function botFor(bots: unknown, seat: string): Bot {
  if (typeof bots === 'function') return bots as Bot;
  if (!isRecord(bots)) {
    throw new TypeError(`bots must be a bot or an object of bots by seat, but is ${describeValue(bots)}`);
  }
  const bot = hasOwn(bots, seat) ? bots[seat] : undefined;
  assertFunction(bot, describePath('bots', [seat]), `seat "${seat}" must act, and has no bot`);
  return bot as Bot;
}

/** `randomBot` looks at nothing, changes nothing and plays what is listed, so it needs no view, copies or check. */
function askTrusted(game: AnyGame, state: unknown, { participantId, random }: Player, turn: number): CollectedIntent {
  const command = pickAtRandom({ legalCommands: game.legalCommands(state, participantId), participantId, random });
  return { participantId, submissionId: `${turn}`, command: cloneJson(command) };
}

function askChecked(
  game: AnyGame,
  state: unknown,
  { participantId, bot, random }: Player,
  turn: number,
): CollectedIntent {
  const observation = copyJson(game.observe(state, participantId), 'observation', STATE);
  const legalCommands = cloneJson(game.legalCommands(state, participantId));
  assertHasCommands(legalCommands, participantId);
  const chosen = bot({ observation, legalCommands, participantId, random });
  let command: unknown;
  try {
    command = copyJson(chosen, 'command', STATE);
    const intent = { participantId, submissionId: `${turn}`, command };
    checkLegal(game, state, intent);
    return intent;
  } catch (cause) {
    const played =
      command === undefined
        ? `what cannot be a command (${describeError(cause)})`
        : `the illegal command ${quoteJson(command)}`;
    throw new SessionError('illegal_command', `in turn ${turn}, the bot for seat "${participantId}" played ${played}`, {
      cause,
    });
  }
}
