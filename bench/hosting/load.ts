import { createSubmission, type SessionCursor, type Transport } from 'quiesce';
import type { Row } from '../harness/suite.js';
import { formatTime } from '../harness/table.js';
import { orderFor } from '../sessions/skirmish.js';

/** The seats of one skirmish. */
export type Table = readonly Transport[];

export interface Load {
  turns: number;
  seconds: number;
  /** Milliseconds for each submission. */
  latencies: number[];
}

/** Plays every table at once, for this long. At each, a seat submits as soon as the one before it has its answer. */
export async function playFor(milliseconds: number, tables: readonly Table[]): Promise<Load> {
  const cursors = await Promise.all(tables.map((seats) => seats[0]!.read()));
  const latencies: number[] = [];
  let turns = 0;
  const start = performance.now();
  async function play(seats: Table, cursor: SessionCursor): Promise<void> {
    for (; performance.now() - start < milliseconds; turns++) {
      for (const [index, seat] of seats.entries()) {
        const order = orderFor(cursor.revision, index);
        const sent = performance.now();
        cursor = await seat.submit(createSubmission(cursor, seat.participantId, `move-${cursor.revision}`, order));
        latencies.push(performance.now() - sent);
      }
    }
  }
  await Promise.all(tables.map((seats, index) => play(seats, cursors[index]!)));
  return { turns, seconds: (performance.now() - start) / 1000, latencies };
}

export function describeLoad({ turns, seconds, latencies }: Load, timed: string = 'submission'): Row {
  const sorted = Float64Array.from(latencies).sort();
  const percentile = (share: number): string => formatTime(sorted[Math.ceil(sorted.length * share) - 1]!);
  return {
    'turns a second': Number((turns / seconds).toPrecision(3)),
    [`${timed}, median`]: percentile(0.5),
    p99: percentile(0.99),
  };
}
