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
import { addCommands, bySeat, checkOfferedIsLegal, effortOfMoment, type Moment, readView } from './moment.js';
import { playInMemory } from './in-memory.js';
import type { Player } from './players.js';
import type { Subject } from './subject.js';
import { asViolation, type Violation } from './violation.js';

/** One game, played until it ends, its player stops or it breaks a law. */
export interface Playthrough {
  seed: number;
  turns: TurnRecord[];
  /** The last moment that was reached. */
  last: Moment | undefined;
  isOver: boolean;
  /** Whether another machine might have made other states of these turns. */
  isInDoubt: boolean;
  violation: Violation | undefined;
}

export interface Failure extends Playthrough {
  violation: Violation;
}

export function hasFailed(played: Playthrough): played is Failure {
  return played.violation !== undefined;
}

/** How a game gets from moment to moment, and what is checked on the way. */
export interface Pass {
  start(): Moment;
  step(moment: Moment, turn: TurnRecord): Moment;
  /** Is given each moment, once it counts as reached. */
  check(moment: Moment): void;
}

/** `from` is a seed, or a session in the middle of a game. */
export function play(subject: Subject, from: number | Session, player: Player, pass: Pass): Playthrough {
  const { ambient, portability, budget } = subject;
  const { doubts } = portability;
  const turns: TurnRecord[] = [];
  let last: Moment | undefined;
  let violation: Violation | undefined;
  portability.finding = undefined;
  try {
    for (let moment = pass.start(); ;) {
      last = moment;
      if (moment !== from) pass.check(moment);
      budget.spend(ambient.effort);
      ambient.effort = 0;
      const turn = moment.participants.length === 0 || portability.finding ? undefined : player(moment);
      if (turn === undefined) break;
      turns.push(turn);
      moment = pass.step(moment, turn);
    }
  } catch (error) {
    violation = asViolation(error);
  }
  // It may be what broke another law, unless that is one which makes the comparison void.
  if (violation?.code !== 'nondeterministic' && violation?.code !== 'impure')
    violation = portability.finding ?? violation;
  const seed = typeof from === 'number' ? from : from.seed;
  return {
    seed,
    turns,
    last,
    isOver: last?.participants.length === 0,
    isInDoubt: portability.doubts > doubts,
    violation,
  };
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
  return play(subject, seed, player, {
    start: () => addCommands(game, firstSession(subject, seed)),
    step(moment, turn) {
      const next = sessionAfter(moment, turn, playInMemory(game, moment.state, turn));
      return addCommands(game, changeSession(next, { participants: calls.participants(next.state) }), (list) => list);
    },
    check(moment) {
      conditions.checkInPlace(moment.state);
      budget.spendOnTurn(() => effortOfBareTurn(moment));
      // Now and then will do, since a NaN spreads and an `undefined` card stays.
      if (moment.participants.length === 0 || moment.revision % 32 === 31) checkJson(moment.state, 'state', STATE);
    },
  });
}

/**
 * The rules' own time can only be guessed. They build their lists whole, but touch little of a large state. So all but
 * the smallest and the largest games get about as many turns, which is what a coincidence needs.
 */
export function effortOfBareTurn({ state, participants, views }: Moment): number {
  const size = effortOf(state);
  return Math.min(10 + size, 35) + size / 40 + 5 * participants.length + effortOfMoment(null, views) / 8;
}

/** Each turn as a host plays it: the commands must be legal, and the state and every view fit to store and show. */
export function playHosted(subject: Subject, from: number | Moment, player: Player): Playthrough {
  const { game, conditions, budget } = subject;
  return play(subject, from, player, {
    start: () => (typeof from === 'number' ? addCommands(game, firstSession(subject, from)) : from),
    step(moment, turn) {
      const state = moment === from ? cloneJson(moment.state) : moment.state;
      for (const { participantId: seat, command } of turn.intents) {
        if (!turn.defaulted?.includes(seat)) checkOfferedIsLegal(game, state, seat, command);
      }
      return addCommands(game, checkState(game, sessionAfter(moment, turn, followRecord(game, state, turn))).session);
    },
    check(moment) {
      conditions.checkCopy(moment.state);
      budget.spendOnTurn(() => effortOfHostedTurn(game, moment));
    },
  });
}

/** Up to a point, a richer moment has more rules for each of its values. */
function effortOfHostedTurn(game: AnyGame, moment: Moment): number {
  const views = bySeat(moment, (seat) => readView(game, moment, seat));
  const size = effortOfMoment(moment.state, views);
  return Math.max(30, size * Math.min(0.3 + size / 300, 1.4));
}
