import { describeError, describeValue } from '../base/describe.js';
import { assertCursor } from './cursor.js';
import { assertObservation, assertPending, type PendingEnvelope, type TurnResult } from './envelope.js';
import { ProtocolMismatchError } from './errors.js';
import { sortParticipantIds } from './participants.js';
import { checkExtensions } from './submission.js';
import { headerProblem } from './version.js';

/**
 * Returns an already parsed reply as an envelope, or throws a `ProtocolMismatchError` that names the field.
 * Unknown fields pass, and so does any observation: its shape is the game's business.
 */
export function parseTurnResult<Observation = unknown>(value: unknown): TurnResult<Observation> {
  const problem = headerProblem(value, 'envelope');
  if (problem !== undefined) throw new ProtocolMismatchError(problem);
  const result = value as TurnResult<Observation>;
  try {
    const kind: unknown = result.kind;
    if (kind !== 'turn' && kind !== 'pending') {
      throw new TypeError(`kind must be "turn" or "pending", but is ${describeValue(kind)}`);
    }
    assertCursor(result);
    assertObservation(result.turn);
    checkExtensions(result.extensions);
    if (result.kind === 'pending') checkProgress(result);
  } catch (error) {
    throw new ProtocolMismatchError(`envelope.${describeError(error)}`);
  }
  return result;
}

function checkProgress(pending: PendingEnvelope): void {
  const submitted = sortParticipantIds(pending.submittedParticipants, 'submittedParticipants');
  let next = 0;
  for (const seat of sortParticipantIds(pending.awaitingParticipants, 'awaitingParticipants')) {
    while (next < submitted.length && submitted[next]! < seat) next++;
    if (submitted[next] === seat) throw new TypeError(`awaitingParticipants has "${seat}", who has also submitted`);
  }
  assertPending(pending, pending.acceptedParticipantId);
}
