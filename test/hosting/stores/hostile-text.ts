import fc from 'fast-check';
import { createHost, createSubmission, GameRegistry, verifyReplay } from 'quiesce';
import { expect } from 'vitest';

const pieces = ['\0', '\ud800', '\udfff', '\ufffd', '\ufeff', '😀', 'e\u0301', '\r\n', ' ', 'a', '__proto__'];
const quoting = ["'", '"', '\\', '\\u0000', '$1', '$$', '%', "'); DROP TABLE quiesce_turns; --"];
const hostileText = fc.string({ unit: fc.constantFrom(...pieces, ...quoting), minLength: 1, maxLength: 5 });

const echo = {
  id: 'echo',
  version: '1',
  create: () => ({ heard: [] }),
  participants: () => ['a', 'b'],
  observe: (state) => state,
  legalCommands: () => [],
  isCommandLegal: () => true,
  resolveTurn: (_, intents) => ({ heard: intents.map(({ command }) => command) }),
};

/** Commands and submission ids always come back exactly. A session id does too, or is refused by name. */
export async function expectHostileTextToSurvive(store) {
  const registry = new GameRegistry();
  registry.register(echo);
  // A new host for each step, so that everything is read back from the store.
  const host = () => createHost({ registry, store });
  const create = (sessionId) => host().create({ game: 'echo', version: '1', sessionId });
  let run = 0;

  const property = fc.asyncProperty(hostileText, hostileText, hostileText, async (idText, submissionText, text) => {
    let sessionId = `${idText}${run++}`;
    if (/[\0\r]/.test(sessionId) || !sessionId.isWellFormed()) {
      await expect(create(sessionId)).rejects.toThrow('sessionId must be');
      await expect(host().seat(sessionId, 'a').read()).rejects.toMatchObject({ code: 'unknown_session' });
      sessionId = `plain-${run}`;
    }
    await create(sessionId);
    const view = await host().seat(sessionId, 'a').read();
    const [submissionId, command] = [`${submissionText}.`, { [text]: text }];
    const submit = (seat) =>
      host()
        .seat(sessionId, seat)
        .submit(createSubmission(view, seat, submissionId, command));
    await submit('a');
    await submit('b');
    expect(await submit('a')).toMatchObject({ sessionId, revision: 1, turn: { heard: [command, command] } });

    const replay = await host().replay(sessionId);
    const intents = ['a', 'b'].map((participantId) => ({ participantId, submissionId, command }));
    expect(JSON.stringify(replay.turns[0].intents)).toBe(JSON.stringify(intents));
    expect(verifyReplay(echo, replay).ok).toBe(true);
  });
  await fc.assert(property, { numRuns: 60 });
}
