import { randomInt, randomPick } from 'quiesce';
import { InjectedFault, sleep, STORE_TIMEOUT_MS } from './faults.js';

export const WRONG_CLOCK = 'a host runs a day ahead';

/** The hosts on one store. They restart and die, and they or the store may be down for a while. */
export class Cluster {
  /** `{ from, to }`, in true time. */
  outages = [];
  #members;
  /** It takes no requests, and stays up when they are down. */
  #worker;
  #runs = [];
  #isStoreDown = false;
  #areHostsDown = false;

  /** `startHost` gets the options that differ among hosts. Without `mailbox` the hosts do not run. */
  constructor({ size, skewMs, hasWorker, faults, store, startHost, mailbox }) {
    Object.assign(this, { skewMs, faults, store, startHost, mailbox });
    this.#members = Array.from({ length: size }, () => this.#start());
    if (hasWorker && mailbox) this.#worker = this.#start({ serves: false });
  }

  /** A host that a request may reach. Throws while none is up. */
  pick() {
    if (this.#areHostsDown) throw new InjectedFault('no host is up');
    if (this.faults.strikes('host restarts')) this.#replace(randomPick(this.faults.random, this.#members));
    return randomPick(this.faults.random, this.#members).host;
  }

  isUp(host) {
    return !this.#areHostsDown && this.#members.some((member) => member.host === host);
  }

  async suffer(outage, milliseconds) {
    const from = Date.now();
    this.faults.count(outage);
    if (outage === WRONG_CLOCK) return sleep(milliseconds).then(this.#start({ aheadMs: 86_400_000 }).kill);
    if (outage === 'the store is down') this.#isStoreDown = true;
    else {
      this.#areHostsDown = true;
      for (const member of this.#members) member.kill();
    }
    await sleep(milliseconds);
    if (this.#areHostsDown) this.#members = this.#members.map(() => this.#start());
    this.#isStoreDown = this.#areHostsDown = false;
    this.outages.push({ from, to: Date.now() });
  }

  /** Resolves once every run has ended, also those of hosts that were replaced. */
  async stop() {
    for (const member of [...this.#members, this.#worker]) member?.stop();
    await Promise.all(this.#runs);
  }

  #replace(member) {
    // A host that does not run may as well finish its requests.
    if (this.mailbox) member.kill();
    if (!this.#areHostsDown) this.#members = this.#members.map((each) => (each === member ? this.#start() : each));
  }

  #start({ serves = true, aheadMs = 0 } = {}) {
    const skew = aheadMs + randomInt(this.faults.random, -this.skewMs, this.skewMs);
    const controller = new AbortController();
    let isDead = false;
    const host = this.startHost({
      store: this.faults.store(this.store, () => isDead || this.#isStoreDown),
      chargesOutages: true,
      storeTimeoutMs: STORE_TIMEOUT_MS,
      now: () => Date.now() + skew,
    });
    const member = { host, stop: () => controller.abort(), kill: () => ((isDead = true), controller.abort()) };
    if (this.mailbox === undefined) return member;

    const onChange = async (summary) => {
      await this.faults.delay();
      if (this.faults.strikes('onChange throws')) throw new InjectedFault('the mail is down');
      if (serves && !controller.signal.aborted && this.faults.strikes('host dies in onChange')) this.#replace(member);
      if (isDead || this.faults.strikes('onChange hangs')) return new Promise(() => {});
      this.mailbox.hear(summary);
    };
    const onError = ({ cause }) => this.mailbox.failures.push(cause);
    this.#runs.push(host.run({ signal: controller.signal, serves, onError, ...(this.store.list && { onChange }) }));
    return member;
  }
}
