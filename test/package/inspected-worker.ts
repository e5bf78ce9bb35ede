/** The example's worker, whose objects also say how often they have loaded a session, and check their store. */
import { checkStore } from 'quiesce';
import { objectStore } from '../../examples/worker/store.js';
import { Table as Example } from '../../examples/worker/worker.js';

export { default } from '../../examples/worker/worker.js';

export class Table {
  loads = 0;

  constructor({ storage }) {
    const kv = {
      get: (key) => ((this.loads += Number(key.startsWith('session'))), storage.kv.get(key)),
      put: (key, value) => storage.kv.put(key, value),
      list: (options) => storage.kv.list(options),
    };
    this.storage = storage;
    this.example = new Example({ storage: { kv, transactionSync: (work) => storage.transactionSync(work) } });
  }

  async fetch(request) {
    if (request.url.endsWith('/loads')) return Response.json(this.loads);
    if (!request.url.endsWith('/check')) return this.example.fetch(request);
    await checkStore(() => objectStore(this.storage));
    return new Response('passed');
  }
}
