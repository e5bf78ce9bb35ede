/**
 * Plays and checks the turns that exploration asks for, in one game. Most are thrown away at once, so a new turn is only
 * tried. One that is kept is played again as a host would, and a remarkable one is examined.
 */
import { cloneJson } from '../../../base/json/clone.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import { followRecord } from '../../../session/replay.js';
import { readParticipants } from '../../../session/rules.js';
import { changeSession, type Session, type TurnRecord } from '../../../session/session.js';
import { examine, examineIfAmbient, playTwice } from '../examine.js';
import { addCommands, type Frame } from '../frame.js';
import { type Failure, hasFailed, type Pass, play, type Playthrough, sessionAfter } from '../play.js';
import { type Player, playAtRandom, playExactly } from '../players.js';
import type { Subject } from '../subject.js';

/** The effort of a playthrough apart from its state: at least the first, and the second for each seat. */
const LEAST_EFFORT = 100;
const SEAT_EFFORT = 20;

/** The turns of a game, as its last few and the route to those. */
export interface Route {
  readonly before: Route | undefined;
  readonly turns: readonly TurnRecord[];
  /** Of all its turns. */
  readonly length: number;
  /** Nothing can be played on from it. */
  readonly isOver: boolean;
  isExamined: boolean;
}

/** A turn that has only been tried. */
export interface Step {
  from: Frame;
  to: Session;
  route: Route;
}

export class Routes {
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
  tryTurn(before: Route | undefined, from: Frame, choice: Player): Step | undefined {
    const { subject } = this;
    const { game, conditions, maxTurns } = subject;
    if (from.revision >= maxTurns) return undefined;
    const atRandom = playAtRandom(subject, this.random);
    let hasBatch = false;
    const pass: Pass = {
      start: () => from,
      step(frame, turn) {
        const next = sessionAfter(frame, turn, followRecord(game, cloneJson(frame.state), turn));
        const session = changeSession(next, { participants: readParticipants(game, next.state, next.seats) });
        hasBatch = !turn.interrupt;
        // No player is asked about the state after a batch, so its lists are not read.
        return hasBatch ? (session as Frame) : addCommands(game, session);
      },
      check: ({ state }) => conditions.checkCopy(state),
    };
    const player: Player = (frame) => (hasBatch ? undefined : (frame === from && choice(frame)) || atRandom(frame));
    const played = examineIfAmbient(subject, from, () => play(from, player, pass));
    this.count(before, played);
    if (this.failure || !(hasBatch || played.isOver)) return undefined;
    const { revision: length } = played.last!;
    const isOver = played.isOver || length >= maxTurns;
    return { from, to: played.last!, route: { before, turns: played.turns, length, isOver, isExamined: false } };
  }

  /** Takes the step again, as a host would. */
  confirm({ from, route }: Step): Frame | undefined {
    const player: Player = ({ revision }) => route.turns[revision - from.revision];
    return this.count(route.before, playTwice(this.subject, from, player));
  }

  /** Plays a route again from the first turn, which costs less than to keep the state of every landmark. */
  follow(route: Route | undefined): Frame | undefined {
    const { subject, seed } = this;
    const end = this.count(undefined, playTwice(subject, seed, playExactly(subject.game, turnsOf(route))));
    return end?.revision === (route?.length ?? 0) ? end : undefined;
  }

  /** Puts the last turns of a route, and one more, under every law. */
  examineEndOf(route: Route): void {
    const { subject } = this;
    const { budget } = subject;
    route.isExamined = true;
    const from = this.follow(route.before);
    if (!from) return;
    const known = playExactly(subject.game, route.turns);
    const onward = playAtRandom({ ...subject, maxTurns: Math.min(subject.maxTurns, route.length + 1) }, this.random);
    const player: Player = (frame) => (frame.revision < route.length ? known : onward)(frame);
    const { spent } = budget;
    this.count(route.before, examine(subject, from, player));
    // A unit of its effort takes about four times as long as one of a hosted game.
    budget.spend(3 * (budget.spent - spent));
  }

  /** Counts what was played on from the end of a route. Returns its last frame, if that can be played on from. */
  private count(before: Route | undefined, played: Playthrough): Frame | undefined {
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

function turnsOf(route: Route | undefined): TurnRecord[] {
  const stretches: (readonly TurnRecord[])[] = [];
  for (let part = route; part; part = part.before) stretches.push(part.turns);
  return stretches.reverse().flat();
}
