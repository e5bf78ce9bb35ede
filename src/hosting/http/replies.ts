import { IntentCollectionError, type IntentErrorCode } from '../../protocol/errors.js';
import { SessionError, type SessionErrorCode } from '../../session/error.js';

type Code =
  | IntentErrorCode
  | SessionErrorCode
  | 'bad_request'
  | 'unauthorized'
  | 'not_found'
  | 'wrong_method'
  | 'abandoned'
  | 'too_large'
  | 'unsupported_encoding'
  | 'internal';

const STATUS: Record<Code, number> = {
  bad_request: 400,
  invalid_config: 400,
  invalid_protocol: 400,
  invalid_submission: 400,
  wrong_session: 400,
  unauthorized: 401,
  forbidden: 403,
  unknown_participant: 403,
  not_found: 404,
  unknown_game: 404,
  unknown_session: 404,
  wrong_method: 405,
  // Should the client be there after all, this is a status that it retries.
  abandoned: 408,
  conflicting_intent: 409,
  game_over: 409,
  not_your_turn: 409,
  session_exists: 409,
  stale_turn: 409,
  too_large: 413,
  unsupported_encoding: 415,
  illegal_command: 422,
  busy: 429,
  resolution_failed: 500,
  internal: 500,
};

const HEADERS: Partial<Record<Code, Record<string, string>>> = {
  unauthorized: { 'www-authenticate': 'Bearer' },
  // The rest of the body is not read, so the connection cannot carry another request.
  too_large: { connection: 'close' },
  unsupported_encoding: { 'accept-encoding': 'identity' },
};

/** An answer, before it becomes a `Response` or a frame. Only HTTP sends the headers. */
export interface Reply {
  status: number;
  json: string;
  isView?: true;
  headers?: Record<string, string> | undefined;
}

/** The handler's own refusal of a request. */
export class RequestError extends Error {
  readonly code: Code;

  constructor(code: Code, message: string) {
    super(message);
    this.code = code;
  }
}

/** Only a refusal's message is for the client. Any other error, and any `cause`, may hold the game's secrets. */
export function isPublic(error: unknown): error is RequestError | SessionError | IntentCollectionError {
  return error instanceof RequestError || error instanceof SessionError || error instanceof IntentCollectionError;
}

export function errorReply(code: Code, message: string, headers: Reply['headers'] = HEADERS[code]): Reply {
  return { status: STATUS[code], json: JSON.stringify({ error: message, code }), headers };
}
