import { createHost, createSubmission, GameRegistry, memoryStore } from 'quiesce';
import { council } from '../../session/council.js';
import { config, tally } from '../../session/tally.js';

/** Session "s" on a host with a clock that the test moves. `another()` is a second host on the same store. */
export async function table({ game = tally, store = memoryStore(), ...options } = {}) {
  const clock = { time: 1000 };
  const registry = new GameRegistry();
  registry.register(game);
  const errors = [];
  const onError = (error, context) => errors.push({ error, ...context });
  const another = () =>
    createHost({ registry, store, now: () => clock.time, onError, chargesOutages: true, ...options });
  const host = another();
  await host.create({ game: game.id, version: game.version, config, seed: 7, sessionId: 's' });
  let sent = 0;
  const read = (seat, wait) => host.seat('s', seat).read(wait);
  const submit = (submission, through = host) => through.seat('s', submission.participantId).submit(submission);
  const compose = async (seat, command) => createSubmission(await read(seat), seat, `id${sent++}`, command);
  return {
    host,
    another,
    registry,
    store,
    clock,
    errors,
    read,
    submit,
    compose,
    status: async (seat) => (await read(seat)).extensions.session,
    /** Addresses the open revision. */
    send: async (seat, command, through) => submit(await compose(seat, command), through),
  };
}

/** The council, where a seat that runs out of time bids 0. */
export const timedCouncil = { ...council, defaultCommand: () => 0 };

/** A store as the first release knew it. */
export const threeMethods = ({ load, commit, turns }) => ({ load, commit, turns });

export const codeOf = (promise) =>
  promise.then(
    () => 'accepted',
    (error) => error.code,
  );
