import {
  canonicalJson,
  collectIntent,
  type CommandSubmission,
  createIntentWindow,
  createSubmission,
  IntentCollector,
  type IntentWindow,
  parseTurnResult,
  pendingEnvelope,
} from 'quiesce';
import type { Case, Suite } from '../harness/suite.js';
import { setUp } from '../sessions/skirmish.js';

const throughWire = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value)) as Value;

/** Seats and their submissions, in no order. */
function turnOf(count: number): { seats: string[]; submissions: CommandSubmission[] } {
  const seats = Array.from({ length: count }, (_, seat) => `player-${(seat * 7919) % count}`);
  const window = createIntentWindow('match', 12, seats);
  const submissions = seats.map((seat, x) => createSubmission(window, seat, `id-${x}`, { verb: 'move', to: [x, 2] }));
  return { seats, submissions: throughWire(submissions) };
}

function collectAll(window: IntentWindow, submissions: readonly CommandSubmission[]): IntentWindow {
  return submissions.reduce((open, submission) => collectIntent(open, submission).window, window);
}

function turnCase(
  name: string,
  count: number,
  collect: (window: IntentWindow, all: CommandSubmission[]) => unknown,
): Case {
  const quiesce = () => {
    const { seats, submissions } = turnOf(count);
    return () => collect(createIntentWindow('match', 12, seats), submissions);
  };
  return { name: `${name}, per submission of ${count}`, operations: count, sides: { quiesce } };
}

function parseCase(count: number): Case {
  const quiesce = () => {
    const { seats, submissions } = turnOf(count);
    const window = collectAll(createIntentWindow('match', 12, seats), submissions.slice(0, count / 2));
    const reply = throughWire(pendingEnvelope(window, { hp: 3 }, seats[0], { session: { over: false } }));
    return () => parseTurnResult(reply);
  };
  return { name: `parseTurnResult, pending with ${count} seats`, sides: { quiesce } };
}

/** The usual way to canonical JSON. It checks nothing, and misplaces integer keys. */
function sortedStringify(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    typeof item === 'object' && item !== null && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}

function canonicalCase(name: string, scenery: number): Case {
  const side = (write: (value: unknown) => string) => () => {
    const state = setUp({ seats: 2, scenery });
    // Taking a slice makes the engine join the pieces of the string.
    return () => write(state).slice(-80);
  };
  return { name: `canonicalJson, ${name}`, sides: { quiesce: side(canonicalJson), replacer: side(sortedStringify) } };
}

export default {
  title: 'Protocol: a full turn, from opening the window to the batch',
  cases: [
    ...[2, 10, 1000, 10_000].map((count) =>
      turnCase('IntentCollector', count, (window, submissions) => {
        const collector = new IntentCollector(window);
        return submissions.map((submission) => collector.submit(submission)).at(-1)?.status;
      }),
    ),
    ...[2, 10, 100, 1000].map((count) => turnCase('collectIntent', count, collectAll)),
    ...[2, 100, 1000].map(parseCase),
    canonicalCase('100 B', 0),
    canonicalCase('100 kB', 3100),
    canonicalCase('1 MB', 30_000),
  ],
} satisfies Suite;
