import { createSubmission, readSession, type Session, startSession, submitToSession } from 'quiesce';
import type { Case, Suite } from '../harness/suite.js';
import { submissionFor } from '../sessions/players.js';
import { crowdOf, type Order, type skirmish } from '../sessions/skirmish.js';

const WAVE: Order = { step: 9, strike: false };
const POISON: Order = { step: 8, strike: false };

function gameOf(seats: number): typeof skirmish {
  const crowd = crowdOf(seats);
  return {
    ...crowd,
    isCommandLegal: () => true,
    resolveTurn(state, intents) {
      if (intents.some(({ command }) => command.step === POISON.step)) throw new Error('poisoned');
      return crowd.resolveTurn(state, intents);
    },
    legalInterrupts: () => [WAVE],
    resolveInterrupt: (state) => state,
  };
}

/** Every seat but the last has submitted, the first of them `first`. The work is the last seat's `last`. */
function lastSeat(name: string, count: number, first: Order | undefined, last: Order | undefined): Case {
  const quiesce = (): (() => unknown) => {
    const game = gameOf(count);
    let session: Session = startSession(game, { sessionId: 's', config: { seats: 2, scenery: 0 }, seed: 1 });
    const { seats } = session;
    const cursor = readSession(game, session, seats[0]!);
    const compose = (seat: number, order: Order | undefined): ReturnType<typeof submissionFor> =>
      order ? createSubmission(cursor, seats[seat]!, 'chosen', order) : submissionFor(0, seats, seat);
    for (let seat = 0; seat < count - 1; seat++) {
      ({ session } = submitToSession(game, session, compose(seat, seat === 0 ? first : undefined)));
    }
    const submission = compose(count - 1, last);
    return () => submitToSession(game, session, submission).turn?.dropped;
  };
  return { name: `${count} seats, ${name}`, sides: { quiesce } };
}

export default {
  title: "The last awaited seat's submission, in a session whose state does not grow with its seats",
  cases: [2, 100].flatMap((seats) => [
    lastSeat('completes the batch', seats, undefined, undefined),
    lastSeat('interrupts, and every intent is carried', seats, undefined, WAVE),
    lastSeat('completes a batch with a bad command', seats, POISON, undefined),
  ]),
} satisfies Suite;
