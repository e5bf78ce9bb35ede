import fc from 'fast-check';
import { canonicalJson, createReplay, startSession, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { deepFreeze, throughJson } from '../support.js';
import { sit } from './council.js';
import { afterResolving, at, config, play, tally, WHOLE_GAME } from './tally.js';

const { session, turns } = play(WHOLE_GAME);
const replay = deepFreeze(throughJson(createReplay(session, turns)));

it('plays a frozen replay to the same state, with or without digests', () => {
  const verdict = { ok: true, turns: 3, state: session.state, over: true };
  expect(verifyReplay(tally, replay)).toEqual(verdict);
  const bare = turns.map(({ revision, intents }) => ({ revision, intents }));
  expect(verifyReplay(tally, { ...replay, turns: bare })).toEqual(verdict);
});

it.each([
  [(copy) => (copy.seed = 8), 0, 'the seed or config may be another'],
  [(copy) => delete copy.turns[1].intents[0].command, 1, 'intents[0].command is missing'],
  [(copy) => (copy.turns[1].intents[0].command.add = 2), 1, "the state's digest is"],
  [(copy) => (copy.turns[1].intents[0].command.add = 9), 1, 'not legal for seat "a"'],
  [(copy) => copy.turns[2].intents.pop(), 2, 'the game awaits ["a", "b"], but the record has ["a"]'],
  [(copy) => copy.turns[2].intents.reverse(), 2, 'the seats differ'],
  [(copy) => copy.turns.splice(1, 1), 1, 'record 1 has revision 2; a turn is missing or doubled'],
  [(copy) => copy.turns.push({ revision: 3, intents: [] }), 3, 'the game is over'],
  [(copy) => (copy.turns[1] = null), 1, 'a turn record must be an object'],
  [(copy) => (copy.turns[1].intents = [null]), 1, 'an intent must be an object'],
  [(copy) => (copy.turns[1].defaulted = 'a'), 1, 'defaulted must be an array'],
  [(copy) => (copy.turns[1].intents = {}), 1, 'intents must be an array'],
  [(copy) => delete copy.config, 0, 'the game does not start from this config and seed: Cannot destructure'],
  [(copy) => (copy.format = 0), 0, 'replay.format must be'],
  [(copy) => delete copy.turns, 0, 'replay.turns must be an array'],
  [(copy) => (copy.format = 5), 0, 'upgrade quiesce'],
  [(copy) => (copy.game = 'other'), 0, 'replay belongs to "other"'],
])('names the first turn that is wrong in case %#', (tamper, revision, reason) => {
  const copy = throughJson(replay);
  tamper(copy);
  expect(verifyReplay(tally, copy)).toEqual({ ok: false, revision, reason: expect.stringContaining(reason) });
});

it('names the turn that throws', () => {
  const game = afterResolving((state) => {
    if (state.total > 3) throw new Error('too many');
  });
  expect(verifyReplay(game, replay)).toEqual({ ok: false, revision: 1, reason: 'too many' });
});

it('gives what a legality check threw', () => {
  const isCommandLegal = () => {
    throw new Error('no such unit');
  };
  expect(verifyReplay({ ...tally, isCommandLegal }, replay).reason).toMatch(/is not legal .* now: no such unit;/);
});

it('has the config only if the session has, and a list of turns of its own', () => {
  expect(createReplay(session, turns).config).toEqual(config);
  expect(createReplay(session, turns).turns).not.toBe(turns);
  const table = sit();
  table.send('a', 1);
  expect([Object.keys(table.session), Object.keys(table.replay())].flat()).not.toContain('config');
  expect(Object.keys(table.session)).not.toContain('interrupts');
});

it.each([
  [turns.slice(1), 'turns[0] is not the record of revision 0; a session holds no history'],
  [[turns[0], turns[2]], 'turns[1] is not the record of revision 1'],
  [[{ revision: 0, total: 3 }], 'turns[0] is not the record of revision 0'],
  [undefined, 'turns must be an array'],
])('is not made from records that could never verify, in case %#', (records, message) => {
  expect(() => createReplay(session, records)).toThrow(message);
});

it('starts from no misspelt option', () => {
  const start = () => startSession(tally, { sessionId: 's', seed: 1, confg: config });
  expect(start).toThrow('startSession has no option "confg"; its options are sessionId, seed, config');
});

it('needs the newer format if any intent has a reading of the clock', () => {
  const [first, second] = turns[0].intents;
  expect(createReplay(session, [{ ...turns[0], intents: [first, { ...second, timeLeftMs: 5 }] }]).format).toBe(2);
});

describe('the digest', () => {
  const digestOf = (state) => {
    const game = { ...tally, participants: () => ['a'], observe: () => 0, resolveTurn: () => state };
    return play([at(0, 'a')], game).turns[0].digest;
  };

  it('is equal exactly when the canonical JSON is', () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(0, -0, 1, 2, 0.5, 2 ** 32, '', '0', '0.5', 'a', null, true, false),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom('', 'a', 'b', 'ab'), tie('value')),
      ),
    }));
    const values = fc.sample(value, 10_000);
    const count = (name) => new Set(values.map(name)).size;
    expect(count(digestOf)).toBe(count(canonicalJson));
    expect(count((state) => digestOf(state) + canonicalJson(state))).toBe(count(canonicalJson));
  });

  it('tells apart all the ways of sharing small numbers among keys', () => {
    const states = Array.from({ length: 20 ** 3 }, (_, n) => ({ x: n % 20, y: ((n / 20) | 0) % 20, z: (n / 400) | 0 }));
    const digests = states.map(digestOf);
    for (const half of [0, 8]) expect(new Set(digests.map((text) => text.slice(half, half + 8))).size).toBe(20 ** 3);
  });
});
