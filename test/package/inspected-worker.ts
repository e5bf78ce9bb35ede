/** The example's worker, whose objects also show their storage, check their store, and change the duel's rules. */
import { checkStore } from 'quiesce';
import { duel } from '../../examples/duel/game.js';
import { objectStore } from '../../examples/worker/store.js';
import { Table as Example } from '../../examples/worker/worker.js';

export { default } from '../../examples/worker/worker.js';

export class Table extends Example {
  constructor({ id, storage }) {
    const counts = { loads: 0 };
    const kv = {
      get: (key) => ((counts.loads += Number(key.startsWith('session'))), storage.kv.get(key)),
      put: (key, value) => storage.kv.put(key, value),
      list: (options) => storage.kv.list(options),
    };
    const calls = ['transactionSync', 'setAlarm', 'deleteAlarm'].map((name) => [name, storage[name].bind(storage)]);
    super({ id, storage: { kv, ...Object.fromEntries(calls) } });
    const { resolveTurn } = duel;
    this.routes = {
      loads: () => counts.loads,
      check: () => checkStore(() => objectStore(storage)).then(() => 'passed'),
      stored: async () => ({
        commands: (await objectStore(storage).turns(`${id}`)).map((text) => JSON.parse(text).intents[0].command),
        alarm: await storage.getAlarm(),
      }),
      hurry: () => void (duel.timeoutMs = () => 1500),
      // Three bytes each, so that a limit on characters would let it through.
      swell: () =>
        void (duel.resolveTurn = (table, intents) => ({
          ...resolveTurn(table, intents),
          pad: '€'.repeat(intents[0].command === 'pass' ? 700_000 : 600_000),
        })),
    };
  }

  async fetch(request) {
    const route = this.routes[request.url.split('/').at(-1)];
    return route ? Response.json((await route()) ?? null) : super.fetch(request);
  }
}
