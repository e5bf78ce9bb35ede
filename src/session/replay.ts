/** Making a replay, and following its records: as recorded, or before a referee that allows for changed rules. */
import { describeError, describeValue, quoteJson } from '../base/describe.js';
import { assertArray, assertRecord, assertText } from '../base/guards.js';
import { cloneJson } from '../base/json/clone.js';
import { copyJson } from '../base/json/copy.js';
import { equalJson } from '../base/json/equal.js';
import { STATE } from '../base/json/rules.js';
import { isRecord } from '../base/json/value.js';
import type { AnyGame, CollectedIntent, GameDefinition } from '../protocol/game.js';
import { digestState } from './digest.js';
import { seatsOf } from './receipts.js';
import {
  checkLegal,
  copyConfig,
  isInterrupt,
  readParticipants,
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
import { checkFormat, readStoredIntent } from './stored.js';

/** A session's replay, given the records that `submitToSession` returned for it, in order from the first. */
export function createReplay<Command, Config>(
  session: Pick<Session<unknown, Command, Config>, 'game' | 'version' | 'config' | 'seed' | 'eras'>,
  turns: readonly TurnRecord<Command>[],
): Replay<Command, Config> {
  assertArray(turns, 'turns');
  const wrong = turns.findIndex((turn, revision) => turn?.revision !== revision || !Array.isArray(turn.intents));
  if (wrong !== -1) {
    throw new TypeError(
      `turns[${wrong}] is not the record of revision ${wrong}; a session holds no history, so keep each outcome's turn beside it`,
    );
  }
  const { game, config, seed } = session;
  const configField = config === undefined ? {} : { config: copyConfig(config) };
  const format = turns.reduce((newest, turn) => Math.max(newest, formatOf(turn)), PLAIN_FORMAT);
  return { format, game, version: versionAt(session, 0), ...configField, seed, turns: turns.slice() };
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
  if (turn.interrupt !== undefined) readIntentAt(turn.interrupt, 'interrupt');
  if (turn.amended !== undefined) assertText(turn.amended?.version, 'amended.version');
  return Array.from(turn.intents, (intent, place) => readIntentAt(intent, `intents[${place}]`));
}

function readIntentAt(intent: CollectedIntent, path: string): CollectedIntent {
  if (isRecord(intent) && intent.command === undefined) throw new TypeError(`${path}.command is missing`);
  return readStoredIntent(intent);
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

/** Refuses the wrong seats and illegal commands, but takes defaults as recorded. It remembers the open turn's interrupts, so it serves one game. */
export function refereeOf(game: AnyGame, seats?: readonly string[]): Referee {
  let sent: CollectedIntent[] = [];
  return {
    interrupt(state, intent) {
      const copy = cloneJson(state);
      checkNotOver(readParticipants(game, copy, seats));
      checkInterrupt(game, copy, seats, sent, intent);
    },
    batch(state, { intents, defaulted }) {
      const copy = cloneJson(state);
      checkBatch(game, copy, readParticipants(game, copy, seats), intents, defaulted);
      sent = [];
    },
  };
}

/** Throws unless the seat is offered the interrupt, and adds it to `sent`, those of the open turn. */
export function checkInterrupt(
  game: AnyGame,
  state: unknown,
  seats: readonly string[] | undefined,
  sent: CollectedIntent[],
  intent: CollectedIntent,
): void {
  const { participantId: seat, command } = intent;
  if (seats?.includes(seat) === false || !isInterrupt(game, state, intent) || wasSent(sent, seat, command)) {
    throw new Error(`seat ${describeValue(seat)} was not offered the interrupt ${quoteJson(command)}`);
  }
  sent.push(intent);
}

export function checkNotOver(participants: readonly string[]): void {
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
    `the state's digest is "${digest}", but ${describeValue(recorded)} was recorded; the record may be damaged, the seed or config may be another game's, or else the rules have changed or are not deterministic; given the rules as they were and as they are, diffReplay names the field that changed`,
  );
}
