/**
 * A listed command may hold an object of the state, such as a card in hand. Called directly, `resolveTurn` finds that
 * very object with `indexOf`; a host gives it a copy, and it finds nothing.
 */
import { cloneJson } from '../../base/json/clone.js';
import { isContainer } from '../../base/json/value.js';
import type { AnyGame, CollectedIntent } from '../../protocol/game.js';
import { describeDifference, isSameJson } from './difference.js';
import { attempt, Violation } from './violation.js';

/** Commands that borrow from the state play as their copies did, which gave `after`. */
export function checkBorrowedCommands(
  game: AnyGame,
  before: unknown,
  intents: readonly CollectedIntent[],
  after: unknown,
): void {
  if (!intents.some(({ command }) => isContainer(command))) return;
  const state = cloneJson(before);
  const ofState = new Set([state]);
  for (const holder of ofState) {
    if (isContainer(holder)) for (const item of Object.values(holder)) if (isContainer(item)) ofState.add(item);
  }
  let borrows = false;
  const copyTheRest = (value: unknown): unknown => {
    if (!isContainer(value)) return value;
    borrows ||= ofState.has(value);
    if (ofState.has(value)) return value;
    if (Array.isArray(value)) return value.map(copyTheRest);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyTheRest(item)]));
  };
  const direct = intents.map((intent) => {
    const listed = game.legalCommands(state, intent.participantId).find((one) => isSameJson(one, intent.command));
    return { ...intent, command: copyTheRest(listed ?? intent.command) };
  });
  if (!borrows) return;

  const outcome = attempt(() => game.resolveTurn(state, direct));
  // A game may change its commands, and is then right to count on getting copies.
  if (outcome instanceof Violation || !isSameJson(direct, intents)) return;
  const difference = describeDifference(outcome, after, 'state');
  if (difference === undefined) return;
  throw new Violation('not_json', `a listed command plays differently from its copy: ${difference}`, {
    advice:
      'It holds an object of the state, but a host or bot passes a copy; find that object by id, not by identity.',
  });
}
