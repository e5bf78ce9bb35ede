import { BrandedError } from '../base/brand.js';

/** Why a submission was refused, in the order of checking. */
export type IntentErrorCode =
  | 'invalid_protocol'
  | 'wrong_session'
  | 'stale_turn'
  | 'unknown_participant'
  | 'invalid_submission'
  | 'conflicting_intent';

/** A refused submission. Nothing has changed, and the message is safe to show to the sender. */
export class IntentCollectionError extends BrandedError {
  static override readonly brand = 'quiesce.IntentCollectionError';
  override readonly name = 'IntentCollectionError';
  readonly code: IntentErrorCode;

  constructor(code: IntentErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** What `parseTurnResult` throws for a value that is not an envelope of this protocol. */
export class ProtocolMismatchError extends BrandedError {
  static override readonly brand = 'quiesce.ProtocolMismatchError';
  override readonly name = 'ProtocolMismatchError';
}
