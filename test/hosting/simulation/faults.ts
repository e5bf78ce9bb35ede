/** A network and a store that go wrong in every way, on the test's clock and dice. */
import { randomFloat } from 'quiesce';
import { throughJson } from '../../support.js';

export const TIMEOUT_MS = 200;
// Short enough that a session's queue drains faster than retries fill it.
const SLOW_STORE_MS = 50;
/** A host may answer sooner than it is asked to. A lost wait would otherwise cost half a minute. */
const LONGEST_WAIT_MS = 600;
export const STORE_TIMEOUT_MS = 150;

export class InjectedFault extends Error {}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Faults {
  /** `odds` gives each fault's chance, by name. `count` is told what happens. */
  constructor(random, odds, count) {
    this.random = random;
    this.odds = odds;
    this.count = count;
  }

  strikes(fault) {
    const strikes = randomFloat(this.random) < this.odds[fault];
    if (strikes) this.count(fault);
    return strikes;
  }

  /** Mostly short. A long one is overtaken by what was sent after it, and may outlast the sender's patience. */
  delay(longest = 4 * TIMEOUT_MS) {
    return sleep(randomFloat(this.random) * (this.strikes('long delay') ? longest : 10));
  }

  /** `connect` gives the seat on some host; each copy of a request may reach another. */
  network(participantId, connect) {
    const request = (method, message, waitMs = 0) =>
      new Promise((resolve, reject) => {
        const travel = async () => {
          await this.delay();
          if (this.strikes('request dropped')) return;
          const [reply] = await Promise.allSettled([(async () => connect()[method](throughJson(message)))()]);
          await this.delay();
          if (this.strikes('reply dropped')) return;
          if (reply.status === 'fulfilled') resolve(throughJson(reply.value));
          else reject(reply.reason);
        };
        void travel();
        if (this.strikes('request duplicated')) void travel();
        setTimeout(() => reject(new InjectedFault('timed out')), TIMEOUT_MS + waitMs);
      });
    const read = ({ after, waitMs = 0 } = {}) => {
      const wait = { after, waitMs: Math.min(waitMs, LONGEST_WAIT_MS) };
      return request('read', wait, wait.waitMs);
    };
    return {
      participantId,
      read,
      submit: (submission) => request('submit', submission),
      draft: (submission) => request('draft', submission),
      history: (range) => request('history', range),
    };
  }

  /** While `isCutOff()`, no call reaches the store. */
  store(inner, isCutOff) {
    const call = async (act) => {
      await this.delay(SLOW_STORE_MS);
      if (this.strikes('store fails before')) throw new InjectedFault('the store is down');
      if (this.strikes('store hangs, and goes on later')) await sleep(2 * STORE_TIMEOUT_MS);
      if (isCutOff()) throw new InjectedFault('the store cannot be reached');
      const result = await act();
      await this.delay(SLOW_STORE_MS);
      return result;
    };
    const commit = async (...change) => {
      if (this.strikes('store fails, and writes later')) {
        void this.delay().then(() => inner.commit(...change));
        throw new InjectedFault('the store timed out');
      }
      const won = await inner.commit(...change);
      if (!won) this.count('commit lost a race');
      else if (this.strikes('store fails after a write')) throw new InjectedFault('the store’s reply was lost');
      return won;
    };
    const methods = Object.entries({ ...inner, commit });
    return Object.fromEntries(methods.map(([name, method]) => [name, (...all) => call(() => method(...all))]));
  }
}
