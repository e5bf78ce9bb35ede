/**
 * Sockets in memory, which keep their frames in order, and break, go silent or are never read. Views are padded
 * until they go as deltas, and another seat's calls and cancelled ones share each socket.
 */
import { randomFloat, socketTransport } from 'quiesce';
import { sleep, TIMEOUT_MS } from './faults.js';

/** When a server's system gives up on a line that is dead. */
const DEAD_LINE_MS = 3000;
const FULL_BUFFER = 1_000_000;

const OTHER_SEAT = 'watcher';
/** Above the ids of the transport's own calls. */
const FIRST_EXTRA_ID = 1_000_000;

const paddingOf = (seat, { revision }) =>
  Array.from({ length: 250 }, (_, line) => `line ${revision + line}`).join() + seat;

/** The same calls, with `change` made to each view but those of history. */
function changing(seat, change) {
  const calls = ['read', 'submit', 'draft'].map((name) => [name, (...all) => seat[name](...all).then(change)]);
  return { ...seat, ...Object.fromEntries(calls) };
}

const padded = (host) => ({
  seat: (id, seat) => changing(host.seat(id, seat), (view) => ({ ...view, padding: paddingOf(seat, view) })),
});

const headOf = (frame) => (frame.startsWith('{') ? JSON.parse(frame.split('\n', 1)[0]) : {});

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
    /** By the id of a call. */
    #tokens = new Map();
    #baseToken;

    constructor(url) {
      this.#carry('down', () => {
        try {
          const accept = serve(padded((this.#host = cluster.pick())), { authenticate, onError: report });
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
      this.#deliver(text);
      if (text === 'ping' || randomFloat(faults.random) > 0.1) return;
      const id = FIRST_EXTRA_ID + this.#tokens.size;
      const token = randomFloat(faults.random) < 0.5 ? seat : OTHER_SEAT;
      this.#deliver(JSON.stringify({ id, path: 'turn', token, delta: true }));
      this.#deliver(JSON.stringify({ cancel: id }));
    }

    #deliver(text) {
      const { id, token } = headOf(text);
      if (id !== undefined) this.#tokens.set(id, token);
      this.#carry('up', () => this.#served.message(text));
    }

    close() {
      const isDead = this.#isSilent || this.#server.bufferedAmount > 0;
      this.#carry('down', () => this.#listeners.close({ code: 1006 }));
      this.#lanes.up = this.#lanes.up.then(() => sleep(isDead ? DEAD_LINE_MS : 0)).then(() => this.#served?.close());
    }

    #reply(data) {
      const { id, base, delta } = headOf(data);
      const token = this.#tokens.get(id);
      if (delta !== undefined) faults.count('delta');
      if (delta !== undefined && token !== this.#baseToken) report(new Error('no delta is of another seat’s view'));
      if (base) this.#baseToken = token;
      if (this.#server.bufferedAmount > 0) report(new Error('a socket that is not read is sent nothing more'));
      else this.#carry('down', () => this.#listeners.message({ data }));
    }

    #carry(lane, arrive) {
      if (!this.#isSilent) this.#lanes[lane] = Promise.all([this.#lanes[lane], faults.delay()]).then(arrive);
    }
  }

  const address = { baseUrl: 'http://games.test', sessionId, participantId: seat, token: seat };
  return changing(socketTransport({ ...address, timeoutMs: 2 * TIMEOUT_MS, WebSocket }), ({ padding, ...view }) => {
    if (padding !== paddingOf(seat, view)) report(new Error('a view arrives as it was sent'));
    return view;
  });
}
