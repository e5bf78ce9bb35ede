/** What chooses the turns of a game. */
import { cloneJson } from '../../base/json/clone.js';
import { copyJson } from '../../base/json/copy.js';
import { includesJson } from '../../base/json/equal.js';
import { STATE } from '../../base/json/rules.js';
import { randomFloat, randomInt, randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';
import type { AnyGame, CollectedIntent } from '../../protocol/game.js';
import { openInterrupts } from '../../session/receipts.js';
import { type Referee, refereeOf } from '../../session/replay.js';
import { objectionTo, readDefaultCommand, resolveInterruptState, wasSent } from '../../session/rules.js';
import type { TurnRecord } from '../../session/session.js';
import { effortOf } from './budget.js';
import { drawSample, type Moment, SAMPLES_PER_STATE, viewOf } from './moment.js';
import { mutate } from './mutate.js';
import type { Subject } from './subject.js';
import { attempt, Violation } from './violation.js';

/** The next turn, or `undefined` to stop. It is asked only while the game is not over. */
export type Player = (moment: Moment) => TurnRecord | undefined;

/** Stands for the game's `defaultCommand`. */
export const TIMES_OUT = /* @__PURE__ */ Symbol('times out');

/** As wide as a host's seeds. */
export function drawSeed(random: RandomState): number {
  return randomInt(random, 0, Number.MAX_SAFE_INTEGER);
}

/** `commands` and `timeLeft` go by place among the participants. */
export function batchOf(
  game: AnyGame,
  { state, revision, participants }: Moment,
  commands: readonly unknown[],
  timeLeft?: (place: number) => number | undefined,
): TurnRecord {
  const turn: TurnRecord = { revision, intents: [] };
  turn.intents = participants.map((seat, place) => {
    const timeLeftMs = timeLeft?.(place);
    if (commands[place] !== TIMES_OUT) return intentOf(seat, revision, commands[place], timeLeftMs);
    (turn.defaulted ??= []).push(seat);
    return intentOf(seat, revision, readDefaultCommand(game, state, seat), timeLeftMs && 0);
  });
  return turn;
}

/** Each interrupt that a seat may send now, as a turn. */
export function interruptsOf(moment: Moment, timeLeftMs?: number): TurnRecord[] {
  const { revision, views } = moment;
  return [...views].flatMap(([seat, { legalInterrupts }]) =>
    legalInterrupts
      .filter((command) => !wasSent(openInterrupts(moment), seat, command))
      .map((command) => {
        return { revision, interrupt: intentOf(seat, revision, command, timeLeftMs), intents: [] };
      }),
  );
}

function intentOf(seat: string, revision: number, listed: unknown, timeLeftMs: number | undefined): CollectedIntent {
  const command = typeof listed === 'object' ? copyJson(listed, 'command', STATE) : listed;
  const intent: CollectedIntent = { participantId: seat, submissionId: `${revision}`, command };
  if (timeLeftMs !== undefined) intent.timeLeftMs = timeLeftMs;
  return intent;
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
export function playAtRandom({ game, maxTurns, budget }: Subject, random: RandomState): Player {
  const pick = pickAtRandom(random);
  const lateness = game.defaultCommand && randomInt(random, 0, 3) === 0 ? 0.1 : 0;
  const rudeness = game.legalInterrupts ? randomPick(random, [0, 0, 0.05, 0.4]) : 0;
  const hasClock = game.timeoutMs !== undefined && randomInt(random, 0, 3) > 0;
  const happens = (chance: number): boolean => chance > 0 && randomFloat(random) < chance;
  const timeLeft = ({ timeoutMs }: Moment): number | undefined =>
    hasClock && timeoutMs !== undefined
      ? randomPick(random, [timeoutMs, Math.floor(timeoutMs * randomFloat(random)), Math.min(timeoutMs, 1)])
      : undefined;
  const choose = (moment: Moment, seat: string): unknown => {
    if (happens(lateness)) return TIMES_OUT;
    const { legalCommands: listed, legalInterrupts } = viewOf(moment, seat);
    if (!game.sampleCommand || (listed.length > 0 && happens(0.3))) return pick(listed, seat);
    const sample = drawSample(game, moment, seat, randomInt(random, 0, SAMPLES_PER_STATE - 1));
    budget.spend(effortOf(sample));
    // No list says what else is legal here, so whatever is accepted is played.
    const variant = happens(0.3) ? mutate(sample, moment.state, random) : sample;
    const isTaken = variant !== sample && !objectionTo(game, moment.state, seat, variant);
    return isTaken && !includesJson(legalInterrupts, variant) ? variant : sample;
  };
  return (moment) => {
    if (moment.revision >= maxTurns) return undefined;
    const { participants } = moment;
    const listsOnlyInterrupts = (seat: string): boolean => viewOf(moment, seat).legalCommands.length === 0;
    const mustInterrupt = game.legalInterrupts && !game.sampleCommand && participants.some(listsOnlyInterrupts);
    if (mustInterrupt || happens(rudeness)) {
      const offered = interruptsOf(moment, timeLeft(moment));
      if (offered.length > 0) return randomPick(random, offered);
      if (mustInterrupt) return undefined;
    }
    const commands = participants.map((seat) => choose(moment, seat));
    return batchOf(game, moment, commands, () => timeLeft(moment));
  };
}

/** Follows recorded turns, from the first that it is asked for, until one does not fit the game. */
export function playExactly(game: AnyGame, turns: readonly TurnRecord[], onMisfit?: (why: unknown) => void): Player {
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
        // An interrupt that fails is for the pass to report.
        if (!(before instanceof Violation)) referee.batch(before, turn);
      }
    } catch (why) {
      return void onMisfit?.(why);
    }
    return { ...turn };
  };
}
