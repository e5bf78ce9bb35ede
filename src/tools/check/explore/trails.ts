/**
 * Plays and checks the turns that exploration asks for, in one game. Most are thrown away at once, so a new turn is only
 * tried. One that is kept is played again as a host would, and a remarkable one is examined.
 */
import { cloneJson } from '../../../base/json/clone.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import { followRecord } from '../../../session/replay.js';
import { readParticipants } from '../../../session/rules.js';
import { changeSession, type Session, type TurnRecord } from '../../../session/session.js';
import { EXAMINED_UNIT } from '../budget.js';
import { examine, examineIfAmbient, playTwice } from '../examine.js';
import { addCommands, type Moment } from '../moment.js';
import { type Failure, hasFailed, type Pass, play, type Playthrough, sessionAfter } from '../play.js';
import { type Player, playAtRandom, playExactly } from '../players.js';
import type { Subject } from '../subject.js';

/** The effort of a playthrough apart from its state: at least the first, and the second for each seat. */
const LEAST_EFFORT = 100;
const SEAT_EFFORT = 20;

/** The turns of a game, as its last few and the trail to those. */
export interface Trail {
  readonly before: Trail | undefined;
  readonly turns: readonly TurnRecord[];
  /** Of all its turns. */
  readonly length: number;
  /** Nothing can be played on from it. */
  readonly isOver: boolean;
  isExamined: boolean;
}

/** A turn that has only been tried. */
export interface Step {
  from: Moment;
  to: Session;
  trail: Trail;
}

export class Trails {
  /** The first, with its turns from the start of the game. */
  failure: Failure | undefined;
  /** How many have been played. */
  turns = 0;
  private hasEnded = false;

  constructor(
    private readonly subject: Subject,
    private readonly seed: number,
    private readonly random: RandomState,
  ) {}

  /** Checks the new state, but nobody's view of it. After an interrupt, or if `choice` has no turn, it plays at random. */
  tryTurn(before: Trail | undefined, from: Moment, choice: Player): Step | undefined {
    const { subject } = this;
    const { game, conditions, maxTurns } = subject;
    if (from.revision >= maxTurns) return undefined;
    const atRandom = playAtRandom(subject, this.random);
    let hasBatch = false;
    const pass: Pass = {
      start: () => from,
      step(moment, turn) {
        const next = sessionAfter(moment, turn, followRecord(game, cloneJson(moment.state), turn));
        const session = changeSession(next, { participants: readParticipants(game, next.state, next.seats) });
        hasBatch = !turn.interrupt;
        // No player is asked about the state after a batch, so its lists are not read.
        return hasBatch ? (session as Moment) : addCommands(game, session);
      },
      check: ({ state }) => conditions.checkCopy(state),
    };
    const player: Player = (moment) => (hasBatch ? undefined : (moment === from && choice(moment)) || atRandom(moment));
    const played = examineIfAmbient(subject, from, () => play(subject, from, player, pass));
    this.count(before, played);
    if (this.failure || !(hasBatch || played.isOver)) return undefined;
    const { revision: length } = played.last!;
    const isOver = played.isOver || length >= maxTurns;
    return { from, to: played.last!, trail: { before, turns: played.turns, length, isOver, isExamined: false } };
  }

  /** Takes the step again, as a host would. */
  confirm({ from, trail }: Step): Moment | undefined {
    const player: Player = ({ revision }) => trail.turns[revision - from.revision];
    return this.count(trail.before, playTwice(this.subject, from, player));
  }

  /** Plays a trail again from the first turn, which costs less than to keep the state of every landmark. */
  follow(trail: Trail | undefined): Moment | undefined {
    const { subject, seed } = this;
    const end = this.count(undefined, playTwice(subject, seed, playExactly(subject.game, turnsOf(trail))));
    return end?.revision === (trail?.length ?? 0) ? end : undefined;
  }

  /** Puts the last turns of a trail, and one more, under every law. */
  examineEndOf(trail: Trail): void {
    const { subject } = this;
    const { budget } = subject;
    trail.isExamined = true;
    const from = this.follow(trail.before);
    if (!from) return;
    const known = playExactly(subject.game, trail.turns);
    const onward = playAtRandom({ ...subject, maxTurns: Math.min(subject.maxTurns, trail.length + 1) }, this.random);
    const player: Player = (moment) => (moment.revision < trail.length ? known : onward)(moment);
    const { spent } = budget;
    this.count(trail.before, examine(subject, from, player));
    budget.spend((EXAMINED_UNIT - 1) * (budget.spent - spent));
  }

  /** Counts what was played on from the end of a trail. Returns its last moment, if that can be played on from. */
  private count(before: Trail | undefined, played: Playthrough): Moment | undefined {
    const { budget, played: total } = this.subject;
    budget.spend(Math.max(LEAST_EFFORT, SEAT_EFFORT * (played.last?.seats.length ?? 0)));
    this.turns += Math.max(1, played.turns.length);
    total.turns += played.turns.length;
    if (played.isOver && !this.hasEnded) total.finished++;
    this.hasEnded ||= played.isOver;
    if (hasFailed(played)) this.failure ??= { ...played, turns: [...turnsOf(before), ...played.turns] };
    return this.failure || played.isOver ? undefined : played.last;
  }
}

function turnsOf(trail: Trail | undefined): TurnRecord[] {
  const stretches: (readonly TurnRecord[])[] = [];
  for (let part = trail; part; part = part.before) stretches.push(part.turns);
  return stretches.reverse().flat();
}
