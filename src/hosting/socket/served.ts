/** The server's end of one socket. What a client can make it hold is bounded, even if that client never reads. */
import { isCount } from '../../base/guards.js';
import { isToken } from '../http/address.js';
import { errorReply, type Reply } from '../http/replies.js';
import type { Call } from '../http/routes.js';
import { PING, PONG, readFrame, writeFrame } from './frames.js';
import type { Upgrade } from './upgrade.js';

/** The part of a server's WebSocket that the handler uses. */
export interface ServerSocket {
  send(text: string): unknown;
  close(code: number, reason: string): unknown;
  /** The bytes that are sent but have not left. Without it, replies never wait. */
  readonly bufferedAmount?: number | undefined;
  /** Bun's name for it. */
  getBufferedAmount?(): number;
}

/** A watch takes one, and a submission another. */
const MAX_CALLS_IN_HAND = 32;
const MAX_BUFFERED_BYTES = 262_144;
/** Not every socket says when it has drained, so it is looked at again: soon at first, and then seldom. */
const FIRST_LOOK_MS = 10;
const LAST_LOOK_MS = 1000;
/** The standard API closes only with 1000, or with an application's code like this one. */
const BAD_CLIENT = 4400;

const CALL_PATH = /^([a-z]+)(\?.*)?$/;

export class ServedSocket {
  readonly #socket: ServerSocket;
  readonly #route: (call: Call) => Promise<Reply>;
  /** There is none once the socket has ended. */
  #upgrade: Upgrade | undefined;
  /** By id, until the reply is sent. A controller makes its signal only when asked. */
  readonly #inHand = new Map<number, AbortController>();
  /** The replies that wait for the buffer to drain. */
  readonly #held = new Map<number, Reply>();
  #nextLook: ReturnType<typeof setTimeout> | undefined;

  constructor(socket: ServerSocket, upgrade: Upgrade, route: (call: Call) => Promise<Reply>) {
    this.#upgrade = upgrade;
    this.#socket = socket;
    this.#route = route;
  }

  receive(data: unknown): void {
    const upgrade = this.#upgrade;
    if (upgrade === undefined) return;
    // A client whose buffer is full has other frames coming to show that the line is up.
    if (data === PING) return this.#isFull() ? undefined : this.#send(PONG);
    const { head, body } = readFrame(data);
    const { id, path, token, cancel } = head;
    if (isCount(cancel)) return this.#inHand.get(cancel)?.abort();
    const [, name, query = ''] = (typeof path === 'string' && CALL_PATH.exec(path)) || [];
    if (!isCount(id) || this.#inHand.has(id) || name === undefined || !(token === undefined || isToken(token))) {
      return this.#close(typeof data === 'string' ? 'a frame is not a call' : 'message() takes a string');
    }
    if (this.#inHand.size === MAX_CALLS_IN_HAND) {
      if (this.#isFull()) return this.#close('the replies are not being read');
      return this.#sendReply(id, errorReply('busy', `this socket has ${MAX_CALLS_IN_HAND} calls in hand; try again`));
    }

    const method = body === undefined ? 'GET' : 'POST';
    const controller = new AbortController();
    this.#inHand.set(id, controller);
    this.#route({
      method,
      path: upgrade.prefix + name,
      query,
      body: () => body!,
      request: () => upgrade.requestFor(method, name, token),
      signal: () => controller.signal,
    }).then(
      (reply) => this.#answer(id, reply),
      () => this.#close('the server failed'),
    );
  }

  end(): void {
    this.#upgrade = undefined;
    clearTimeout(this.#nextLook);
    for (const controller of this.#inHand.values()) controller.abort();
    this.#inHand.clear();
    this.#held.clear();
  }

  #answer(id: number, reply: Reply): void {
    if (this.#upgrade === undefined) return;
    this.#held.set(id, reply);
    if (this.#held.size === 1) this.#flush(FIRST_LOOK_MS);
  }

  #flush(lookMs: number): void {
    for (const [id, reply] of this.#held) {
      if (this.#isFull()) {
        this.#nextLook = setTimeout(() => this.#flush(Math.min(lookMs * 2, LAST_LOOK_MS)), lookMs);
        return;
      }
      lookMs = FIRST_LOOK_MS;
      this.#held.delete(id);
      this.#inHand.delete(id);
      this.#sendReply(id, reply);
    }
  }

  #isFull(): boolean {
    return (this.#socket.bufferedAmount ?? this.#socket.getBufferedAmount?.() ?? 0) > MAX_BUFFERED_BYTES;
  }

  #sendReply(id: number, { status, json }: Reply): void {
    this.#send(writeFrame({ id, status }, json));
  }

  /** Some runtimes throw for a socket that is closing, before they say that it has closed. */
  #send(text: string): void {
    try {
      this.#socket.send(text);
    } catch {
      this.#close('a reply could not be sent');
    }
  }

  #close(reason: string): void {
    this.end();
    try {
      this.#socket.close(BAD_CLIENT, reason);
    } catch {
      // It had closed already.
    }
  }
}
