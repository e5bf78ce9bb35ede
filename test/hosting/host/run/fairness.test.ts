/** More sessions than one claim takes, each of which changes at every notice, as when `onChange` moves a bot. */
import { PGlite } from '@electric-sql/pglite';
import { createHost, GameRegistry, memoryStore, postgresStore } from 'quiesce';
import { afterAll, expect, it } from 'vitest';
import { config, tally } from '../../../session/tally.js';

const db = new PGlite();
afterAll(() => db.close());

it.each([
  ['memory', memoryStore()],
  ['PostgreSQL', postgresStore(db)],
])('ends a sweep on %s, having told every session and tried a failure again', async (_, store) => {
  let time = 0;
  const registry = new GameRegistry();
  registry.register(tally);
  const host = createHost({ registry, store, now: () => time });
  const ids = [...Array.from({ length: 60 }, (_, index) => `busy${index}`), 'quiet'];
  for (const sessionId of ids) await host.create({ game: 'tally', version: '1', config, sessionId });
  for (time of [0, 2000]) {
    const heard = new Set();
    async function onChange({ sessionId }) {
      heard.add(sessionId);
      if (sessionId === 'quiet') throw new Error('not now');
      await host.amend(sessionId, {});
    }
    await host.sweep({ onChange, onError() {} });
    expect([...heard].sort()).toEqual(ids.sort());
  }
});
