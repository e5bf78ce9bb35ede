import type { IncomingMessage } from 'node:http';
import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import {
  createHandler,
  createHost,
  createSocketHandler,
  GameRegistry,
  httpTransport,
  postgresStore,
  type SessionStore,
  socketTransport,
  TurnClient,
} from 'quiesce';
import { expectTypeOf, it } from 'vitest';
import { WebSocket as NodeSocket } from 'ws';

interface View {
  total: number;
}
interface Move {
  verb: 'add' | 'pass';
}

it('carries a seat’s types through the client', async () => {
  const client = new TurnClient(createHost({ registry: new GameRegistry() }).seat<View, Move>('s', 'a'));
  const view = await client.nextTurn({ signal: AbortSignal.timeout(1) });
  expectTypeOf(view.turn).toEqualTypeOf<View>();
  expectTypeOf(view.extensions.session.legalCommands).toEqualTypeOf<Move[] | undefined>();
  expectTypeOf((await client.submit({ verb: 'add' }, view)).turn).toEqualTypeOf<View>();
  // @ts-expect-error There is no such verb.
  await client.submit({ verb: 'jump' }, view);
  // @ts-expect-error The view is required.
  await client.submit({ verb: 'add' });
  if (!view.extensions.session.over) expectTypeOf(view.extensions.session.legalCommands).toEqualTypeOf<Move[]>();
});

it('tells listed commands from those that are sent, in all that a watcher sees', async () => {
  const transport = httpTransport<View, Move, string>({ baseUrl: '', sessionId: 's', participantId: 'a' });
  expectTypeOf((await transport.history({ from: 0 }))[0]!.turn).toEqualTypeOf<View>();
  for await (const { turn, extensions } of new TurnClient(transport).watch({ from: 0 })) {
    const { session } = extensions;
    expectTypeOf(turn).toEqualTypeOf<View>();
    expectTypeOf(session.receipt?.command).toEqualTypeOf<Move | undefined>();
    expectTypeOf(session.legalInterrupts).toEqualTypeOf<Move[] | undefined>();
    if (session.yourTurn) expectTypeOf(session.legalCommands).toEqualTypeOf<string[]>();
  }
});

it('makes a handler of the platform’s Request and Response', () => {
  const host = createHost({ registry: new GameRegistry() });
  const handler = createHandler(host, { authenticate: (request) => request.headers.get('x-seat') ?? undefined });
  expectTypeOf(handler).toEqualTypeOf<(request: Request) => Promise<Response>>();
});

it('carries them over HTTP, with the platform’s fetch', () => {
  const options = { baseUrl: '', sessionId: 's', participantId: 'a', fetch };
  expectTypeOf(new TurnClient(httpTransport<View, Move>(options))).toEqualTypeOf<TurnClient<View, Move>>();
  expectTypeOf(new TurnClient<View, Move>(httpTransport(options))).toEqualTypeOf<TurnClient<View, Move>>();
});

it('carries them over the platform’s sockets and those of ws', async () => {
  const seat = { baseUrl: '', sessionId: 's', participantId: 'a' };
  const client = new TurnClient(socketTransport<View, Move>({ ...seat, WebSocket }));
  expectTypeOf(new TurnClient<View, Move>(socketTransport({ ...seat, WebSocket: NodeSocket }))).toEqualTypeOf(client);
  const drafted = await client.draft({ verb: 'add' }, await client.read(), { signal: AbortSignal.timeout(1) });
  expectTypeOf(drafted.extensions.session.draft?.command).toEqualTypeOf<Move | undefined>();
  // @ts-expect-error There is no such verb.
  await client.draft({ verb: 'jump' }, drafted);

  const accept = createSocketHandler(createHost({ registry: new GameRegistry() }), { authenticate: ({ url }) => url });
  expectTypeOf(accept).toBeCallableWith({} as WebSocket, {} as Request);
  expectTypeOf(accept).toBeCallableWith({} as NodeSocket, {} as IncomingMessage);
});

it('takes a pg pool, a pg client or PGlite as they are', () => {
  expectTypeOf(postgresStore(new pg.Pool())).toEqualTypeOf<SessionStore>();
  expectTypeOf(postgresStore(new pg.Client())).toEqualTypeOf<SessionStore>();
  expectTypeOf(postgresStore(new PGlite())).toEqualTypeOf<SessionStore>();
});
