/** Sockets in memory, which keep their frames in order, and break, go silent or are never read. */
import { socketTransport } from 'quiesce';
import { sleep, TIMEOUT_MS } from './faults.js';

/** When a server's system gives up on a line that is dead. */
const DEAD_LINE_MS = 3000;
const FULL_BUFFER = 1_000_000;

const authenticate = ({ headers }) => headers.get('authorization').slice('Bearer '.length);

/** A seat's transport. Each new socket reaches some host, and breaks when that one goes. `report` is told what must not happen. */
export function overSockets(faults, { sessionId, seat, cluster, serve, report }) {
  class WebSocket {
    #listeners = {};
    #lanes = { up: Promise.resolve(), down: Promise.resolve() };
    #server = { bufferedAmount: 0, send: (data) => this.#reply(data), close: () => this.close() };
    #host;
    #served;
    #isSilent = false;

    constructor(url) {
      this.#carry('down', () => {
        try {
          const accept = serve((this.#host = cluster.pick()), { authenticate, onError: report });
          this.#served = accept(this.#server, { url: url.replace('ws', 'http'), headers: {} });
        } catch (error) {
          report(error);
          return this.close();
        }
        this.#listeners.open({});
      });
    }

    addEventListener(type, listener) {
      this.#listeners[type] = listener;
    }

    send(text) {
      if (!cluster.isUp(this.#host) || faults.strikes('socket breaks')) return this.close();
      if (faults.strikes('socket goes silent')) this.#isSilent = true;
      if (faults.strikes('socket is never read')) this.#server.bufferedAmount = FULL_BUFFER;
      this.#carry('up', () => this.#served.message(text));
    }

    close() {
      const isDead = this.#isSilent || this.#server.bufferedAmount > 0;
      this.#carry('down', () => this.#listeners.close({ code: 1006 }));
      this.#lanes.up = this.#lanes.up.then(() => sleep(isDead ? DEAD_LINE_MS : 0)).then(() => this.#served?.close());
    }

    #reply(data) {
      if (this.#server.bufferedAmount > 0) report(new Error('a socket that is not read is sent nothing more'));
      else this.#carry('down', () => this.#listeners.message({ data }));
    }

    #carry(lane, arrive) {
      if (!this.#isSilent) this.#lanes[lane] = Promise.all([this.#lanes[lane], faults.delay()]).then(arrive);
    }
  }

  const address = { baseUrl: 'http://games.test', sessionId, participantId: seat, token: seat };
  return socketTransport({ ...address, timeoutMs: 2 * TIMEOUT_MS, WebSocket });
}
