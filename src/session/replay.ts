import { describeError, describeValue, quoteJson } from '../base/describe.js';
import { assertArray, assertRecord, assertText } from '../base/guards.js';
import { cloneJson } from '../base/json/clone.js';
import { copyJson } from '../base/json/copy.js';
import { equalJson } from '../base/json/equal.js';
import { STATE } from '../base/json/rules.js';
import type { AnyGame, CollectedIntent, GameDefinition } from '../protocol/game.js';
import type { GameRegistry } from '../protocol/registry.js';
import { digestState } from './digest.js';
import { seatsOf } from './receipts.js';
import {
  checkLegal,
  copyConfig,
  createState,
  isInterrupt,
  readParticipants,
  readSeats,
  readSeatsAgain,
  resolveInterruptState,
  resolveState,
  wasSent,
} from './rules.js';
import {
  type Amendment,
  formatOf,
  NEWEST_FORMAT,
  PLAIN_FORMAT,
  type Replay,
  type Session,
  type TurnRecord,
  versionAt,
} from './session.js';
import { checkFormat, checkSameGame, readStoredIntent } from './stored.js';

/** How many records were followed, voided ones too, and the state after them; or the first revision that went wrong. */
export type ReplayVerdict<State> =
  { ok: true; turns: number; state: State } | { ok: false; revision: number; reason: string };

/** A session's replay, given the records that `submitToSession` returned for it, in order. */
export function createReplay<Command, Config>(
  session: Pick<Session<unknown, Command, Config>, 'game' | 'version' | 'config' | 'seed' | 'eras'>,
  turns: readonly TurnRecord<Command>[],
): Replay<Command, Config> {
  const { game, config, seed } = session;
  const configField = config === undefined ? {} : { config: copyConfig(config) };
  const format = turns.reduce((newest, turn) => Math.max(newest, formatOf(turn)), PLAIN_FORMAT);
  return { format, game, version: versionAt(session, 0), ...configField, seed, turns: turns.slice() };
}

/**
 * Plays a replay again, checking who acted, that each submitted command and interrupt was legal, and each digest. A
 * game that was amended to other versions needs a registry of them. It never throws: a malformed replay, or one of
 * another game or format, fails at revision 0.
 */
export function verifyReplay<Config, State, Observation, Command, LegalCommand>(
  game: GameDefinition<Config, State, Observation, Command, LegalCommand>,
  replay: Replay,
): ReplayVerdict<State>;
export function verifyReplay(games: GameRegistry | AnyGame, replay: Replay): ReplayVerdict<unknown>;
export function verifyReplay(games: GameRegistry | AnyGame, replay: Replay): ReplayVerdict<unknown> {
  let revision = 0;
  try {
    checkReplayShape(replay);
    let game = rulesOf(games, replay.game, replay.version);
    let state = createState(game, replay.config, replay.seed);
    let seats = readSeats(game, cloneJson(state));
    let referee = refereeOf(game, seats);
    for (; revision < replay.turns.length; revision++) {
      const turn = replay.turns[revision]!;
      readRecord(turn, revision);
      if (turn.amended !== undefined) {
        game = rulesOf(games, replay.game, turn.amended.version);
        seats = readSeatsAgain(game, amendedState(turn.amended), seats);
        referee = refereeOf(game, seats);
      }
      state = followRecord(game, state, turn, referee);
      checkDigest(state, turn.digest);
    }
    return { ok: true, turns: revision, state };
  } catch (error) {
    return { ok: false, revision, reason: describeFailure(error) };
  }
}

function rulesOf(games: GameRegistry | AnyGame, id: string, version: string): AnyGame {
  if ('resolveTurn' in games) {
    checkSameGame(games, { game: id, version }, 'replay');
    return games;
  }
  const game = games.get(id, version);
  if (game !== undefined) return game;
  throw new Error(`the replay needs ${describeValue(id)} version ${describeValue(version)}, which is not registered`);
}

/** With its cause, since a replay is the operator's. */
export function describeFailure(error: unknown): string {
  const cause = error instanceof Error && error.cause !== undefined ? `: ${describeError(error.cause)}` : '';
  return describeError(error) + cause;
}

export function checkReplayShape(replay: Replay): void {
  checkFormat(replay, 'replay', NEWEST_FORMAT);
  assertArray(replay.turns, 'replay.turns');
}

/** Checks the shape of a stored record, and returns a copy of its intents. */
export function readRecord(turn: TurnRecord, revision: number): CollectedIntent[] {
  assertRecord(turn, 'a turn record');
  if (turn.revision !== revision) {
    throw new TypeError(
      `record ${revision} has revision ${describeValue(turn.revision)}; a turn is missing or doubled`,
    );
  }
  assertArray(turn.intents, 'intents');
  assertArray(turn.defaulted ?? [], 'defaulted');
  assertArray(turn.dropped ?? [], 'dropped');
  if (turn.interrupt !== undefined) readStoredIntent(turn.interrupt);
  if (turn.amended !== undefined) assertText(turn.amended?.version, 'amended.version');
  return Array.from(turn.intents, readStoredIntent);
}

/** Is shown each part of a record, with the state that it is about to be played on, and throws to refuse it. */
export interface Referee {
  interrupt(state: unknown, intent: CollectedIntent): void;
  batch(state: unknown, turn: TurnRecord): void;
}

/** A checked copy of the state that an amendment put in. */
export function amendedState({ state }: Amendment): unknown {
  return copyJson(state, 'amended.state', STATE);
}

/** The state after a record. The state passed in is the game's to change. For an amendment, `game` is its version. */
export function followRecord<State>(
  game: GameDefinition<unknown, State, unknown, unknown>,
  state: State,
  turn: TurnRecord,
  referee?: Referee,
): State {
  if (turn.voided === true) return state;
  const { amended, interrupt, intents, dropped } = turn;
  if (amended !== undefined) state = amendedState(amended) as State;
  if (interrupt !== undefined) {
    referee?.interrupt(state, interrupt);
    state = resolveInterruptState(game, state, interrupt);
  }
  if (intents.length === 0 && (amended ?? interrupt ?? dropped) !== undefined) return state;
  referee?.batch(state, turn);
  return resolveState(game, state, intents);
}

/** Refuses what a session would have refused. It remembers the open turn's interrupts, so it serves one game. */
export function refereeOf(game: AnyGame, seats?: readonly string[]): Referee {
  let sent: CollectedIntent[] = [];
  return {
    interrupt(state, intent) {
      const { participantId: seat, command } = intent;
      const copy = cloneJson(state);
      checkNotOver(readParticipants(game, copy, seats));
      if (seats?.includes(seat) === false || !isInterrupt(game, copy, intent) || wasSent(sent, seat, command)) {
        throw new Error(`seat ${describeValue(seat)} was not offered the interrupt ${quoteJson(command)}`);
      }
      sent.push(intent);
    },
    batch(state, { intents, defaulted }) {
      const copy = cloneJson(state);
      checkBatch(game, copy, readParticipants(game, copy, seats), intents, defaulted);
      sent = [];
    },
  };
}

function checkNotOver(participants: readonly string[]): void {
  if (participants.length === 0) throw new Error('the game is over, but the replay goes on');
}

/** Throws unless a recorded batch is from just these participants, and what they submitted is legal. */
export function checkBatch(
  game: AnyGame,
  state: unknown,
  participants: readonly string[],
  intents: readonly CollectedIntent[],
  defaulted: readonly string[] | undefined,
): void {
  checkNotOver(participants);
  const recorded = seatsOf(intents);
  if (!equalJson(participants, recorded)) {
    const list = (ids: readonly string[]): string => `[${ids.map(describeValue).join(', ')}]`;
    throw new Error(`the seats differ: the game awaits ${list(participants)}, but the record has ${list(recorded)}`);
  }
  const unchecked = defaulted && new Set(defaulted);
  for (const intent of intents) if (!unchecked?.has(intent.participantId)) checkLegal(game, state, intent);
}

export function checkDigest(state: unknown, recorded: string | undefined): void {
  if (recorded === undefined) return;
  const digest = digestState(state);
  if (digest === recorded) return;
  throw new Error(
    `the state's digest is "${digest}", but ${describeValue(recorded)} was recorded; the record may be damaged, or else the rules have changed or are not deterministic; given the rules as they were and as they are, diffReplay names the field that changed`,
  );
}
