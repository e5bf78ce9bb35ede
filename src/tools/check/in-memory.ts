/** A bot plays on one state, which is never saved or checked. These laws hold that game to the one that a host plays. */
import { cloneJson } from '../../base/json/clone.js';
import type { AnyGame } from '../../protocol/game.js';
import { cloneIntent } from '../../protocol/submission.js';
import { copyConfig } from '../../session/rules.js';
import type { TurnRecord } from '../../session/session.js';
import { describeSharing, expectNoDifference, expectSameState } from './difference.js';
import { compareFrames, type Frame, readWholeFrame } from './frame.js';
import type { Origin, Subject } from './trial.js';
import { attempt, Violation } from './violation.js';

const CLONE_ADVICE = 'clone must copy every field, and share nothing that a turn changes.';

export function startInMemory({ game, config }: Subject, { seed, saved }: Origin): unknown {
  return saved ? cloneJson(saved.frame.state) : game.create(copyConfig(config), seed);
}

export function playInMemory(game: AnyGame, state: unknown, { interrupt, intents }: TurnRecord): unknown {
  if (interrupt) state = game.resolveInterrupt!(state, cloneIntent(interrupt));
  return intents.length === 0 ? state : game.resolveTurn(state, intents.map(cloneIntent));
}

/** A game that stays in memory plays like the reloaded one. Returns its new state. */
export function checkUnsaved(game: AnyGame, expected: Frame, step: () => unknown): unknown {
  let state: unknown;
  const violation = attempt(() => {
    state = step();
    expectSameState(state, expected.state);
    expectNoDifference(compareFrames(readWholeFrame(game, expected.state, state, expected.seats), expected));
  });
  if (!(violation instanceof Violation)) return state;
  const shared = describeSharing(state);
  const advice =
    shared === undefined
      ? 'Saving drops undefined properties and makes every object anew, so compare objects by id and cache nothing on them.'
      : `${shared} are one object, which saving splits in two; hold it once and refer to it by id.`;
  throw violation.revise('not_json', 'a game kept in memory plays differently from one saved and reloaded', advice);
}

/** A clone equals its original, plays like it, and leaves it alone. */
export function checkClone(game: AnyGame, before: unknown, turn: TurnRecord, after: unknown): void {
  const original = cloneJson(before);
  let clone = game.clone!(original);
  const blameClone = (lead: string, step: () => void): void => {
    const violation = attempt(step);
    if (violation instanceof Violation) throw violation.revise('bad_clone', lead, CLONE_ADVICE);
  };
  blameClone('a clone differs from its original', () => expectSameState(clone, before));
  blameClone('a clone cannot be played', () => void (clone = playInMemory(game, clone, turn)));
  blameClone('playing a clone changed its original', () => expectSameState(original, before));
  blameClone('a clone plays differently from its original', () => expectSameState(clone, after));
}
