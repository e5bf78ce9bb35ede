/** Drafts that outlive their revision. Only a host takes drafts. */
import { createHost, createSubmission, GameRegistry } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { council } from './council.js';

async function drafted() {
  const registry = new GameRegistry();
  registry.register({ ...council, defaultCommand: () => 1 });
  const host = createHost({ registry });
  await host.create({ game: 'council', version: '1', sessionId: 's' });
  const seat = host.seat('s', 'a');
  const draft = createSubmission(await seat.read(), 'a', 'first', 2);
  await seat.draft(draft);
  return { host, seat, draft };
}

describe.each([
  ['an amendment', (host) => host.amend('s', {})],
  [
    'an interrupt',
    async (host, b = host.seat('s', 'b')) => b.submit(createSubmission(await b.read(), 'b', 'id', 'wave')),
  ],
])('a draft that %s has carried', (_, carry) => {
  it('is played at the deadline', async () => {
    const { host } = await drafted();
    await carry(host);
    await host.setDeadline('s', 0);
    await host.expire('s');
    const { intents, defaulted } = (await host.replay('s')).turns.at(-1);
    expect([intents[0].command, defaulted]).toEqual([2, ['b', 'c']]);
  });

  it('can be retried, but neither changed nor made final on its old revision', async () => {
    const { host, seat, draft } = await drafted();
    await carry(host);
    expect((await seat.draft(draft)).extensions.session.draft).toEqual({ command: 2 });
    await expect(seat.draft({ ...draft, command: 3 })).rejects.toMatchObject({ code: 'stale_turn' });
    await expect(seat.submit(draft)).rejects.toMatchObject({ code: 'stale_turn' });
  });
});
