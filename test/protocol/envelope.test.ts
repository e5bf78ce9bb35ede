import {
  collectIntent,
  createIntentWindow,
  createSubmission,
  parseTurnResult,
  pendingEnvelope,
  ProtocolMismatchError,
  turnEnvelope,
} from 'quiesce';
import { describe, expect, it } from 'vitest';
import { thrownBy, throughJson } from '../support.js';

const header = { protocol: 'agilabs.turns', protocolVersion: '1.0' };
const cursor = { sessionId: 's', turnId: 's:4', revision: 4 };
const submit = (window, seat) => collectIntent(window, createSubmission(window, seat, 'id', 'secret')).window;
const window = submit(createIntentWindow('s', 4, ['c', 'b', 'a']), 'b');
const turn = turnEnvelope('s', 4, null);
const pending = pendingEnvelope(window, { hp: 1 }, 'b', { note: 1 });

describe('the wire format', () => {
  it('leaves absent fields out', () => {
    expect(turn).toStrictEqual({ ...header, kind: 'turn', ...cursor, turn: null });
    expect(turnEnvelope('s', 4, 0, { note: 1 })).toStrictEqual({ ...turn, turn: 0, extensions: { note: 1 } });
    expect(Object.keys(pendingEnvelope(window, 0))).not.toContain('acceptedParticipantId');
  });

  it('says who has submitted, and never what', () => {
    expect(pending).toStrictEqual({
      ...header,
      kind: 'pending',
      ...cursor,
      turn: { hp: 1 },
      submittedParticipants: ['b'],
      awaitingParticipants: ['a', 'c'],
      acceptedParticipantId: 'b',
      extensions: { note: 1 },
    });
  });

  it('addresses a submission from an envelope or a window', () => {
    const submission = { ...header, ...cursor, participantId: 'a', submissionId: '1', command: 'go' };
    for (const from of [turn, pending, window])
      expect(createSubmission(from, 'a', '1', 'go')).toStrictEqual(submission);
    expect(createSubmission(turn, 'a', '1', 'go', { v: 2 })).toStrictEqual({ ...submission, extensions: { v: 2 } });
  });

  it('refuses to build an envelope that a client would refuse', () => {
    expect(() => turnEnvelope('s', 0, undefined)).toThrow('turn is missing; use null');
    expect(() => turnEnvelope('s', 0, 0, { at: NaN })).toThrow('extensions.at is NaN');
    expect(() => pendingEnvelope(window, 0, 'a')).toThrow('acceptedParticipantId "a" is not among');
    expect(() => pendingEnvelope(submit(submit(window, 'a'), 'c'), 0)).toThrow('the turn is not pending');
  });
});

describe('parseTurnResult', () => {
  it('passes envelopes, with unknown fields, any turnId and lists in any order', () => {
    const unsorted = { ...pending, submittedParticipants: ['z', 'b'], awaitingParticipants: ['c', 'a'] };
    for (const value of [turn, pending, unsorted, { ...turn, turnId: 'opaque', later: 1 }].map(throughJson)) {
      expect(parseTurnResult(value)).toBe(value);
    }
  });

  it.each([
    [null, 'envelope must be an object'],
    [JSON.stringify(turn), 'parse the JSON text first'],
    [{ ...turn, protocol: 'x' }, 'envelope.protocol must be'],
    [{ ...turn, protocolVersion: '1.1' }, 'envelope.protocolVersion must be'],
    [{ ...turn, kind: 'done' }, 'envelope.kind must be "turn" or "pending", but is "done"'],
    [{ ...turn, sessionId: '' }, 'envelope.sessionId must be'],
    [{ ...turn, turnId: ' ' }, 'envelope.turnId must be'],
    [{ ...turn, revision: -1 }, 'envelope.revision must be'],
    [{ ...turn, turn: undefined }, 'envelope.turn is missing'],
    [{ ...turn, extensions: null }, 'envelope.extensions must be a JSON object'],
    [{ ...pending, submittedParticipants: undefined }, 'envelope.submittedParticipants must be an array'],
    [{ ...pending, submittedParticipants: ['b', 'b'] }, 'envelope.submittedParticipants has "b" twice'],
    [{ ...pending, awaitingParticipants: ['a b'] }, 'envelope.awaitingParticipants[0] is "a b"'],
    [{ ...pending, awaitingParticipants: ['a', 'b'] }, 'envelope.awaitingParticipants has "b", who has also submitted'],
    [{ ...pending, submittedParticipants: ['c', 'b', 'A'] }, 'has "c", who has also submitted'],
    [{ ...pending, awaitingParticipants: [] }, 'envelope.awaitingParticipants is empty'],
    [{ ...pending, acceptedParticipantId: 'a' }, 'envelope.acceptedParticipantId "a" is not among'],
  ])('refuses case %# and names the field', (value, message) => {
    const error = thrownBy(() => parseTurnResult(value));
    expect(error).toBeInstanceOf(ProtocolMismatchError);
    expect(String(error)).toMatch(/^ProtocolMismatchError: /);
    expect(error.message).toContain(message);
  });
});
