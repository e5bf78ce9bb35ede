import { createHost, GameRegistry, memoryStore } from 'quiesce';
import { config, tally } from '../../session/tally.js';

/** Session "s" on a host with a clock that the test moves. `another()` is a second host on the same store. */
export async function table({ game = tally, store = memoryStore(), ...options } = {}) {
  const clock = { time: 1000 };
  const registry = new GameRegistry();
  registry.register(game);
  const errors = [];
  const onError = (error, context) => errors.push({ error, ...context });
  const another = () => createHost({ registry, store, now: () => clock.time, onError, ...options });
  const host = another();
  await host.create({ game: game.id, version: game.version, config, seed: 7, sessionId: 's' });
  return {
    host,
    another,
    registry,
    store,
    clock,
    errors,
    read: (seat) => host.seat('s', seat).read(),
    submit: (submission, through = host) => through.seat('s', submission.participantId).submit(submission),
  };
}

export const codeOf = (promise) =>
  promise.then(
    () => 'accepted',
    (error) => error.code,
  );
