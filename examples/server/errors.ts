import type { Context } from 'hono';
import { IntentCollectionError, SessionError } from 'quiesce';

const STATUS = {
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
  conflicting_intent: 409,
  game_over: 409,
  not_your_turn: 409,
  session_exists: 409,
  stale_turn: 409,
  too_large: 413,
  illegal_command: 422,
  busy: 429,
  resolution_failed: 500,
  internal: 500,
} as const;

/** An error whose message is meant for the client. */
export class RequestError extends Error {
  constructor(
    readonly code: keyof typeof STATUS,
    message: string,
  ) {
    super(message);
  }
}

/** Only a refusal's own message goes out. Any other error, and any `cause`, may hold state, and goes to the log. */
export function replyWithError(error: Error, context: Context): Response {
  const isPublic =
    error instanceof RequestError || error instanceof SessionError || error instanceof IntentCollectionError;
  const { code, message } = isPublic ? error : new RequestError('internal', 'the server failed; try again');
  if (STATUS[code] === 500) console.error(context.req.method, JSON.stringify(context.req.path), error);
  if (code === 'unauthorized') context.header('WWW-Authenticate', 'Bearer');
  return context.json({ error: message, code }, STATUS[code]);
}
