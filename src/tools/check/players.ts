/** What chooses the turns of a trial. */
import { cloneJson } from '../../base/json/clone.js';
import { copyJson } from '../../base/json/copy.js';
import { STATE } from '../../base/json/rules.js';
import { randomFloat, randomInt, randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { playersRandom } from '../../mechanics/random/streams.js';
import type { AnyGame, CollectedIntent } from '../../protocol/game.js';
import { checkBatch } from '../../session/replay.js';
import { readDefaultCommand } from '../../session/rules.js';
import type { TurnRecord } from '../../session/session.js';
import { isSameJson } from './difference.js';
import type { Position } from './frame.js';

/** The next turn, or `undefined` to stop. It is asked only while the game is not over. */
export type Player = (position: Position, revision: number) => TurnRecord | undefined;

/** Stands for the game's `defaultCommand`. */
const TIMES_OUT = /* @__PURE__ */ Symbol('times out');

/**
 * Two games in three are evenly random. In the others, seats tend to repeat themselves, as players do: that reaches the
 * far wall and the full bag, which even chances never would. In some games, seats now and then run out of time.
 */
export function playAtRandom(game: AnyGame, seed: number, mayPlay: (revision: number) => boolean): Player {
  const random = playersRandom(seed);
  const habit = randomPick(random, [0, 0, 0, 0, 0.6, 0.9]);
  const lateness = game.defaultCommand && randomInt(random, 0, 3) === 0 ? 0.1 : 0;
  const lastPicks = new Map<string, number>();
  const choose = (commands: readonly unknown[], seat: string): unknown => {
    if (lateness > 0 && randomFloat(random) < lateness) return TIMES_OUT;
    if (habit === 0) return randomPick(random, commands);
    let pick = lastPicks.get(seat) ?? Infinity;
    if (pick >= commands.length || randomFloat(random) >= habit) {
      lastPicks.set(seat, (pick = randomInt(random, 0, commands.length - 1)));
    }
    return commands[pick];
  };
  return (position, revision) => {
    if (!mayPlay(revision)) return undefined;
    const commands = position.participants.map((seat, place) => choose(position.legalCommands[place]!, seat));
    return turnOf(game, position, revision, commands);
  };
}

/** Follows recorded turns for as long as they fit the game. */
export function playExactly(game: AnyGame, turns: readonly TurnRecord[]): Player {
  return ({ state, participants }, revision) => {
    const turn = turns[revision];
    if (turn === undefined || turn.voided) return turn;
    const { intents, defaulted } = turn;
    try {
      checkBatch(game, cloneJson(state), participants, intents, defaulted);
    } catch {
      return undefined;
    }
    return { revision, intents, ...(defaulted && { defaulted }) };
  };
}

/** A turn to imitate, or a seed for a random one. */
export type Cue = TurnRecord | number;

/**
 * Follows an edited game as well as it can. A command may pass to another seat, and a turn none of whose commands is
 * listed any more is skipped.
 */
export function playLoosely(game: AnyGame, cues: readonly Cue[]): Player {
  let next = 0;
  return (position, revision) => {
    while (next < cues.length) {
      const cue = cues[next++]!;
      const commands = typeof cue === 'number' ? improvise(position, playersRandom(cue)) : imitate(position, cue);
      if (commands !== undefined) return turnOf(game, position, revision, commands);
    }
    return undefined;
  };
}

function improvise({ legalCommands }: Position, random: RandomState): unknown[] {
  return legalCommands.map((commands) => randomPick(random, commands));
}

function imitate({ participants, legalCommands }: Position, { intents, defaulted }: TurnRecord): unknown[] | undefined {
  let fits = false;
  const commands = legalCommands.map((listed, place) => {
    const byPlace = intents[place % intents.length]!;
    const seat = participants[place];
    const { participantId, command } =
      byPlace.participantId === seat ? byPlace : (intents.find((intent) => intent.participantId === seat) ?? byPlace);
    const timesOut = defaulted?.includes(participantId);
    if (!timesOut && !listed.some((one) => isSameJson(one, command))) return listed[0];
    fits = true;
    return timesOut ? TIMES_OUT : command;
  });
  return fits ? commands : undefined;
}

function turnOf(game: AnyGame, { state, participants }: Position, revision: number, commands: unknown[]): TurnRecord {
  const turn: TurnRecord = { revision, intents: [] };
  turn.intents = participants.map((participantId, place): CollectedIntent => {
    const chosen = commands[place];
    if (chosen === TIMES_OUT) (turn.defaulted ??= []).push(participantId);
    const command =
      chosen === TIMES_OUT ? readDefaultCommand(game, state, participantId) : copyJson(chosen, 'command', STATE);
    return { participantId, submissionId: `${revision}`, command };
  });
  return turn;
}
