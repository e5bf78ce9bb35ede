/** Both handlers on the memory store, creating sessions as the example server does. */
import type { Server } from 'node:http';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { createHandler, createHost, createSocketHandler, GameRegistry, type HandlerOptions } from 'quiesce';
import { WebSocketServer } from 'ws';
import { skirmish } from '../sessions/skirmish.js';

const registry = new GameRegistry();
registry.register(skirmish);
const host = createHost({ registry });
const grants = new Map<string | null, { sessionId: string; seat: string }>();
const options: HandlerOptions = {
  authenticate(request, sessionId) {
    const grant = grants.get(request.headers.get('Authorization'));
    return grant?.sessionId === sessionId ? grant.seat : undefined;
  },
};
const handler = createHandler(host, options);
const accept = createSocketHandler(host, options);

const app = new Hono()
  .get('/cpu', (context) => context.json(process.cpuUsage()))
  .post('/v1/sessions', async (context) => {
    const { config } = await context.req.json<{ config: unknown }>();
    const { sessionId, seats } = await host.create({ game: skirmish.id, version: skirmish.version, config });
    const tokens = Object.fromEntries(seats.map((seat) => [seat, crypto.randomUUID()]));
    for (const seat of seats) grants.set(`Bearer ${tokens[seat]}`, { sessionId, seat });
    return context.json({ sessionId, extensions: { tokens } }, 201);
  })
  .all('*', (context) => handler(context.req.raw));
const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) => {
  console.log(`Listening on http://127.0.0.1:${port}, in memory`);
});
new WebSocketServer({ server: server as Server, maxPayload: 2 ** 21 }).on('connection', (socket, request) => {
  const { message, close } = accept(socket, request);
  socket.on('message', (data: Buffer) => message(data.toString()));
  socket.on('close', close).on('error', close);
});
