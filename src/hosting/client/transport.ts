import type { CommandSubmission } from '../../protocol/submission.js';
import type { SessionResult } from '../../session/view.js';

/**
 * One seat's line to a host: `host.seat(...)`, `httpTransport(...)` or your own. An error with the host's `code`, or
 * with an HTTP `status` of 4xx other than 408 and 429, is a refusal. Any other error is a lost reply.
 */
export interface Transport<Observation = unknown, Command = unknown, LegalCommand = Command> {
  readonly participantId: string;
  read(): Promise<SessionResult<Observation, LegalCommand>>;
  submit(submission: CommandSubmission<Command>): Promise<SessionResult<Observation, LegalCommand>>;
}
