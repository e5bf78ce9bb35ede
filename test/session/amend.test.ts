import { readFileSync } from 'node:fs';
import { amendSession, GameRegistry, readSession, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { deepFreeze, thrownBy, throughJson } from '../support.js';
import { council, POISON, SEATS, sit } from './council.js';

const second = { ...council, version: '2', observe: ({ log }) => log.join() };

function registryOf(...games) {
  const registry = new GameRegistry();
  for (const game of games) registry.register(game);
  return registry;
}

/** One turn under the first version; then the second, with a newcomer, while seat a's intent is in. */
function moved() {
  const table = sit();
  for (const seat of SEATS) table.send(seat, 1);
  table.send('a', 2);
  table.amend({ playing: ['a', 'b', 'c', 'aa'] }, second);
  return table;
}

it('moves a game to new rules in one revision, which seats a newcomer and keeps the intents', () => {
  const table = moved();
  expect(table.turns[1]).toStrictEqual({
    revision: 1,
    amended: { version: '2', state: { playing: ['a', 'b', 'c', 'aa'], cap: POISON, log: ['111'] } },
    intents: [],
    digest: expect.stringMatching(/^[0-9a-f]{16}$/),
  });
  expect(table.session).toMatchObject({ format: 3, version: '2', revision: 2, seats: ['a', 'b', 'c', 'aa'] });
  expect(table.status('aa')).toMatchObject({ version: '2', amended: true, awaiting: ['aa', 'b', 'c'] });
  for (const seat of ['aa', 'b', 'c']) table.send(seat, 1);
  expect(table.read('aa').turn).toBe('111,2111');
  expect(table.status('aa')).not.toHaveProperty('amended');
});

it('removes no seat, drops the intents that no longer hold, and resolves a batch that is then whole', () => {
  const table = sit();
  table.send('a', 1);
  table.send('b', 1);
  expect(table.amend({ playing: ['a', 'b'] }).turn.intents).toHaveLength(2);
  expect(table.read('c').turn).toEqual(['11']);
  table.send('a', 3);
  expect(table.amend({ cap: 2 }).turn.dropped).toEqual(['a']);
});

it('drops an intent that breaks the batch, and tells the operator', () => {
  const table = sit();
  table.send('a', POISON);
  table.send('b', 1);
  const { turn, failure } = table.amend({ playing: ['a', 'b'] });
  expect([turn.dropped, failure.cause.message]).toEqual([['a'], 'poisoned']);
});

it('ends a game, and opens it again', () => {
  const table = sit();
  table.amend({ playing: [] });
  expect(table.status('a').over).toBe(true);
  table.amend({ playing: ['a', 'b'] });
  expect(table.status('a').yourTurn).toBe(true);
  expect(verifyReplay(council, table.replay(), { amendments: true })).toMatchObject({ ok: true, turns: 2 });
});

it('repairs a session whose state was replaced by hand', () => {
  const table = sit();
  table.session = { ...table.session, state: { ...table.session.state, playing: ['b', 'c'] } };
  table.amend({});
  expect(table.send('b', 1).result.awaitingParticipants).toEqual(['c']);
});

it('keeps copies of the state that it is given', () => {
  const state = council.create();
  const { session, turn } = amendSession(council, deepFreeze(sit().session), state);
  state.log.push('later');
  turn.amended.state.playing.pop();
  expect([session.state, turn.amended.state.log]).toEqual([council.create(), []]);
});

it.each([
  [council, { log: new Set() }, 'state.log is a Set'],
  [council, { playing: ['a', 'no good'] }, 'participants()[1] is "no good"'],
  [{ ...second, seats: () => SEATS }, { playing: ['a', 'z'] }, 'names "z", who has no seat'],
  [{ ...second, observe: (_, seat) => (seat === 'c' ? NaN : 0) }, {}, 'observation is NaN'],
  [{ ...second, observe: ({ log }) => log[0].length }, { playing: ['a', 'b'] }, 'Cannot read'],
  [{ ...second, defaultCommand: () => 1, timeoutMs: () => -1 }, {}, 'timeoutMs() must be'],
  [{ ...council, id: 'senate' }, {}, 'session belongs to "council"'],
])('changes nothing in case %#, also where a batch would resolve', (rules, fields, message) => {
  const table = sit();
  table.send('a', 1);
  table.send('b', 1);
  deepFreeze(table.session);
  expect(thrownBy(() => table.amend(fields, rules)).message).toContain(message);
});

describe('an amended replay', () => {
  const table = moved();
  for (const seat of ['aa', 'b', 'c']) table.send(seat, 1);
  const replay = deepFreeze(throughJson(table.replay()));

  it('has its first version, and verifies under a registry', () => {
    expect(replay).toMatchObject({ format: 3, version: '1' });
    expect(verifyReplay(registryOf(council, second), replay, { amendments: true })).toEqual({
      ok: true,
      turns: 3,
      state: table.session.state,
      over: false,
    });
  });

  it.each([
    [council, 1, 'belongs to "council" version "2"'],
    [registryOf(council), 1, 'needs "council" version "2", which is not registered'],
    [registryOf(second), 0, 'needs "council" version "1"'],
  ])('fails at the first version that is lacking in case %#', (games, revision, reason) => {
    expect(verifyReplay(games, replay, { amendments: true })).toEqual({
      ok: false,
      revision,
      reason: expect.stringContaining(reason),
    });
  });

  it.each([
    [(turn) => (turn.amended.state.cap = 5), 'diffReplay'],
    [(turn) => delete turn.amended.state, 'amended.state is undefined'],
    [(turn) => (turn.amended = null), 'amended.version must be'],
  ])('fails where its amendment is damaged in case %#', (tamper, reason) => {
    const copy = throughJson(replay);
    tamper(copy.turns[1]);
    expect(verifyReplay(registryOf(council, second), copy, { amendments: true })).toMatchObject({
      revision: 1,
      reason: expect.stringContaining(reason),
    });
  });

  it('opens as format 3 was released, with its session', () => {
    const stored = JSON.parse(readFileSync(new URL('../fixtures/amended-3.json', import.meta.url), 'utf8'));
    expect(verifyReplay(registryOf(council, second), stored.replay, { amendments: true })).toMatchObject({
      ok: true,
      turns: 2,
    });
    expect(readSession(second, stored.session, 'a')).toEqual(moved().read('a'));
  });
});
