/** Serves the handler with Bun's or Deno's own server, plays against it over loopback, and prints what happened. */
import { createHandler, createHost, GameRegistry, httpTransport, TurnClient } from 'quiesce';
import { config, tally } from '../session/tally.js';

const registry = new GameRegistry();
registry.register(tally);
const host = createHost({ registry });
await host.create({ game: tally.id, version: tally.version, config, sessionId: 'é/1' });
const handler = createHandler(host, { authenticate: ({ headers }) => headers.get('authorization')?.slice(7) });

let onRequest;
function serve(request) {
  const response = handler(request);
  onRequest?.({ response });
  return response;
}
const address = { hostname: '127.0.0.1', port: 0 };
const port = globalThis.Bun
  ? Bun.serve({ ...address, fetch: serve, idleTimeout: 30 }).port
  : Deno.serve({ ...address, onListen() {} }, serve).addr.port;
const baseUrl = `http://127.0.0.1:${port}/games`;
const seat = (participantId, token) => httpTransport({ baseUrl, sessionId: 'é/1', participantId, token });
const codeOf = (promise) => promise.catch((error) => error.code ?? error);

const view = await seat('a', 'a').read();
const refusals = [
  await codeOf(seat('a').read()),
  await codeOf(new TurnClient(seat('a', 'a')).submit('é'.repeat(2 ** 19), view)),
  await codeOf(new TurnClient(seat('a', 'a'), { retries: 0 }).submit({ add: 9 }, view)),
];

// A wait that ran its course would be answered with 200.
const leaving = new AbortController();
const arrived = new Promise((resolve) => (onRequest = resolve));
void codeOf(seat('a', 'a').read({ after: view.extensions.session.stamp, waitMs: 25_000, signal: leaving.signal }));
const { response } = await arrived;
leaving.abort();
const stoppedWaiting = (await response).status !== 200;

async function play(name) {
  const client = new TurnClient(seat(name, name));
  const totals = [];
  for await (const view of client.watch({ from: 0 })) {
    totals[view.revision] = view.turn.total;
    if (view.extensions.session.yourTurn) await client.submit({ add: 2 }, view);
  }
  return totals;
}
const totals = [...(await Promise.all([play('a'), play('b')])), await play('watcher')];

console.log(JSON.stringify({ refusals, stoppedWaiting, totals }));
(globalThis.Deno ?? process).exit(0);
