import type { SessionStore } from '../stores/store.js';

/** The store with a limit on the time of each call. It has the optional methods that the store has. */
export function timedStore(store: SessionStore, timeoutMs: number): SessionStore {
  const soon = Promise.resolve();

  function limit<Result>(method: keyof SessionStore, call: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      let isPending = true;
      const answer = Promise.resolve(call).then((result) => {
        isPending = false;
        resolve(result);
      }, reject);
      // A moment later, since a store in memory has answered by then, and a timer would cost more than its call.
      void soon.then(() => {
        if (!isPending) return;
        const timer = setTimeout(() => {
          reject(new Error(`the store's ${method}() took over ${timeoutMs} ms, and may still take effect`));
        }, timeoutMs);
        void answer.then(() => clearTimeout(timer));
      });
    });
  }

  return {
    load: (id) => limit('load', store.load(id)),
    commit: (id, version, text, turn, listing) => limit('commit', store.commit(id, version, text, turn, listing)),
    turns: (id) => limit('turns', store.turns(id)),
    ...(store.turnsAfter && {
      turnsAfter: (id, version, count) => limit('turnsAfter', store.turnsAfter!(id, version, count)),
    }),
    ...(store.versions && { versions: (ids) => limit('versions', store.versions!(ids)) }),
    ...(store.remove && { remove: (id) => limit('remove', store.remove!(id)) }),
    ...(store.list && { list: (options) => limit('list', store.list!(options)) }),
    ...(store.claim && { claim: (...args) => limit('claim', store.claim!(...args)) }),
    ...(store.release && { release: (...args) => limit('release', store.release!(...args)) }),
    ...(store.index && { index: (...args) => limit('index', store.index!(...args)) }),
  };
}
