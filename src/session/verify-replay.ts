/**
 * A replay may come from a stranger, so it passes only if a session could have made it. Submission ids, times, and
 * whether a turn was voided or a seat ran out of time, are the sender's word: nothing else records them.
 */
import { describeValue, quoteJson } from '../base/describe.js';
import { assertArray, assertKnownOptions, checkCount, mustBe } from '../base/guards.js';
import { cloneJson } from '../base/json/clone.js';
import { equalJson } from '../base/json/equal.js';
import type { AnyGame, CollectedIntent, GameDefinition } from '../protocol/game.js';
import { firstOutOfOrder } from '../protocol/participants.js';
import type { GameRegistry } from '../protocol/registry.js';
import { acts, seatsOf } from './receipts.js';
import {
  amendedState,
  checkBatch,
  checkDigest,
  checkInterrupt,
  checkNotOver,
  checkReplayShape,
  describeFailure,
  readRecord,
} from './replay.js';
import {
  isInterrupt,
  objectionTo,
  readDefaultCommand,
  readParticipants,
  readScores,
  readSeatsAgain,
  resolveInterruptState,
  resolveState,
} from './rules.js';
import { changeSession, type Replay, type Session, type TurnRecord } from './session.js';
import { startSession } from './start.js';
import { checkState } from './step.js';
import { checkSameGame, readStoredIntent } from './stored.js';

/** Where a replay ends, or the first revision that went wrong. */
export type ReplayVerdict<State> =
  | {
      ok: true;
      /** How many records were followed, voided ones too. */
      turns: number;
      state: State;
      /** Whether the game ended. The first turns of a game verify too. */
      over: boolean;
      /** Present if the game is over and defines `scores`. */
      scores?: Record<string, number>;
    }
  | { ok: false; revision: number; reason: string };

/** What `verifyReplay` may be told. */
export interface VerifyReplayOptions {
  /** Accept amendments, which put in any state at all: only for a replay from your own host. Default false. */
  amendments?: boolean | undefined;
}

/**
 * Plays a replay again, and accepts only what a session could have made. A game that was amended to other versions
 * needs a registry of them. It never throws: a malformed replay, or one of another game or format, fails at revision 0.
 */
export function verifyReplay<Config, State, Observation, Command, LegalCommand>(
  game: GameDefinition<Config, State, Observation, Command, LegalCommand>,
  replay: Replay,
  options?: VerifyReplayOptions,
): ReplayVerdict<State>;
export function verifyReplay(
  games: GameRegistry | AnyGame,
  replay: Replay,
  options?: VerifyReplayOptions,
): ReplayVerdict<unknown>;
export function verifyReplay(
  games: GameRegistry | AnyGame,
  replay: Replay,
  options: VerifyReplayOptions = {},
): ReplayVerdict<unknown> {
  let revision = 0;
  try {
    assertKnownOptions(options, 'verifyReplay', ['amendments']);
    checkReplayShape(replay);
    const verifier = new Verifier((version) => rulesOf(games, replay.game, version), replay);
    for (; revision < replay.turns.length; revision++) {
      const stored = replay.turns[revision]!;
      const turn = { ...stored, intents: readRecord(stored, revision) };
      if (turn.amended !== undefined && options.amendments !== true) {
        throw new Error(
          'the game was amended, which can put in any state at all; if the replay is from your own host, pass { amendments: true }',
        );
      }
      verifier.follow(turn);
    }
    const { game, session } = verifier;
    const over = session.participants.length === 0;
    const scores = over ? readScores(game, cloneJson(session.state)) : undefined;
    return { ok: true, turns: revision, state: session.state, over, ...(scores && { scores }) };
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

/** A revision of the open turn, in which an intent may have been sent and then carried over. */
interface OpenRevision {
  game: AnyGame;
  session: Session;
  /** The seats that lost their intents as it ended. */
  dropped: readonly string[];
  /** How many intents are known to have been waiting as it ended. */
  waiting: number;
}

class Verifier {
  game: AnyGame;
  session: Session;
  /** Oldest first. */
  private revisions: OpenRevision[] = [];
  /** The open turn's interrupts. */
  private sent: CollectedIntent[] = [];
  /** Of the session's state, if a record has given it. */
  private digest: string | undefined;

  constructor(
    private readonly rulesAt: (version: string) => AnyGame,
    { version, config, seed }: Replay,
  ) {
    this.game = rulesAt(version);
    try {
      this.session = startSession(this.game, { sessionId: 'replay', config, seed });
    } catch (cause) {
      throw new Error('the game does not start from this config and seed', { cause });
    }
  }

  follow(turn: TurnRecord): void {
    const { amended, interrupt, intents, dropped = [], voided } = turn;
    let { state, seats, participants } = this.session;
    if (amended === undefined) checkNotOver(participants);
    checkParts(turn);
    checkSeatLists(turn, participants);
    checkDigest(state, turn.firstDigest);

    const changesState = (amended ?? interrupt) !== undefined;
    if (voided) this.revisions = [];
    else this.revisions.push({ game: this.game, session: this.session, dropped, waiting: dropped.length });
    if (!changesState && intents.length === 0) {
      // No rule limits how many of these a replay has, so they must not each cost a pass over the state.
      if (turn.digest !== this.digest) checkDigest(state, turn.digest);
      this.digest ??= turn.digest;
      return;
    }
    if (amended !== undefined) {
      this.game = this.rulesAt(amended.version);
      state = amendedState(amended);
      seats = readSeatsAgain(this.game, cloneJson(state), seats);
    }
    const { game } = this;
    if (interrupt !== undefined) {
      const intent = readStoredIntent(interrupt);
      checkInterrupt(game, cloneJson(state), seats, this.sent, intent);
      state = resolveInterruptState(game, cloneJson(state), intent);
    }
    if (intents.length > 0) {
      if (changesState) participants = readParticipants(game, cloneJson(state), seats);
      try {
        this.checkIntents(cloneJson(state), participants, turn, changesState);
      } catch (error) {
        // No digest has yet shown that this is the game that was played.
        if (turn.revision > 0) throw error;
        throw new Error(`${describeFailure(error)}; if the record is sound, the seed, config or rules are not its own`);
      }
      state = resolveState(game, state, intents);
    }
    if (intents.length > 0 || amended?.rewindTo !== undefined) [this.revisions, this.sent] = [[], []];
    checkDigest(state, turn.digest);
    this.digest = turn.digest;
    this.session = checkState(game, changeSession(this.session, { version: game.version, seats, state })).session;
  }

  /** `allWereIn`: the batch resolved with an interrupt or an amendment, so it was sent before that. */
  private checkIntents(copy: unknown, participants: readonly string[], turn: TurnRecord, allWereIn: boolean): void {
    const { game } = this;
    const defaulted = new Set(turn.defaulted);
    checkBatch(game, copy, participants, turn.intents, turn.defaulted);
    const mayBeDrafts = !allWereIn && game.defaultCommand !== undefined;
    for (const intent of turn.intents) {
      if (defaulted.has(intent.participantId)) checkDefault(game, copy, intent);
      else if ((allWereIn || isInterrupt(game, copy, intent)) && !this.couldBeCarried(intent, mayBeDrafts)) {
        const why = allWereIn ? 'it could not have sent before the state changed' : 'is an interrupt';
        throw new Error(`seat "${intent.participantId}" has the intent ${quoteJson(intent.command)}, which ${why}`);
      }
    }
  }

  /** Whether some revision of this turn would have taken the intent, and each one since would have kept it waiting. */
  private couldBeCarried(intent: CollectedIntent, mayBeDraft: boolean): boolean {
    const { participantId: seat, command } = intent;
    for (let index = this.revisions.length - 1; index >= 0; index--) {
      const revision = this.revisions[index]!;
      const { game, session, dropped } = revision;
      if (dropped.includes(seat) || !acts(session, seat)) return false;
      // A batch resolves once it is whole. Only drafts wait even then.
      if (!mayBeDraft && ++revision.waiting === session.participants.length) return false;
      const copy = cloneJson(session.state);
      if (objectionTo(game, copy, seat, command) !== undefined) return false;
      if (!isInterrupt(game, copy, intent)) return true;
    }
    return false;
  }
}

/** Each kind of record, by the field that marks it, with the only others that it may hold. */
const KINDS = [
  ['voided', []],
  ['amended', ['intents', 'dropped']],
  ['interrupt', ['intents', 'dropped']],
  ['defaulted', ['intents', 'dropped']],
  ['intents', []],
  ['dropped', []],
] as const;

function checkParts(turn: TurnRecord): void {
  const { revision, voided, amended, intents, firstDigest } = turn;
  if (voided !== undefined && voided !== true) throw new TypeError(mustBe('voided', 'true or absent', voided));
  const held = KINDS.filter(([part]) => (part === 'intents' ? intents.length > 0 : turn[part] !== undefined));
  if (held[0] === undefined) throw new Error('the record holds nothing');
  const [kind, allowed]: readonly [string, readonly string[]] = held[0];
  const extra = held.find(([part]) => part !== kind && !allowed.includes(part));
  if (extra !== undefined) throw new Error(`a session makes no record with both ${kind} and ${extra[0]}`);
  if (firstDigest !== undefined && (revision > 0 || amended === undefined)) {
    throw new Error('only a first record that is an amendment has firstDigest');
  }
  if (amended?.rewindTo === undefined) return;
  checkCount(amended.rewindTo, 'amended.rewindTo', 0, revision);
  if (intents.length > 0) throw new Error('a rewind carries no intents over');
}

/** `participants` are those who acted before the record. */
function checkSeatLists({ intents, defaulted, dropped }: TurnRecord, participants: readonly string[]): void {
  if (defaulted !== undefined) checkAmong(defaulted, 'defaulted', seatsOf(intents));
  if (dropped === undefined) return;
  checkAmong(dropped, 'dropped', defaulted ?? participants);
  if (defaulted === undefined && dropped.length === participants.length) {
    throw new Error('dropped lists every seat that acts, but only a deadline drops a whole batch');
  }
}

function checkAmong(seats: readonly string[], label: string, allowed: readonly string[]): void {
  const known = new Set(allowed);
  assertArray(seats, label);
  if (seats.length > 0 && seats.every((seat) => known.has(seat)) && !firstOutOfOrder(seats)) return;
  throw new Error(`${label} must list some of ${quoteJson(allowed)}, in order, but is ${quoteJson(seats)}`);
}

function checkDefault(game: AnyGame, copy: unknown, { participantId: seat, command }: CollectedIntent): void {
  if (game.defaultCommand === undefined)
    throw new Error(`seat "${seat}" defaulted, but the game has no defaultCommand`);
  const expected = readDefaultCommand(game, copy, seat);
  if (equalJson(command, expected)) return;
  throw new Error(`seat "${seat}" defaulted to ${quoteJson(command)}, but defaultCommand gives ${quoteJson(expected)}`);
}
