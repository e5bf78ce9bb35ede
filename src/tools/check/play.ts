/** The one loop that plays a game, and its two quick passes. They raise a suspicion, for `examine` to settle. */
import { cloneJson } from '../../base/json/clone.js';
import { checkJson } from '../../base/json/copy.js';
import { STATE } from '../../base/json/rules.js';
import type { AnyGame } from '../../protocol/game.js';
import { carryOver, nextTurn } from '../../session/advance.js';
import { followRecord } from '../../session/replay.js';
import { changeSession, type Session, type TurnRecord } from '../../session/session.js';
import { startSession } from '../../session/start.js';
import { checkState } from '../../session/step.js';
import { Calls } from '../direct/calls.js';
import { effortOf } from './budget.js';
import { addCommands, bySeat, checkOfferedIsLegal, effortOfFrame, type Frame, readView } from './frame.js';
import { playInMemory } from './in-memory.js';
import type { Player } from './players.js';
import type { Subject } from './subject.js';
import { asViolation, type Violation } from './violation.js';

/** One game, played until it ends, its player stops or it breaks a law. */
export interface Playthrough {
  seed: number;
  turns: TurnRecord[];
  /** The last frame that was reached. */
  last: Frame | undefined;
  isOver: boolean;
  violation: Violation | undefined;
}

export interface Failure extends Playthrough {
  violation: Violation;
}

export function hasFailed(played: Playthrough): played is Failure {
  return played.violation !== undefined;
}

/** How a game gets from frame to frame, and what is checked on the way. */
export interface Pass {
  start(): Frame;
  step(frame: Frame, turn: TurnRecord): Frame;
  /** Is given each frame, once it counts as reached. */
  check(frame: Frame): void;
}

/** `from` is a seed, or a session in the middle of a game. */
export function play(from: number | Session, player: Player, pass: Pass): Playthrough {
  const seed = typeof from === 'number' ? from : from.seed;
  const played: Playthrough = { seed, turns: [], last: undefined, isOver: false, violation: undefined };
  try {
    for (let frame = pass.start(); ;) {
      played.last = frame;
      if (frame !== from) pass.check(frame);
      played.isOver = frame.participants.length === 0;
      const turn = played.isOver ? undefined : player(frame);
      if (turn === undefined) break;
      played.turns.push(turn);
      frame = pass.step(frame, turn);
    }
  } catch (error) {
    played.violation = asViolation(error);
  }
  return played;
}

export function firstSession({ game, config }: Subject, seed: number): Session {
  return startSession(game, { sessionId: 'check', config, seed });
}

/** The next revision, with the state that a turn made. Who acts in it is yet to be asked. */
export function sessionAfter(before: Session, { revision, interrupt, intents }: TurnRecord, state: unknown): Session {
  if (intents.length > 0) return nextTurn(before, state);
  const interrupts = (before.interrupts ?? []).concat(interrupt ? { ...interrupt, revision } : []);
  return carryOver(changeSession(before, { state, interrupts }));
}

/** The rules and the user's conditions on one state in memory, for the coincidence that takes very many turns to meet. */
export function playBare(subject: Subject, seed: number, player: Player): Playthrough {
  const { game, conditions, budget } = subject;
  const calls = new Calls(game);
  return play(seed, player, {
    start: () => addCommands(game, firstSession(subject, seed)),
    step(frame, turn) {
      const next = sessionAfter(frame, turn, playInMemory(game, frame.state, turn));
      return addCommands(game, changeSession(next, { participants: calls.participants(next.state) }), (list) => list);
    },
    check(frame) {
      conditions.checkInPlace(frame.state);
      budget.spendOnTurn(() => effortOfBareTurn(frame));
      // Now and then will do, since a NaN spreads and an `undefined` card stays.
      if (frame.participants.length === 0 || frame.revision % 32 === 31) checkJson(frame.state, 'state', STATE);
    },
  });
}

/**
 * The rules' own time can only be guessed. They build their lists whole, but touch little of a large state. So all but
 * the smallest and the largest games get about as many turns, which is what a coincidence needs.
 */
function effortOfBareTurn({ state, participants, views }: Frame): number {
  const size = effortOf(state);
  return Math.min(10 + size, 35) + size / 40 + 5 * participants.length + effortOfFrame(null, views) / 8;
}

/** Each turn as a host plays it: the commands must be legal, and the state and every view fit to store and show. */
export function playHosted(subject: Subject, from: number | Frame, player: Player): Playthrough {
  const { game, conditions, budget } = subject;
  return play(from, player, {
    start: () => (typeof from === 'number' ? addCommands(game, firstSession(subject, from)) : from),
    step(frame, turn) {
      const state = frame === from ? cloneJson(frame.state) : frame.state;
      for (const { participantId: seat, command } of turn.intents) {
        if (!turn.defaulted?.includes(seat)) checkOfferedIsLegal(game, state, seat, command);
      }
      return addCommands(game, checkState(game, sessionAfter(frame, turn, followRecord(game, state, turn))).session);
    },
    check(frame) {
      conditions.checkCopy(frame.state);
      budget.spendOnTurn(() => effortOfHostedTurn(game, frame));
    },
  });
}

/** Up to a point, a richer frame has more rules for each of its values. */
function effortOfHostedTurn(game: AnyGame, frame: Frame): number {
  const views = bySeat(frame, (seat) => readView(game, frame, seat));
  const size = effortOfFrame(frame.state, views);
  return Math.max(30, size * Math.min(0.3 + size / 300, 1.4));
}
