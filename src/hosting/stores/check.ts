import { describeError } from '../../base/describe.js';
import { randomId } from '../../base/random-id.js';
import type { Laws } from './laws/expect.js';
import { sessionLaws } from './laws/sessions.js';
import { summaryLaws } from './laws/summaries.js';
import { assertKeepsSummaries, LISTING_METHODS, type SessionStore } from './store.js';

/**
 * The conformance suite for a store, under any test runner. Rejects with the first law that the store breaks, in its
 * three methods or in the optional ones that it has.
 * It leaves sessions behind, under fresh ids that start with `check-`: give it a test database, empty or not.
 */
export async function checkStore(makeStore: () => SessionStore | PromiseLike<SessionStore>): Promise<void> {
  if (typeof makeStore !== 'function') {
    throw new TypeError('checkStore needs a function that returns the store, as in checkStore(() => store)');
  }
  const store = await makeStore();
  await checkLaws(store, sessionLaws);
  if (LISTING_METHODS.every((method) => store[method] === undefined)) return;
  assertKeepsSummaries(store, 'checkStore');
  await checkLaws(store, summaryLaws);
}

async function checkLaws<Store>(store: Store, laws: Laws<Store>): Promise<void> {
  for (const [law, check] of Object.entries(laws)) {
    try {
      await check(store, `check-${randomId()}`);
    } catch (cause) {
      const reason = describeError(cause);
      throw new Error(`the store breaks the law "${law}": ${reason}`, { cause });
    }
  }
}
