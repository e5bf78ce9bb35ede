import { describeError, describeValue } from '../base/describe.js';
import { assertArray } from '../base/guards.js';
import { cloneJson } from '../base/json/clone.js';
import { equalJson } from '../base/json/equal.js';
import { isRecord } from '../base/json/value.js';
import type { AnyGame, CollectedIntent, GameDefinition } from '../protocol/game.js';
import { copyIntent } from '../protocol/submission.js';
import { digestState } from './digest.js';
import { checkLegal, copyConfig, createState, readParticipants, readSeats, resolveState } from './rules.js';
import { type Replay, REPLAY_FORMAT, type Session, type TurnRecord } from './session.js';
import { checkFormat, checkSameGame } from './stored.js';

/** How many records were followed, voided ones too, and the state after them; or the first revision that went wrong. */
export type ReplayVerdict<State> =
  { ok: true; turns: number; state: State } | { ok: false; revision: number; reason: string };

/** A session's replay, given the records that `submitToSession` returned for it, in order. */
export function createReplay<Command, Config>(
  { game, version, config, seed }: Pick<Session<unknown, Command, Config>, 'game' | 'version' | 'config' | 'seed'>,
  turns: readonly TurnRecord<Command>[],
): Replay<Command, Config> {
  const configField = config === undefined ? {} : { config: copyConfig(config) };
  return { format: REPLAY_FORMAT, game, version, ...configField, seed, turns: turns.slice() };
}

/**
 * Plays a replay again, checking who acted, that each submitted command was legal, and each digest. It never throws:
 * a malformed replay, or one of another game or format, fails at revision 0.
 */
export function verifyReplay<Config, State, Observation, Command, LegalCommand>(
  game: GameDefinition<Config, State, Observation, Command, LegalCommand>,
  replay: Replay,
): ReplayVerdict<State> {
  let revision = 0;
  try {
    checkReplayOutline(game, replay);
    let state = createState(game, replay.config as Config, replay.seed);
    const seats = readSeats(game, cloneJson(state));
    for (; revision < replay.turns.length; revision++) {
      const turn = replay.turns[revision]!;
      const intents = readRecord(turn, revision);
      if (turn.voided === true) continue;
      const copy = cloneJson(state);
      checkBatch(game, copy, readParticipants(game, copy, seats), intents, turn.defaulted);
      state = resolveState(game, state, intents);
      checkDigest(state, turn.digest);
    }
    return { ok: true, turns: revision, state };
  } catch (error) {
    const cause = error instanceof Error && error.cause !== undefined ? `: ${describeError(error.cause)}` : '';
    return { ok: false, revision, reason: describeError(error) + cause };
  }
}

export function checkReplayOutline(game: AnyGame, replay: Replay): void {
  checkFormat(replay, 'replay', REPLAY_FORMAT);
  checkSameGame(game, replay, 'replay');
  assertArray(replay.turns, 'replay.turns');
}

/** Checks the shape of a stored record, and returns a copy of its intents. */
export function readRecord(turn: TurnRecord, revision: number): CollectedIntent[] {
  if (!isRecord(turn)) throw new TypeError(`a turn record must be an object, but is ${describeValue(turn)}`);
  if (turn.revision !== revision) {
    throw new TypeError(
      `record ${revision} has revision ${describeValue(turn.revision)}; a turn is missing or doubled`,
    );
  }
  assertArray(turn.intents, 'intents');
  assertArray(turn.defaulted ?? [], 'defaulted');
  return Array.from(turn.intents, (intent) => {
    if (!isRecord(intent)) throw new TypeError(`an intent must be an object, but is ${describeValue(intent)}`);
    return copyIntent(intent);
  });
}

/** Throws unless a recorded batch is from just these participants, and what they submitted is legal. */
export function checkBatch(
  game: AnyGame,
  state: unknown,
  participants: readonly string[],
  intents: readonly CollectedIntent[],
  defaulted: readonly string[] | undefined,
): void {
  if (participants.length === 0) throw new Error('the game is over, but the replay goes on');
  const recorded = intents.map((intent) => intent.participantId);
  if (!equalJson(participants, recorded)) {
    const list = (ids: readonly string[]): string => `[${ids.map(describeValue).join(', ')}]`;
    throw new Error(`the seats differ: the game awaits ${list(participants)}, but the record has ${list(recorded)}`);
  }
  const unchecked = defaulted && new Set(defaulted);
  for (const intent of intents) if (!unchecked?.has(intent.participantId)) checkLegal(game, state, intent);
}

function checkDigest(state: unknown, recorded: string | undefined): void {
  if (recorded === undefined) return;
  const digest = digestState(state);
  if (digest === recorded) return;
  throw new Error(
    `the state's digest is "${digest}", but ${describeValue(recorded)} was recorded; the rules have changed or are not deterministic`,
  );
}
