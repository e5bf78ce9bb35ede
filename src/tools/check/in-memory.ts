/** A bot plays on one state, which is never saved or checked. These laws hold that game to the one that a host plays. */
import { cloneJson } from '../../base/json/clone.js';
import { findDifference } from '../../base/json/difference.js';
import { isContainer } from '../../base/json/value.js';
import type { AnyGame, CollectedIntent } from '../../protocol/game.js';
import { cloneIntent } from '../../protocol/submission.js';
import { copyConfig } from '../../session/rules.js';
import type { Session, TurnRecord } from '../../session/session.js';
import { expectSameMoment, type Moment, readWholeMoment } from './moment.js';
import { copyWithLinks, describeLosses } from './saving.js';
import type { Subject } from './subject.js';
import { attempt, expectSame, Violation, violationOf } from './violation.js';

const CACHE_ADVICE =
  'The likely cause is a cache kept on or by a part of the state, or a comparison by identity. Saving makes every object anew and drops undefined properties, so compare objects by id and cache nothing on them.';

const CLONE_ADVICE = 'clone must copy every field, and share nothing that a turn changes.';

/** The first state as the game gives it. It may be a constant, so play on a `copyWithLinks` of it. */
export function startInMemory({ game, config }: Subject, from: number | Session): unknown {
  return typeof from === 'number' ? game.create(copyConfig(config), from) : from.state;
}

export function playInMemory(game: AnyGame, state: unknown, { interrupt, intents }: TurnRecord): unknown {
  if (interrupt) state = game.resolveInterrupt!(state, cloneIntent(interrupt));
  return intents.length === 0 ? state : game.resolveTurn(state, intents.map(cloneIntent));
}

/** The state after these turns. */
export function replayInMemory(subject: Subject, from: number | Session, turns: readonly TurnRecord[]): unknown {
  const first = copyWithLinks(startInMemory(subject, from));
  return turns.reduce((state, turn) => playInMemory(subject.game, state, turn), first);
}

/** A game that stays in memory plays like the reloaded one. Returns its new state. `before` makes the old one again. */
export function checkUnsaved(game: AnyGame, expected: Moment, step: () => unknown, before?: () => unknown): unknown {
  let state: unknown;
  const violation = violationOf(() => {
    expectSame((state = step()), expected.state);
    const moment = readWholeMoment(game, expected, () => state);
    expectSameMoment(moment, expected);
  });
  if (!violation) return state;
  const losses = Object.values({
    ...describeLosses(state, 'state'),
    ...describeLosses(before && attempt(before), 'state'),
  });
  const advice = losses.join('\n') || CACHE_ADVICE;
  throw violation.revise('not_json', 'a game kept in memory plays differently from one saved and reloaded', advice);
}

/** A clone equals its original, plays like it, and leaves it alone. */
export function checkClone(game: AnyGame, before: unknown, turn: TurnRecord, after: unknown): void {
  const original = cloneJson(before);
  let clone = game.clone!(original);
  const blameClone = (lead: string, step: () => void): void => {
    const violation = violationOf(step);
    if (violation) throw violation.revise('bad_clone', lead, CLONE_ADVICE);
  };
  blameClone('a clone differs from its original', () => expectSame(clone, before));
  blameClone('a clone cannot be played', () => void (clone = playInMemory(game, clone, turn)));
  blameClone('playing a clone changed its original', () => expectSame(original, before));
  blameClone('a clone plays differently from its original', () => expectSame(clone, after));
}

/**
 * A listed command may hold an object of the state, such as a card in hand. Called directly, `resolveTurn` finds that
 * very object with `indexOf`; a host gives it a copy, which led to `after`, and it finds nothing.
 */
export function checkBorrowed(game: AnyGame, before: unknown, intents: CollectedIntent[], after: unknown): void {
  if (!intents.some(({ command }) => isContainer(command))) return;
  const parts = new Map<unknown, unknown>();
  const state = copyWithLinks(before, parts);
  const kept = new Map([...parts.values()].map((part) => [part, part]));
  const borrows = (value: unknown): boolean =>
    kept.has(value) || (isContainer(value) && Object.values(value).some(borrows));
  const listed = intents.map(({ participantId, command }) =>
    game.legalCommands(state, participantId).find((one) => !findDifference(one, command, '')),
  );
  if (!listed.some(borrows)) return;

  const direct = intents.map((intent, place) => {
    return { ...intent, command: copyWithLinks(listed[place] ?? intent.command, kept) };
  });
  const outcome = attempt(() => game.resolveTurn(state, direct));
  // A game may change its commands, and is then right to count on getting copies.
  if (outcome instanceof Violation || findDifference(direct, intents, '')) return;
  const difference = findDifference(outcome, after, 'state');
  if (!difference) return;
  throw new Violation('not_json', `a listed command plays differently from its copy: ${difference.text}`, {
    advice:
      'It holds an object of the state, but a host or bot passes a copy; find that object by id, not by identity.',
  });
}
