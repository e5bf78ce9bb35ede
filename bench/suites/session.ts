import { ok } from 'node:assert';
import {
  amendSession,
  createReplay,
  diffReplay,
  memoryStore,
  type Replay,
  type SessionStore,
  startSession,
  submitToSession,
  verifyReplay,
} from 'quiesce';
import type { Case, Row, Suite } from '../harness/suite.js';
import { formatTime } from '../harness/table.js';
import { LARGE_GAMES } from '../sessions/large.js';
import { throughPeer } from '../sessions/peer.js';
import { submissionFor, throughHost, throughSession } from '../sessions/players.js';
import { crowdOf, type Setup, skirmish } from '../sessions/skirmish.js';

const duel: Setup = { seats: 2, scenery: 0 };
const sizes: [name: string, setup: Setup][] = [
  ['2 seats', duel],
  ['10 seats', { seats: 10, scenery: 0 }],
  ['100 seats', { seats: 100, scenery: 0 }],
  ['1,000 seats', { seats: 1000, scenery: 0 }],
  ['100 kB state', { seats: 2, scenery: 3100 }],
  ['1 MB state', { seats: 2, scenery: 30_000 }],
];

function replayOf(length: number): Replay {
  let session = startSession(skirmish, { sessionId: 's', config: duel, seed: 1 });
  const turns = [];
  for (let move = 0; move < 2 * length; move++) {
    const outcome = submitToSession(skirmish, session, submissionFor(move >> 1, session.seats, move & 1));
    session = outcome.session;
    if (outcome.turn) turns.push(outcome.turn);
  }
  return createReplay(session, turns);
}

function replayCases(length: number): Case[] {
  const passes = {
    verifyReplay: (replay: Replay) => verifyReplay(skirmish, replay).ok,
    diffReplay: (replay: Replay) => diffReplay(replay, skirmish, skirmish) === undefined,
  };
  return Object.entries(passes).map(([name, pass]) => {
    const quiesce = () => {
      const replay = replayOf(length);
      return () => ok(pass(replay));
    };
    return { name: `${name}, per turn of ${length}`, operations: length, sides: { quiesce } };
  });
}

function amendCase([name, config]: [string, Setup]): Case {
  const quiesce = () => {
    const session = startSession(skirmish, { sessionId: 's', config, seed: 1 });
    return () => amendSession(skirmish, session, session.state).turn.digest;
  };
  return { name: `amendSession, ${name}`, sides: { quiesce } };
}

/** Time and characters written per turn through the host, over `count` turns that follow `skipped` others. */
async function costPerTurn(setup: Setup, skipped: number, count: number): Promise<{ time: number; written: number }> {
  const inner = memoryStore();
  let written = 0;
  const store: SessionStore = {
    ...inner,
    commit(id, version, text, turnText) {
      written += text.length + (turnText?.length ?? 0);
      return inner.commit(id, version, text, turnText);
    },
  };
  const playTurn = await throughHost(setup, store);
  for (let turn = 0; turn < skipped; turn++) await playTurn();
  written = 0;
  const start = performance.now();
  for (let turn = 0; turn < count; turn++) await playTurn();
  return { time: (performance.now() - start) / count, written: written / count };
}

async function ageing(): Promise<Row[]> {
  const samples = new Map([100, 10_000].map((age) => [age, [] as { time: number; written: number }[]]));
  for (let round = 0; round < 9; round++) {
    for (const [age, costs] of samples) costs.push(await costPerTurn(duel, age, 100));
  }
  return [...samples].map(([age, costs]) => {
    const { time, written } = costs.sort((a, b) => a.time - b.time)[costs.length >> 1]!;
    return { 'host, from turn': age, 'a turn': formatTime(time), 'bytes written': Math.round(written) };
  });
}

async function bytesWritten(): Promise<Row[]> {
  const rows = [];
  for (const [name, setup] of sizes) {
    const { written } = await costPerTurn(setup, 1, 1);
    rows.push({ host: name, 'bytes written a turn': Math.round(written) });
  }
  return rows;
}

export default {
  title: 'Sessions: a whole turn of a simultaneous game',
  cases: [
    { name: 'session, 2 seats', sides: { quiesce: () => throughSession(duel), 'boardgame.io': throughPeer } },
    { name: 'host in memory, 2 seats', sides: { quiesce: () => throughHost(duel), 'boardgame.io': throughPeer } },
    ...sizes
      .slice(1)
      .map(([name, setup]) => ({ name: `session, ${name}`, sides: { quiesce: () => throughSession(setup) } })),
    ...Object.entries(LARGE_GAMES).map(([change, game]) => ({
      name: `session, 100 kB state, ${change}`,
      sides: { quiesce: () => throughSession(duel, game) },
    })),
    ...sizes
      .slice(1)
      .map(([name, setup]) => ({ name: `host in memory, ${name}`, sides: { quiesce: () => throughHost(setup) } })),
    ...[10, 100, 1000].map((seats) => ({
      name: `session, ${seats} seats, fixed state`,
      sides: { quiesce: () => throughSession(duel, crowdOf(seats)) },
    })),
    ...[1000, 10_000].flatMap(replayCases),
    ...sizes.map(amendCase),
  ],
  report: async () => [await ageing(), await bytesWritten()],
} satisfies Suite;
