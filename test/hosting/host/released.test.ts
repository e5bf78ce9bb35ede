/** What users stored with an earlier release must open in every later one. Never edit these fixtures; add new ones. */
import { readFileSync } from 'node:fs';
import { createHost, GameRegistry, memoryStore, readSession, verifyReplay } from 'quiesce';
import { expect, it } from 'vitest';
import { at, tally } from '../../session/tally.js';

const fixture = (name) => readFileSync(new URL(`../../fixtures/${name}`, import.meta.url), 'utf8');
const storedText = fixture('stored-session-1.json');
const replay = JSON.parse(fixture('replay-1.json'));

// The state keeps the whole config, which holds every kind of JSON value, so that the digests pin them all.
const game = { ...tally, create: (config, seed) => ({ ...config, ...tally.create(config, seed) }) };

it('verifies a format 1 replay with a played, a voided and an expired turn', () => {
  expect(verifyReplay(game, replay)).toMatchObject({ ok: true, turns: 3, state: { total: 3 } });
});

it('reads a format 1 session', () => {
  expect(readSession(game, JSON.parse(storedText).session, 'b')).toMatchObject({
    kind: 'pending',
    revision: 3,
    awaitingParticipants: ['a'],
  });
});

it('hosts a format 1 record to the end of its game', async () => {
  const store = memoryStore();
  for (const turn of replay.turns) await store.commit('s', turn.revision, storedText, JSON.stringify(turn));
  const registry = new GameRegistry();
  registry.register(game);
  const host = createHost({ registry, store, now: () => 1150 });

  expect(await host.replay('s')).toStrictEqual(replay);
  expect((await host.seat('s', 'b').submit(at(3, 'b', 2))).extensions.session.deadline).toBe(1200);
  expect(await host.seat('s', 'a').submit(at(3, 'a', 3))).toMatchObject({
    turn: { total: 8, die: 6 },
    extensions: { session: { over: true } },
  });
  expect(verifyReplay(game, await host.replay('s'))).toMatchObject({ ok: true, turns: 4 });
});
