/**
 * Writes a record as JSON. A commit leaves most parts of a session as they were, and no part is changed in place, so
 * the text of a part that is the very object of the commit before is used again.
 */
import type { Session } from '../../session/session.js';
import type { HostRecord } from './record.js';

export interface RecordText {
  readonly record: HostRecord;
  readonly text: string;
  /** Absent for a text that was read rather than written. */
  readonly parts?: { readonly fixed: string; readonly state: string; readonly receipts: readonly string[] };
}

export function writeRecord(record: HostRecord, last: RecordText | undefined): RecordText {
  const { format, turnTimeoutMs, deadline, session } = record;
  const before = last?.record.session;
  const old = before?.seats === session.seats ? last?.parts : undefined;
  const parts = {
    fixed: old?.fixed ?? writeFixedFields(session),
    state: old && before?.state === session.state ? old.state : JSON.stringify(session.state),
    receipts: session.receipts.map((receipt, index) => {
      // A seat's first receipt moves the later ones up by one.
      const oldIndex = index > 0 && before?.receipts[index] !== receipt ? index - 1 : index;
      return old && before?.receipts[oldIndex] === receipt ? old.receipts[oldIndex]! : JSON.stringify(receipt);
    }),
  };
  const text =
    `{"format":${format},"turnTimeoutMs":${turnTimeoutMs},"deadline":${deadline},"session":{${parts.fixed},` +
    `"revision":${session.revision},"voided":${session.voided},"participants":${JSON.stringify(session.participants)},` +
    `"receipts":[${parts.receipts.join()}],"state":${parts.state}}}`;
  return { record, text, parts };
}

function writeFixedFields({ format, sessionId, game, version, config, seed, seats }: Session): string {
  return JSON.stringify({ format, sessionId, game, version, config, seed, seats }).slice(1, -1);
}
