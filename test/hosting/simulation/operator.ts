import { randomFloat, randomInt, randomPick } from 'quiesce';

/**
 * Repairs the open revision, moves it to other rules or takes turns back, and writes that down. After a lost reply it
 * sends the same amendment again, which its `revision` must make safe.
 */
export async function amend(pick, { sessionId, revision, ledger, random, isLoss }) {
  const hasRewound = ledger.amendments.some(({ rewindTo }) => rewindTo !== undefined);
  const sent = {
    revision,
    note: ledger.amendments.length,
    version: randomPick(random, [undefined, '1', '2']),
    rewindTo:
      !hasRewound && randomFloat(random) < 0.4 ? randomInt(random, Math.max(0, revision - 3), revision) : undefined,
  };
  if (sent.rewindTo !== undefined) sent.version ??= '1';
  ledger.amendments.push(sent);
  const { note, ...options } = sent;
  for (let tries = 0; tries < 3; tries++) {
    try {
      await pick().amend(sessionId, { ...options, state: (state) => ({ ...state, note }) });
      return void (sent.fate = 'acknowledged');
    } catch (error) {
      if (error.code === 'stale_turn') return;
      if (!isLoss(error)) throw error;
    }
  }
}
