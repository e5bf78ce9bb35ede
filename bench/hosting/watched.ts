/** Skirmishes in which both seats follow the game. A turn is two moves, and each is timed until the other seat sees it. */
import {
  httpTransport,
  type HttpTransportOptions,
  type SessionResult,
  socketTransport,
  type Transport,
  TurnClient,
} from 'quiesce';
import { WebSocket } from 'ws';
import { createSession } from '../../test/e2e/support/server.js';
import { type Order, orderFor } from '../sessions/skirmish.js';
import { lightFetch } from './light-fetch.js';
import type { Load } from './load.js';

export interface WatchedSeat {
  play(order: Order): void;
  leave(): void;
}

/** Joins a seat, which calls `onView` with the number of moves that each of its views shows. */
export type Join = (onView: (moves: number) => void) => WatchedSeat;

export class WatchedTable {
  readonly #seen = [-1, -1];
  readonly #seats: WatchedSeat[];
  #moves = 0;
  #next: (() => void) | undefined;

  constructor(joins: readonly Join[]) {
    this.#seats = joins.map((join, seat) =>
      join((moves) => {
        this.#seen[seat] = moves;
        if (this.#next !== undefined) this.whenCaughtUp(this.#next);
      }),
    );
  }

  /** Calls back as soon as the seat that moves next has seen every move, so that it can answer as a bot would. */
  whenCaughtUp(next: () => void): void {
    const isCaughtUp = this.#seen[this.#moves % 2]! >= this.#moves;
    this.#next = isCaughtUp ? undefined : next;
    if (isCaughtUp) next();
  }

  move(): void {
    const seat = this.#moves % 2;
    this.#seats[seat]!.play(orderFor(this.#moves++ >> 1, seat));
  }

  leave(): void {
    for (const seat of this.#seats) seat.leave();
  }
}

export type Connect = (seat: HttpTransportOptions) => Transport;

export const overHttp: Connect = (seat) => httpTransport({ ...seat, fetch: lightFetch });
export const overSockets: Connect = (seat) => socketTransport({ ...seat, WebSocket });

/** The seats are dealt to `urls` in turn. */
export async function hostedTable(urls: readonly string[], connect: Connect): Promise<WatchedTable> {
  const { sessionId, extensions } = await createSession(urls[0]!, { config: { seats: 2, scenery: 0 } });
  const joins = Object.entries(extensions.tokens).map(([participantId, token], index): Join => (onView) => {
    const baseUrl = urls[index % urls.length]!;
    const client = new TurnClient(connect({ baseUrl, sessionId, participantId, token }));
    const left = new AbortController();
    let view: SessionResult;
    let submitted: Promise<unknown> | undefined;
    async function follow(): Promise<void> {
      for await (view of client.watch({ signal: left.signal })) {
        onView(2 * view.revision + 2 - view.extensions.session.awaiting.length);
        // As a bot's loop does. A paced seat moves later, as a page does, and its move also ends its own waiting read.
        await submitted;
      }
    }
    const unlessLeft = (error: unknown): void => {
      if (!left.signal.aborted) throw error;
    };
    follow().catch(unlessLeft);
    return {
      play: (order) => void (submitted = client.submit(order, view).catch(unlessLeft)),
      leave: () => left.abort(),
    };
  });
  return new WatchedTable(joins);
}

export async function caughtUp(tables: readonly WatchedTable[]): Promise<void> {
  for (const table of tables) await new Promise<void>((resolve) => table.whenCaughtUp(resolve));
}

/** Without `turnsPerSecond`, a seat moves as soon as it has seen the other's move. */
export async function watchFor(
  milliseconds: number,
  tables: readonly WatchedTable[],
  turnsPerSecond: number = Infinity,
): Promise<Load> {
  await caughtUp(tables);
  const gap = 1000 / (2 * turnsPerSecond);
  const latencies: number[] = [];
  const start = performance.now();
  const elapsed = (): number => performance.now() - start;
  function play(table: WatchedTable, due: number, done: () => void): void {
    const sent = elapsed();
    if (Math.max(due, sent) >= milliseconds) return done();
    if (due > sent) return void setTimeout(play, due - sent, table, due, done);
    table.move();
    table.whenCaughtUp(() => {
      latencies.push(elapsed() - sent);
      play(table, due + tables.length * gap, done);
    });
  }
  await Promise.all(tables.map((table, index) => new Promise<void>((done) => play(table, index * gap, done))));
  return { turns: latencies.length / 2, seconds: elapsed() / 1000, latencies };
}
