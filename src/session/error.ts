import { BrandedError } from '../base/brand.js';

/** The refusals of sessions and hosts that `IntentCollectionError` does not cover. */
export type SessionErrorCode =
  | 'game_over'
  | 'not_your_turn'
  | 'illegal_command'
  | 'resolution_failed'
  | 'unknown_game'
  | 'unknown_session'
  | 'session_exists'
  | 'invalid_config'
  | 'forbidden'
  | 'busy';

/** A refusal; nothing was committed. The message is safe to show to the sender. A `cause` is for the operator only. */
export class SessionError extends BrandedError {
  static override readonly brand = 'quiesce.SessionError';
  override readonly name = 'SessionError';
  readonly code: SessionErrorCode;

  constructor(code: SessionErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}
