/** A pinned replay outlives the fix that it led to, so its digests and its game's version are ignored. */
import { cloneJson } from '../../base/json/clone.js';
import { amendedState, checkReplayShape, createReplay, describeFailure, readRecord } from '../../session/replay.js';
import { checkSeed, copyConfig, readSeatsAgain } from '../../session/rules.js';
import { changeSession, type Replay, type Session, type TurnRecord } from '../../session/session.js';
import { startSession } from '../../session/start.js';
import { checkSameId } from '../../session/stored.js';
import { diagnose } from './diagnose.js';
import { report } from './error.js';
import { CLOSE, examine } from './examine.js';
import { hasFailed } from './play.js';
import { playExactly } from './players.js';
import type { Subject } from './subject.js';

/** Examines it from its last amendment, since what came before may have had other rules. */
export function checkReplay(blank: Subject, given: Replay, givenSeed: number): void {
  const { game } = blank;
  checkReplayShape(given);
  checkSameId(game, given, 'replay');
  const seed = checkSeed(given.seed);
  const subject = { ...blank, config: copyConfig(given.config) };
  const records = Array.from(given.turns, (turn, revision) => ({ ...turn, intents: readRecord(turn, revision) }));
  const amendment = records.filter(({ amended }) => amended !== undefined).at(-1);
  const from = amendment ? sessionFrom(subject, seed, amendment, records) : seed;
  const first = typeof from === 'number' ? 0 : from.revision;
  const turns = records.slice(first);
  for (const turn of turns) delete turn.digest;

  let misfit = 'the game is over, but the replay goes on';
  const player = playExactly(game, turns, (why) => (misfit = describeFailure(why)));
  const played = examine(subject, from, player, CLOSE);
  if (hasFailed(played)) {
    const failure = diagnose(subject, played, from);
    const kept = [...records.slice(0, first), ...failure.turns];
    if (amendment && kept.length === amendment.revision) kept.push(amendment);
    const version = amendment ? given.version : game.version;
    throw report(failure.violation, createReplay({ ...given, version }, cloneJson(kept)), givenSeed);
  }
  if (played.turns.length < turns.length) {
    throw new Error(`the replay no longer fits the game at turn ${first + played.turns.length}: ${misfit}`);
  }
  Object.assign(subject.played, { games: 1, turns: turns.length, examined: 1, finished: Number(played.isOver) });
}

/** Where an amendment leaves the game, but for any batch in its record. No seat leaves, so all that ever played are in. */
function sessionFrom({ game }: Subject, seed: number, turn: TurnRecord, records: readonly TurnRecord[]): Session {
  const state = amendedState(turn.amended!);
  const senders = records.flatMap(({ intents, interrupt }) => intents.concat(interrupt ?? []));
  const known = [...new Set(senders.map(({ participantId }) => participantId))];
  const revision = turn.revision + Number(turn.intents.length === 0);
  const seats = readSeatsAgain(game, cloneJson(state), known);
  // Rules that say nothing, since what the real ones make of this state is for `examine` to judge.
  const blank = { ...game, create: () => state, seats: () => ['any'], participants: () => [], observe: () => null };
  return changeSession(startSession(blank, { sessionId: 'check', seed }), { revision, seats });
}
