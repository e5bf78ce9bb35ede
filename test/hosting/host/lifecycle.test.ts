import { checkStore, createHost, GameRegistry, memoryStore } from 'quiesce';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { at, config, tally } from '../../session/tally.js';
import { codeOf, table, threeMethods } from './table.js';

describe('create', () => {
  it('refuses a config that the game throws on, and keeps what it threw for the operator', async () => {
    const { host, store } = await table();
    const refusal = await host.create({ game: 'tally', version: '1', sessionId: 't' }).catch((error) => error);
    expect(refusal).toMatchObject({ code: 'invalid_config', message: 'game "tally" cannot start from this config' });
    expect(refusal.cause).toBeInstanceOf(TypeError);
    expect(await store.load('t')).toBeUndefined();
  });

  it('refuses a config that is not JSON, and names the place', async () => {
    const creating = (await table()).host.create({ game: 'tally', version: '1', config: { order: new Set() } });
    await expect(creating).rejects.toMatchObject({
      code: 'invalid_config',
      message: expect.stringMatching('config.order is a Set'),
    });
  });

  it('refuses a timeout of its own for a game that no deadline could move on', async () => {
    const { host, store } = await table({ game: { ...tally, defaultCommand: undefined } });
    const creating = host.create({ game: 'tally', version: '1', config, sessionId: 't', turnTimeoutMs: 5 });
    await expect(creating).rejects.toThrow('game "tally" has no defaultCommand, which turnTimeoutMs needs');
    expect(await store.load('t')).toBeUndefined();
  });

  it('does not blame the config for a fault in the rules', async () => {
    await expect(table({ game: { ...tally, create: () => ({ seen: new Set() }) } })).rejects.toThrow(TypeError);
  });

  it('works, as checkStore does, on a plain-HTTP page, which has no crypto.randomUUID', async () => {
    vi.stubGlobal('crypto', { getRandomValues: crypto.getRandomValues.bind(crypto) });
    onTestFinished(() => vi.unstubAllGlobals());
    const { sessionId } = await (await table()).host.create({ game: 'tally', version: '1', config });
    expect(sessionId).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    await expect(checkStore(memoryStore)).resolves.toBeUndefined();
  });
});

describe('remove', () => {
  it('deletes a session for every host, and says whether it existed', async () => {
    const { host, another, store, read, submit } = await table();
    await host.voidTurn('s', 0);
    expect([await another().remove('s'), await host.remove('s'), await host.remove('\0')]).toEqual([
      true,
      false,
      false,
    ]);
    expect(await Promise.all([read('a'), submit(at(1, 'a'))].map(codeOf))).toEqual(Array(2).fill('unknown_session'));
    expect(await store.turns('s')).toEqual([]);
  });

  it('never lets the id be used again, nor a late commit bring the game back', async () => {
    const { host, another, store, read, submit } = await table();
    const { commit } = store;
    vi.spyOn(store, 'commit').mockImplementationOnce(async (...write) => {
      await another().remove('s');
      return commit(...write);
    });
    expect(await codeOf(submit(at(0, 'a')))).toBe('unknown_session');
    expect(await codeOf(host.create({ game: 'tally', version: '1', config, sessionId: 's' }))).toBe('session_exists');
    expect(await codeOf(read('a', { after: 1, waitMs: 25_000 }))).toBe('unknown_session');
  });

  it('says what a store of three methods lacks', async () => {
    const { host } = await table({ store: threeMethods(memoryStore()) });
    await expect(host.remove('s')).rejects.toThrow('host.remove needs a store with remove(id)');
  });
});

it('refuses an option that it does not know, or cannot use', async () => {
  const hostWith = (options) => () => createHost({ registry: new GameRegistry(), ...options });
  expect(hostWith({ turnTimeout: 5 })).toThrow('createHost has no option "turnTimeout"');
  expect(hostWith({ storeTimeoutMs: 0 })).toThrow('storeTimeoutMs must be an integer from 1');
  expect(hostWith({ sole: 1 })).toThrow('sole must be a boolean');
  expect(hostWith({ onError: 'log' })).toThrow('onError must be a function');
  await expect(hostWith({})().create({ game: 'g', version: '1', id: 's' })).rejects.toThrow('no option "id"');
});
