import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { peerRules } from './peer.js';

const { Server } = createRequire(import.meta.url)('boardgame.io/server') as typeof import('boardgame.io/server');

const server = Server({ games: [peerRules], origins: false });
server.router.get('/cpu', (context) => (context.body = process.cpuUsage()));
// It hands `port` to `listen`, and has no other way to keep to loopback.
const { appServer } = await server.run({ port: { host: '127.0.0.1', port: 0 } as never });
console.log(`Listening on http://127.0.0.1:${(appServer.address() as AddressInfo).port}, in memory`);
