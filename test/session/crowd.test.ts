/** Among many seats a session keeps its lists of who is in and who is awaited. They must be what a reloaded one finds. */
import fc from 'fast-check';
import { createSubmission, readSession, startSession, submitToSession } from 'quiesce';
import { expect, it } from 'vitest';
import { throughJson } from '../support.js';
import { council, POISON } from './council.js';

const SEATS = Array.from({ length: 34 }, (_, seat) => `p${seat}`);
const crowd = { ...council, create: () => ({ ...council.create(), playing: [...SEATS] }) };

function attempt(session, seat, command) {
  const cursor = { sessionId: 's', turnId: `s:${session.revision}`, revision: session.revision };
  try {
    return submitToSession(
      crowd,
      session,
      createSubmission(cursor, seat, `${command} at ${session.revision}`, command),
    );
  } catch ({ code }) {
    return { session, result: code };
  }
}

it('answers as a session that is reloaded each time, also when one is played on twice', () => {
  const rare = fc.constantFrom('wave', 'resign', 'lower', POISON, 2);
  const move = fc.record({
    command: fc.oneof({ weight: 15, arbitrary: fc.constant(1) }, { weight: 1, arbitrary: rare }),
    choice: fc.nat(),
    isForked: fc.constantFrom(false, false, false, true),
  });
  const property = fc.property(fc.array(move, { minLength: 80, maxLength: 80 }), (moves) => {
    let session = startSession(crowd, { sessionId: 's', seed: 1 });
    for (const { command, choice, isForked } of moves) {
      const reloaded = throughJson(session);
      const { awaiting } = readSession(crowd, reloaded, 'p0').extensions.session;
      const seat = awaiting[choice % awaiting.length];
      if (isForked) attempt(session, awaiting[0], 1);
      const outcome = attempt(session, seat, command);
      expect(JSON.stringify(outcome)).toBe(JSON.stringify(attempt(reloaded, seat, command)));
      // A reply is the caller's to change.
      outcome.result.submittedParticipants?.pop();
      outcome.result.awaitingParticipants?.pop();
      session = outcome.session;
    }
  });
  fc.assert(property, { numRuns: 10 });
});
