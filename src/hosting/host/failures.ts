import type { CommandSubmission } from '../../protocol/submission.js';
import { SessionError } from '../../session/error.js';
import type { HostRecord } from './formats.js';
import type { HostOptions } from './types.js';

/** Tells the operator that the rules failed on this record, in answer to this request. */
export type Report = (record: HostRecord, failure: SessionError, request: CommandSubmission | string) => void;

/** A request that fails again on the same record, as a retry does, is not reported again. */
export function reportOnce(onError: NonNullable<HostOptions['onError']>): Report {
  const lastFailed = new WeakMap<HostRecord, string>();
  return (record, failure, request) => {
    const name =
      typeof request === 'string'
        ? request
        : JSON.stringify([request.participantId, request.submissionId, request.command]);
    if (lastFailed.get(record) === name) return;
    lastFailed.set(record, name);
    const { sessionId, revision } = record.session;
    callListener(() => onError(failure, { sessionId, revision }));
  };
}

/** A listener that throws or rejects must not change a reply, or end the process. */
export function callListener(call: () => unknown): void {
  new Promise((resolve) => resolve(call())).catch(console.error);
}

export function isResolutionFailure(error: unknown): error is SessionError {
  return error instanceof SessionError && error.code === 'resolution_failed';
}
