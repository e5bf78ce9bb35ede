/**
 * Plays and checks the turns that exploration asks for, in one game. Most are thrown away at once, so a new turn gets only
 * a glance. One that is kept is played again under the quick pass, and a remarkable one under every law.
 */
import { cloneJson } from '../../../base/json/clone.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import { followRecord } from '../../../session/replay.js';
import { readParticipants } from '../../../session/rules.js';
import type { TurnRecord } from '../../../session/session.js';
import { expectSameState } from '../difference.js';
import { examine, examineIfAmbient } from '../examine.js';
import { checkInvariant, readFrame } from '../frame.js';
import { type Opening, type Player, playAtRandom, playExactly, within } from '../players.js';
import { checkSecondGame, wentAnotherWay } from '../repeat.js';
import { skim } from '../skim.js';
import {
  type CheckGameResult,
  type FailedTrial,
  hasFailed,
  openTrial,
  type SavedGame,
  type Subject,
  type Trial,
} from '../trial.js';
import { asViolation, attempt, refusalCountsAsThrow, Violation } from '../violation.js';

/** The effort of a trial, apart from what depends on the state. */
const TRIAL_EFFORT = 100;

/** The turns of a game, as its last few and the way to those. */
export interface Way {
  readonly before: Way | undefined;
  readonly turns: readonly TurnRecord[];
  /** Of all its turns. */
  readonly length: number;
  /** Nothing can be played on from it. */
  readonly isOver: boolean;
  isExamined: boolean;
}

/** The end of a way, to play on from. */
export interface Place extends SavedGame {
  way: Way | undefined;
}

/** A step that has had only a glance. */
export interface Step {
  from: Place;
  way: Way;
  state: unknown;
  participants: readonly string[];
}

export class Ways {
  /** The first, with its turns from the start of the game. */
  failure: FailedTrial | undefined;
  /** How many have been played. */
  turns = 0;
  private hasEnded = false;

  constructor(
    private readonly subject: Subject,
    private readonly seed: number,
    private readonly maxTurns: number,
    private readonly random: RandomState,
    private readonly result: CheckGameResult,
  ) {}

  /**
   * Checks the new state, but nobody's view of it. It plays to the end of a batch, so that no place has interrupts that
   * were already sent.
   */
  glance(from: Place, opening: Opening): Step | undefined {
    const { subject, seed, maxTurns } = this;
    const { game, invariant, ambient } = subject;
    const { reads } = ambient;
    const origin = { seed, saved: from };
    const player = within(subject, playAtRandom(subject, seed, this.random, opening), maxTurns);
    const trial = openTrial(origin);
    let { frame, revision } = from;
    let { participants } = frame;
    let turn: TurnRecord | undefined;
    try {
      while ((turn = player(frame, revision))) {
        revision++;
        trial.turns.push(turn);
        const state = (trial.state = followRecord(game, cloneJson(frame.state), turn));
        if (invariant) checkInvariant(invariant, state);
        participants = refusalCountsAsThrow(() => readParticipants(game, state, frame.seats));
        trial.isOver = participants.length === 0;
        if (trial.isOver || !turn.interrupt) break;
        frame = readFrame(game, state, frame.seats);
      }
    } catch (error) {
      trial.violation = asViolation(error);
    }
    this.count(from.way, examineIfAmbient(subject, origin, trial, reads));
    if (this.failure || !turn) return undefined;
    const isOver = trial.isOver || revision >= maxTurns;
    const way = { before: from.way, turns: trial.turns, length: revision, isOver, isExamined: false };
    return { from, way, state: trial.state, participants };
  }

  /** Takes the step again under the quick pass, which must lead to the same state. */
  confirm({ from, way, state }: Step): Place | undefined {
    const player: Player = (_frame, revision) => way.turns[revision - from.revision];
    return this.reach(from, way, player, (trial) => {
      const violation = attempt(() => expectSameState(trial.state, state));
      return violation instanceof Violation ? wentAnotherWay(violation) : undefined;
    });
  }

  /** Plays a way again from the first turn, which costs less than to keep the state of every landmark. */
  follow(way: Way | undefined): Place | undefined {
    const { subject, seed } = this;
    const player = playExactly(subject.game, turnsOf(way));
    return this.reach(undefined, way, player, (trial) => checkSecondGame(subject, { seed }, trial));
  }

  /** Puts the last turns of a way, and one more, under every law. */
  examineEndOf(way: Way): void {
    const { subject, seed } = this;
    const { budget } = subject;
    way.isExamined = true;
    const saved = this.follow(way.before);
    if (!saved) return;
    const known = playExactly(subject.game, way.turns);
    const onward = playAtRandom(subject, seed, this.random);
    const player: Player = (frame, revision) => (revision < way.length ? known : onward)(frame, revision);
    const { spent } = budget;
    const maxTurns = Math.min(this.maxTurns, way.length + 1);
    this.count(way.before, examine(subject, { seed, saved }, within(subject, player, maxTurns)));
    // A unit of its effort takes about four times as long as one of the quick pass.
    budget.spend(3 * (budget.spent - spent));
  }

  /** The quick pass to the end of a way. There is no place if it fails, ends the game or runs out of budget. */
  private reach(
    from: Place | undefined,
    way: Way | undefined,
    player: Player,
    checkEnd: (trial: Trial) => Violation | undefined,
  ): Place | undefined {
    const { subject } = this;
    const origin = { seed: this.seed, saved: from };
    const length = way?.length ?? 0;
    const { reads } = subject.ambient;
    let place: Place | undefined;
    const saving: Player = (frame, revision) => {
      if (revision === length) place = { frame, revision, way };
      return player(frame, revision);
    };
    const trial = skim(subject, origin, within(subject, saving));
    if (trial.isOver || (from?.revision ?? 0) + trial.turns.length === length) trial.violation ??= checkEnd(trial);
    this.count(from?.way, examineIfAmbient(subject, origin, trial, reads));
    return this.failure ? undefined : place;
  }

  /** Counts a trial that began at the end of a way. */
  private count(way: Way | undefined, trial: Trial): void {
    const { result } = this;
    this.subject.budget.spend(TRIAL_EFFORT);
    this.turns += Math.max(1, trial.turns.length);
    result.turns += trial.turns.length;
    if (trial.isOver && !this.hasEnded) result.finished++;
    this.hasEnded ||= trial.isOver;
    if (hasFailed(trial)) this.failure ??= { ...trial, turns: [...turnsOf(way), ...trial.turns] };
  }
}

function turnsOf(way: Way | undefined): TurnRecord[] {
  const stretches: (readonly TurnRecord[])[] = [];
  for (let part = way; part; part = part.before) stretches.push(part.turns);
  return stretches.reverse().flat();
}
