import { createSocketHandler, socketTransport } from 'quiesce';
import { vi } from 'vitest';
import { table } from '../host/table.js';

export const byToken = ({ headers }) => headers.get('authorization')?.slice('Bearer '.length);

/**
 * Session "s" behind sockets in memory. Each end delivers in a later task, as a network would. `network.headers` go with
 * each new upgrade, which fails while `network.isDown`, and a socket's `isSilent` loses everything from then on.
 */
export async function wire({ authenticate = byToken, origins, ...options } = {}) {
  const kit = await table(options);
  const onError = vi.fn();
  const accept = createSocketHandler(kit.host, { authenticate, onError, origins });
  const network = { headers: {}, isSilent: false, isDown: false };
  const sockets = [];

  class WebSocket extends EventTarget {
    isSilent = network.isSilent;
    isClosed = false;
    sent = [];
    replies = [];

    constructor(url) {
      super();
      sockets.push(Object.assign(this, { url }));
      this.server = {
        bufferedAmount: 0,
        send: (data) => (this.replies.push(data), this.#later(() => this.#emit('message', { data }))),
        close: (code, reason) => this.cut({ code, reason }),
      };
      this.listeners = accept(this.server, new Request(url, { headers: network.headers }));
      if (network.isDown) this.cut();
      else this.#later(() => this.#emit('open'));
    }

    send(text) {
      this.sent.push(text);
      this.#later(() => this.listeners.message(text));
    }

    close() {
      this.cut({ code: 1000 });
    }

    cut(how = { code: 1006 }) {
      this.isClosed = true;
      this.#later(() => (this.listeners.close(), this.#emit('close', how)));
    }

    #emit(type, fields) {
      this.dispatchEvent(Object.assign(new Event(type), fields));
    }

    #later(act) {
      setTimeout(() => this.isSilent || act(), 0);
    }
  }

  const baseUrl = 'https://games.test/any';
  const seat = (participantId, more) =>
    socketTransport({ baseUrl, sessionId: 's', participantId, token: participantId, WebSocket, ...more });
  /** A socket that the test writes its own frames to. */
  const raw = () => new WebSocket('wss://games.test/v1/sessions/s/socket');
  return { ...kit, accept, onError, network, sockets, seat, raw };
}
