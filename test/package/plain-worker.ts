/** One host that all of a Worker's requests share, on a store whose every call takes real time. */
import { createHandler, createHost, GameRegistry, memoryStore } from 'quiesce';
import { config, tally } from '../session/tally.js';

const registry = new GameRegistry();
registry.register(tally);
const slowly =
  (call) =>
  async (...values) => (await scheduler.wait(20), call(...values));
const store = Object.fromEntries(Object.entries(memoryStore()).map(([name, call]) => [name, slowly(call)]));
const host = createHost({ registry, store, storeTimeoutMs: 2000 });
const handler = createHandler(host, { authenticate: ({ headers }) => headers.get('authorization')?.slice(7) });

export default {
  async fetch(request) {
    const { pathname } = new URL(request.url);
    if (pathname === '/create')
      return Response.json(
        await host.create({ game: tally.id, version: tally.version, config, sessionId: await request.text() }),
      );
    if (!pathname.startsWith('/cancelled/')) return handler(request);
    // The runtime cancels whatever a request leaves running when it answers.
    void handler(
      new Request(request.url, {
        method: request.method,
        headers: request.headers,
        body: (await request.text()) || null,
      }),
    );
    await scheduler.wait(5);
    return new Response();
  },
};
