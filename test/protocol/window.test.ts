import { createIntentWindow, IntentCollector, isParticipantId, makeTurnId, PARTICIPANT_ID_PATTERN } from 'quiesce';
import { expect, it } from 'vitest';

it('opens a window with its seats in lexical order', () => {
  expect(createIntentWindow('s', 2, Object.freeze(['b', 'B', 'a']))).toStrictEqual({
    sessionId: 's',
    turnId: 's:2',
    revision: 2,
    participants: ['B', 'a', 'b'],
    intents: {},
  });
});

it.each([
  [[], 'participantIds is empty, but a turn needs one or more participant ids'],
  [['a', 'a'], 'participantIds has "a" twice, but participant ids must be unique'],
  [['b', 'a', 'b'], 'participantIds has "b" twice'],
  [['a', 'a b'], `participantIds[1] is "a b", but participant ids must match ${PARTICIPANT_ID_PATTERN}`],
  ['ab', 'participantIds must be an array of participant ids, but is "ab"'],
])('refuses the seats %j', (seats, message) => {
  expect(() => createIntentWindow('s', 0, seats)).toThrow(message);
});

it('knows a participant id', () => {
  expect(['0', 'A_z.9:@-', 'x'.repeat(128), '__proto__'].every(isParticipantId)).toBe(true);
  expect(['', 'a\n', ' a', 'é', 'x'.repeat(129), 1, ['a'], null].filter(isParticipantId)).toEqual([]);
});

it('makes a turn id, or names the bad argument', () => {
  expect(makeTurnId('a:b', 0)).toBe('a:b:0');
  expect(() => makeTurnId(' ', 0)).toThrow('sessionId must be a non-blank string, but is " "');
  for (const revision of [-1, 0.5, NaN, 2 ** 53, '1']) {
    expect(() => makeTurnId('s', revision)).toThrow('revision must be a safe integer from 0');
  }
});

const window = createIntentWindow('s', 0, ['a', 'b']);
const intent = { participantId: 'a', submissionId: '1', command: 0 };

it.each([
  [null, 'window must be an object, but is null'],
  [{ ...window, turnId: '' }, 'turnId must be a non-blank string'],
  [{ ...window, participants: [] }, 'window.participants is empty'],
  [{ ...window, intents: [] }, 'window.intents must be a plain object, but is an array'],
  [{ ...window, intents: new Map([['a', intent]]) }, 'window.intents must be a plain object, but is a Map'],
  [{ ...window, intents: { c: { ...intent, participantId: 'c' } } }, 'window.intents.c: that seat is not among'],
  [{ ...window, intents: { b: intent } }, 'window.intents.b: participantId must be the seat'],
  [{ ...window, intents: { a: null } }, 'window.intents.a: participantId must be the seat'],
  [{ ...window, intents: { a: { ...intent, submissionId: '' } } }, 'window.intents.a: submissionId must be'],
  [{ ...window, intents: { a: { ...intent, command: [NaN] } } }, 'window.intents.a: command[0] is NaN'],
])('a collector refuses malformed stored window %#', (stored, message) => {
  expect(() => new IntentCollector(stored)).toThrow(message);
});
