import fc from 'fast-check';
import { diffReplay, verifyReplay } from 'quiesce';
import { expect, it } from 'vitest';
import { deepFreeze, thrownBy, throughJson } from '../support.js';
import { council, SEATS, sit } from './council.js';

/** Bids of 111, a wave, then 121 and 113. */
function played() {
  const table = sit();
  for (const bids of ['111', '121', '113']) {
    SEATS.forEach((seat, place) => table.send(seat, Number(bids[place])));
    if (bids === '111') table.send('a', 'wave');
  }
  return table;
}
const replay = deepFreeze(played().replay());

const afterTurn = (change, game = council) => ({
  ...game,
  version: 'next',
  resolveTurn(state, intents) {
    const next = game.resolveTurn(state, intents);
    change(next);
    return next;
  },
});

it('finds nothing in rules that differ only in version', () => {
  expect(diffReplay(replay, council, { ...council, version: '2' })).toBeUndefined();
});

it('throws if the old rules are not those that made the replay, also in the record of an amendment', () => {
  const wrong = { ...afterTurn((state) => state.log.at(-1) === '121' && (state.cap = 5)), version: '1' };
  expect(() => diffReplay(replay, wrong, wrong)).toThrow("the old rules cannot play revision 2: the state's digest is");
  const table = sit();
  table.send('a', 1);
  table.send('b', 1);
  table.amend({ playing: ['a', 'b'] });
  const capped = { ...afterTurn((state) => (state.cap = 5)), version: '1' };
  expect(() => diffReplay(table.replay(), capped, capped)).toThrow('the old rules cannot play revision 0');
  const edited = { ...council, create: () => ({ ...council.create(), cap: 5 }) };
  expect(() => diffReplay(table.replay(), edited, edited)).toThrow('the old rules cannot play revision 0');
});

it.each([
  [
    afterTurn((state) => state.log.at(-1) === '121' && (state.cap = 5)),
    { revision: 2, path: 'state.cap', reason: 'state.cap is 5, not 9' },
  ],
  [
    { ...council, create: () => ({ ...council.create(), pot: 0 }) },
    { revision: 0, path: 'state.pot', reason: 'state.pot is 0, not absent' },
  ],
  [
    { ...council, resolveInterrupt: (state) => state },
    { revision: 1, path: 'state.log[1]', reason: 'state.log[1] is absent, not "a wave"' },
  ],
  [
    { ...council, isCommandLegal: (_, __, bid) => bid < 3, whyIllegal: () => 'too high' },
    { revision: 3, reason: 'the command is not legal for seat "c" now: too high' },
  ],
  [
    { ...council, legalInterrupts: () => [] },
    { revision: 1, reason: 'seat "a" was not offered the interrupt "wave"' },
  ],
  [
    { ...council, participants: ({ log }) => (log.length === 1 ? ['a'] : SEATS) },
    { revision: 1, reason: 'others act: the game awaits ["a"], not ["a","b","c"]' },
  ],
  [
    { ...council, participants: ({ log }) => (log.length === 4 ? [] : SEATS) },
    { revision: 4, reason: 'others act: the game awaits [], not ["a","b","c"]' },
  ],
  [afterTurn(({ log }) => log[1].length), { revision: 0, reason: expect.stringContaining('Cannot read') }],
])('gives the first difference in case %#', (after, difference) => {
  expect(diffReplay(replay, council, after)).toStrictEqual(difference);
});

it('starts each turn from the converted state, and compares it with the next, converted', () => {
  const state = (old) => Object.assign(old, { turns: old.log.length });
  const counting = (count) => ({
    ...afterTurn((next) => (next.turns += count(next))),
    create: () => state(council.create()),
    resolveInterrupt: (table, intent) => ({ ...council.resolveInterrupt(table, intent), turns: table.turns + 1 }),
  });
  const [sound, skipping] = [counting(() => 1), counting(({ log }) => (log.length === 3 ? 0 : 1))];
  expect(diffReplay(replay, council, sound, { state })).toBeUndefined();
  expect(diffReplay(replay, council, skipping, { state })).toMatchObject({ revision: 2, path: 'state.turns' });
  expect(diffReplay(replay, council, sound, { state() {} }).reason).toContain('state returned undefined');
});

it('finds what follows from another order of keys', () => {
  const reading = afterTurn((state) => state.log.push(Object.keys(state)[0]));
  const before = { ...reading, version: '1' };
  const table = sit(before);
  for (const seat of SEATS) table.send(seat, 1);
  const after = { ...before, create: () => ({ cap: 0, ...council.create() }) };
  expect(diffReplay(table.replay(), before, after).reason).toBe('state.log[1] is "cap", not "playing"');
});

it('looks only at the turns that were played under the version of the old rules', () => {
  const second = { ...council, version: '2' };
  const table = played();
  table.send('a', 2);
  table.send('b', 2);
  table.amend({ playing: ['a', 'b'] }, second);
  for (const seat of 'ab') table.send(seat, 2);
  const changed = afterTurn((state) => (state.cap = 5));
  expect(diffReplay(table.replay(), council, changed).revision).toBe(0);
  expect(diffReplay(table.replay(), second, changed).revision).toBe(4);
  expect(diffReplay(table.replay(), second, council)).toBeUndefined();
});

it('names the revision at which verifyReplay fails', () => {
  const property = fc.property(fc.nat(5), fc.nat(2), (length, field) => {
    const spoil = (state) => [() => state.cap--, () => state.log.pop(), () => (state.extra = {})][field]();
    const after = { ...afterTurn((state) => state.log.length === length && spoil(state)), version: '1' };
    expect(diffReplay(replay, council, after)?.revision).toBe(verifyReplay(after, replay).revision);
  });
  fc.assert(property, { numRuns: 50 });
});

it.each([
  [[replay, { ...council, version: '2' }, council], 'replay belongs to "council" version "1"'],
  [[replay, { ...council, isCommandLegal: () => false }, council], 'the old rules cannot play revision 0'],
  [[{ ...throughJson(replay), turns: replay.turns.slice(1) }, council, council], 'a turn is missing or doubled'],
  [[replay, council, replay], 'after must be one version of a game, but is an object'],
  [[replay, council, council, { state: {} }], 'state must be a function'],
  [[replay, council, council, { migrate() {} }], 'diffReplay has no option "migrate"'],
])('throws on misuse in case %#', (given, message) => {
  expect(thrownBy(() => diffReplay(...given)).message).toContain(message);
});
