import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import { createHost, GameRegistry, httpTransport, postgresStore, type SessionStore, TurnClient } from 'quiesce';
import { expectTypeOf, it } from 'vitest';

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
  expectTypeOf((await client.submit({ verb: 'add' })).turn).toEqualTypeOf<View>();
  // @ts-expect-error There is no such verb.
  await client.submit({ verb: 'jump' });
});

it('carries them over HTTP, with the platform’s fetch', () => {
  const options = { baseUrl: '', sessionId: 's', participantId: 'a', fetch };
  expectTypeOf(new TurnClient(httpTransport<View, Move>(options))).toEqualTypeOf<TurnClient<View, Move>>();
  expectTypeOf(new TurnClient<View, Move>(httpTransport(options))).toEqualTypeOf<TurnClient<View, Move>>();
});

it('takes a pg pool, a pg client or PGlite as they are', () => {
  expectTypeOf(postgresStore(new pg.Pool())).toEqualTypeOf<SessionStore>();
  expectTypeOf(postgresStore(new pg.Client())).toEqualTypeOf<SessionStore>();
  expectTypeOf(postgresStore(new PGlite())).toEqualTypeOf<SessionStore>();
});
