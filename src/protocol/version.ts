import { describeValue } from '../base/describe.js';
import { isRecord } from '../base/json/value.js';

/** The `protocol` field of every envelope and submission. */
export const PROTOCOL_ID = 'agilabs.turns';

/** The `protocolVersion` field of every envelope and submission. */
export const PROTOCOL_VERSION = '1.0';

/** The fields that every envelope and submission starts with. */
export interface ProtocolHeader {
  protocol: typeof PROTOCOL_ID;
  protocolVersion: typeof PROTOCOL_VERSION;
}

/** What keeps `message` from being one of this protocol's, if anything. `ifBare` is advice for one without a header. */
export function headerProblem(message: unknown, label: string, ifBare: string = ''): string | undefined {
  if (!isRecord(message)) {
    const advice = typeof message === 'string' && message.startsWith('{') ? '; parse the JSON text first' : ifBare;
    return `${label} must be an object, but is ${describeValue(message)}${advice}`;
  }
  if (message.protocol !== PROTOCOL_ID) {
    const advice = message.protocol === undefined ? ifBare : '';
    return `${label}.protocol must be "${PROTOCOL_ID}", but is ${describeValue(message.protocol)}${advice}`;
  }
  if (message.protocolVersion !== PROTOCOL_VERSION) {
    return `${label}.protocolVersion must be "${PROTOCOL_VERSION}", but is ${describeValue(message.protocolVersion)}`;
  }
  return undefined;
}
