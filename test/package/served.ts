/** Serves both handlers with Bun's or Deno's own server, plays against them over loopback, and prints what happened. */
import {
  createHandler,
  createHost,
  createSocketHandler,
  GameRegistry,
  httpTransport,
  socketTransport,
  TurnClient,
} from 'quiesce';
import { config, tally } from '../session/tally.js';

const registry = new GameRegistry();
registry.register(tally);
const host = createHost({ registry });

/** Told of each waiting read, with how it will end. */
let onWait;
function watchedSeat(...ids) {
  const seat = host.seat(...ids);
  const read = (wait) => {
    const view = seat.read(wait);
    if (wait?.waitMs)
      onWait?.({
        stoppedWaiting: view.then(
          () => false,
          () => true,
        ),
      });
    return view;
  };
  return { ...seat, read };
}
const options = { authenticate: ({ headers }) => headers.get('authorization')?.slice(7) };
const handler = createHandler({ seat: watchedSeat }, options);
const accept = createSocketHandler({ seat: watchedSeat }, options);
const address = { hostname: '127.0.0.1', port: 0 };

function serveWithBun() {
  return Bun.serve({
    ...address,
    idleTimeout: 30,
    fetch: (request, server) => (server.upgrade(request, { data: request }) ? undefined : handler(request)),
    websocket: {
      open: (socket) => void (socket.data = accept(socket, socket.data)),
      message: (socket, text) => socket.data.message(text),
      close: (socket) => socket.data.close(),
    },
  }).port;
}

function serveWithDeno() {
  return Deno.serve({ ...address, onListen() {} }, (request) => {
    if (request.headers.get('upgrade') !== 'websocket') return handler(request);
    // Deno closes a request as it upgrades it.
    const copy = request.clone();
    const { socket, response } = Deno.upgradeWebSocket(request);
    const { message, close } = accept(socket, copy);
    socket.onmessage = ({ data }) => message(data);
    socket.onclose = close;
    return response;
  }).addr.port;
}

const baseUrl = `http://127.0.0.1:${globalThis.Bun ? serveWithBun() : serveWithDeno()}/games`;
const codeOf = (promise) => promise.catch((error) => error.code ?? String(error));

async function playOver(transport) {
  const sessionId = `é/${transport.name}`;
  await host.create({ game: tally.id, version: tally.version, config, sessionId });
  const seat = (participantId, token) => transport({ baseUrl, sessionId, participantId, token });

  const view = await seat('a', 'a').read();
  const refusals = [
    await codeOf(seat('a').read()),
    await codeOf(new TurnClient(seat('a', 'a')).submit('é'.repeat(2 ** 19), view)),
    await codeOf(new TurnClient(seat('a', 'a'), { retries: 0 }).submit({ add: 9 }, view)),
  ];

  const leaving = new AbortController();
  const arrived = new Promise((resolve) => (onWait = resolve));
  void codeOf(seat('a', 'a').read({ after: view.extensions.session.stamp, waitMs: 25_000, signal: leaving.signal }));
  const wait = await arrived;
  leaving.abort();
  const stoppedWaiting = await wait.stoppedWaiting;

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
  return { refusals, stoppedWaiting, totals };
}

const junk = new WebSocket(`${baseUrl.replace('http', 'ws')}/v1/sessions/s/socket`);
junk.onopen = () => junk.send(new Uint8Array(1));
const { code: closedWith } = await new Promise((resolve) => (junk.onclose = resolve));

console.log(
  JSON.stringify({ http: await playOver(httpTransport), socket: await playOver(socketTransport), closedWith }),
);
(globalThis.Deno ?? process).exit(0);
