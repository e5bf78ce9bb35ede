import { once } from 'node:events';
import { createAdaptorServer } from '@hono/node-server';
import { createHandler } from 'quiesce';
import { expect, onTestFinished } from 'vitest';
import { importSample } from '../docs/pages.js';
import { table } from '../hosting/host/table.js';
import { byToken } from '../hosting/socket/wire.js';

const { serveSockets } = await importSample('docs/sockets.md', 'serve-sockets.ts');

/** Session "s" on loopback, over HTTP and by the manual's recipe for `ws`. The test fails if the server logs an error. */
export async function serveTable({ authenticate = byToken, page = () => undefined, ...settings } = {}) {
  const kit = await table(settings);
  const logged = [];
  const options = { authenticate, onError: (error) => logged.push(error) };
  const handler = createHandler(kit.host, options);
  const server = createAdaptorServer({ fetch: (request) => page(request) ?? handler(request) });
  const sockets = serveSockets(server, kit.host, options);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cutSockets = () => sockets.clients.forEach((socket) => socket.terminate());
  onTestFinished(() => {
    cutSockets();
    server.close().closeAllConnections();
    expect(logged).toEqual([]);
  });
  return { ...kit, server, sockets, cutSockets, baseUrl: `http://127.0.0.1:${server.address().port}` };
}
