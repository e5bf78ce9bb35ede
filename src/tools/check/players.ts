/** What chooses the turns of a trial. */
import { cloneJson } from '../../base/json/clone.js';
import { randomFloat, randomInt, randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { playersRandom } from '../../mechanics/random/streams.js';
import type { AnyGame, CollectedIntent } from '../../protocol/game.js';
import { type Referee, refereeOf } from '../../session/replay.js';
import { objectionTo, resolveInterruptState } from '../../session/rules.js';
import type { TurnRecord } from '../../session/session.js';
import { drawSample, type Frame, includesJson, SAMPLES_PER_STATE, viewOf } from './frame.js';
import { mutate } from './mutate.js';
import { Table, TIMES_OUT } from './table.js';
import type { Subject } from './trial.js';
import { attempt, Violation } from './violation.js';

/** The next turn, or `undefined` to stop. It is asked only while the game is not over. */
export type Player = (frame: Frame, revision: number) => TurnRecord | undefined;

/** Makes a player's first turn, or leaves it to chance. */
export type Opening = (table: Table, frame: Frame, revision: number) => TurnRecord | undefined;

/** As wide as a host's seeds. */
export function drawSeed(random: RandomState): number {
  return randomInt(random, 0, Number.MAX_SAFE_INTEGER);
}

/** Stops the player at `maxTurns`, or when the budget is spent. */
export function within({ budget }: Subject, player: Player, maxTurns: number = Infinity): Player {
  return (frame, revision) => (revision < maxTurns && !budget.isSpent ? player(frame, revision) : undefined);
}

/**
 * Two games in three are evenly random. In the others, seats tend to repeat themselves, as players do: that reaches the
 * far wall and the full bag, which even chances never would.
 */
function pickAtRandom(random: RandomState): (commands: readonly unknown[], seat: string) => unknown {
  const habit = randomPick(random, [0, 0, 0, 0, 0.6, 0.9]);
  if (habit === 0) return (commands) => randomPick(random, commands);
  const lastPicks = new Map<string, number>();
  return (commands, seat) => {
    let pick = lastPicks.get(seat) ?? Infinity;
    if (pick >= commands.length || randomFloat(random) >= habit) {
      lastPicks.set(seat, (pick = randomInt(random, 0, commands.length - 1)));
    }
    return commands[pick];
  };
}

/** Seats run out of time in some games only, and interrupt in some only, or most games would end by resigning. */
export function playAtRandom(
  { game }: Subject,
  seed: number,
  random: RandomState = playersRandom(seed),
  opening?: Opening,
): Player {
  const pick = pickAtRandom(random);
  const lateness = game.defaultCommand && randomInt(random, 0, 3) === 0 ? 0.1 : 0;
  const rudeness = game.legalInterrupts ? randomPick(random, [0, 0, 0.05, 0.4]) : 0;
  const hasClock = game.timeoutMs !== undefined && randomInt(random, 0, 3) > 0;
  const happens = (chance: number): boolean => chance > 0 && randomFloat(random) < chance;
  const timeLeft = ({ timeoutMs }: Frame): number | undefined =>
    hasClock && timeoutMs !== undefined
      ? randomPick(random, [timeoutMs, Math.floor(timeoutMs * randomFloat(random)), Math.min(timeoutMs, 1)])
      : undefined;
  const choose = (frame: Frame, revision: number, seat: string): unknown => {
    if (happens(lateness)) return TIMES_OUT;
    const { legalCommands: listed, legalInterrupts } = viewOf(frame, seat);
    if (!game.sampleCommand || (listed.length > 0 && happens(0.3))) return pick(listed, seat);
    const sample = drawSample(game, frame.state, seat, { seed, revision }, randomInt(random, 0, SAMPLES_PER_STATE - 1));
    // No list says what else is legal here, so whatever is accepted is played.
    const variant = happens(0.3) ? mutate(sample, frame.state, random) : sample;
    const isTaken = variant !== sample && !objectionTo(game, frame.state, seat, variant);
    return isTaken && !includesJson(legalInterrupts, variant) ? variant : sample;
  };
  const table = new Table(game);
  return (frame, revision) => {
    const opened = opening?.(table, frame, revision);
    opening = undefined;
    if (opened) return opened;
    const canPlay = table.canPlay(frame);
    if (!canPlay || happens(rudeness)) {
      const offered = table.interruptsOffered(frame);
      if (offered.length > 0) return table.interrupt(revision, randomPick(random, offered), timeLeft(frame));
      if (!canPlay) return undefined;
    }
    const commands = frame.participants.map((seat) => choose(frame, revision, seat));
    return table.batch(frame, revision, commands, () => timeLeft(frame));
  };
}

/** Follows recorded turns, the first of which is for the trial's origin, for as long as they fit the game. */
export function playExactly(game: AnyGame, turns: readonly TurnRecord[]): Player {
  let next = 0;
  let referee: Referee | undefined;
  return ({ state, seats }) => {
    const turn = turns[next++];
    if (turn === undefined || turn.voided) return turn;
    const { interrupt, intents, dropped } = turn;
    referee ??= refereeOf(game, seats);
    try {
      if (interrupt) referee.interrupt(state, interrupt);
      if (intents.length > 0 || !(interrupt ?? dropped)) {
        const before = interrupt ? attempt(() => resolveInterruptState(game, cloneJson(state), interrupt)) : state;
        // An interrupt that fails is for the trial to report.
        if (!(before instanceof Violation)) referee.batch(before, turn);
      }
    } catch {
      return undefined;
    }
    return { ...turn };
  };
}

/** A turn to imitate, or the seed of a random one. */
export type TurnOrSeed = TurnRecord | number;

/**
 * Follows an edited game as well as it can. A command may pass to another seat, and a turn none of whose commands is
 * on offer any more is skipped.
 */
export function playLoosely(game: AnyGame, script: readonly TurnOrSeed[]): Player {
  let next = 0;
  const table = new Table(game);
  return (frame, revision) => {
    while (next < script.length) {
      const line = script[next++]!;
      const turn =
        typeof line === 'number' ? improvise(table, frame, revision, line) : imitate(table, frame, revision, line);
      if (turn !== undefined) return turn;
    }
    return undefined;
  };
}

function improvise(table: Table, frame: Frame, revision: number, seed: number): TurnRecord | undefined {
  const random = playersRandom(seed);
  const lists = frame.participants.map((seat) => viewOf(frame, seat).legalCommands);
  if (lists.some((listed) => listed.length === 0)) return undefined;
  const commands = lists.map((listed) => randomPick(random, listed));
  return table.batch(frame, revision, commands);
}

function imitate(table: Table, frame: Frame, revision: number, model: TurnRecord): TurnRecord | undefined {
  const { game } = table;
  const { interrupt, intents, defaulted } = model;
  const timeLeft = ({ timeLeftMs }: CollectedIntent): number | undefined =>
    timeLeftMs === undefined || frame.timeoutMs === undefined ? undefined : Math.min(timeLeftMs, frame.timeoutMs);
  if (interrupt) {
    const { participantId: seat, command } = interrupt;
    const isOffered = includesJson(table.interruptsOffered(frame), { seat, command });
    return isOffered ? table.interrupt(revision, { seat, command }, timeLeft(interrupt)) : undefined;
  }
  const models = frame.participants.map(
    (seat, place) => intents.find(({ participantId }) => participantId === seat) ?? intents[place % intents.length]!,
  );
  let fits = false;
  const commands = frame.participants.map((seat, place) => {
    const { participantId, command } = models[place]!;
    const timesOut = defaulted?.includes(participantId);
    const listed = viewOf(frame, seat).legalCommands;
    const isLegal =
      includesJson(listed, command) || (game.sampleCommand && !objectionTo(game, frame.state, seat, command));
    if (!timesOut && !isLegal) return listed[0];
    fits = true;
    return timesOut ? TIMES_OUT : command;
  });
  if (!fits || commands.includes(undefined)) return undefined;
  return table.batch(frame, revision, commands, (place) => timeLeft(models[place]!));
}
