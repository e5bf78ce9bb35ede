/** The server's end of one socket. What a client can make it hold is bounded, even if that client never reads. */
import { isCount } from '../../base/guards.js';
import { isToken } from '../http/address.js';
import { errorReply, type Reply } from '../http/replies.js';
import { MAX_BODY_BYTES, tooLarge } from '../http/request.js';
import type { Call } from '../http/routes.js';
import { checksum, writeDelta } from './delta.js';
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

const NORMAL = 1000;
/** How long a socket stays open while no seat has a call on it. */
const UNUSED_MS = 30_000;
/** A smaller view is a packet or two anyway, and not worth the work. */
const MIN_BASE_LENGTH = 2048;

const CALL_PATH = /^([a-z]+)(\?.*)?$/;

interface InHand {
  readonly takesDelta: boolean;
  /** Known once the call is authorized. */
  seat: string | undefined;
  /** Made only for a call that waits or is cancelled. */
  controller: AbortController | undefined;
  /** Ready, and waiting for the buffer to drain. */
  reply: Reply | undefined;
}

export class ServedSocket {
  readonly #socket: ServerSocket;
  readonly #route: (call: Call) => Promise<Reply>;
  /** There is none once the socket has ended. */
  #upgrade: Upgrade | undefined;
  /** By id, until the reply is sent. */
  readonly #inHand = new Map<number, InHand>();
  /** Set while replies wait. */
  #nextLook: ReturnType<typeof setTimeout> | undefined;
  /** When a seat's call last ended, by `performance.now()`. */
  #usedAt = performance.now();
  #expiry = setTimeout(() => this.#closeIfUnused(), UNUSED_MS);
  /** What the next delta is of. Calls with other tokens may share the socket, and none gets a delta of another's view. */
  #base: { seat: string | undefined; text: string } | undefined;
  /** That of an earlier call, which was not aborted. A signal is slow to make. */
  #spare: AbortController | undefined;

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
    const { id, path, token, cancel, delta } = head;
    if (isCount(cancel)) return this.#abort(this.#inHand.get(cancel));
    const [, name, query = ''] = (typeof path === 'string' && CALL_PATH.exec(path)) || [];
    if (!isCount(id) || this.#inHand.has(id) || name === undefined || !(token === undefined || isToken(token))) {
      return this.#close(typeof data === 'string' ? 'a frame is not a call' : 'message() takes a string');
    }
    if (this.#inHand.size === MAX_CALLS_IN_HAND) {
      if (this.#isFull()) return this.#close('the replies are not being read');
      const { status, json } = errorReply('busy', `this socket has ${MAX_CALLS_IN_HAND} calls in hand; try again`);
      return this.#send(writeFrame({ id, status }, json));
    }

    const method = body === undefined ? 'GET' : 'POST';
    const call: InHand = { takesDelta: delta === true, seat: undefined, controller: undefined, reply: undefined };
    this.#inHand.set(id, call);
    this.#route({
      method,
      session: upgrade.session,
      route: name,
      query,
      body(hold) {
        if (body!.length > MAX_BODY_BYTES) throw tooLarge();
        hold(body!.length);
        return body!;
      },
      onSeat: (seat) => (call.seat = seat),
      request: () => upgrade.requestFor(method, name, token),
      signal: () => this.#controllerOf(call).signal,
    }).then(
      (reply) => this.#answer(call, reply),
      () => this.#close('the server failed'),
    );
  }

  end(): void {
    this.#upgrade = undefined;
    clearTimeout(this.#nextLook);
    clearTimeout(this.#expiry);
    this.#base = undefined;
    for (const call of this.#inHand.values()) this.#abort(call);
    this.#inHand.clear();
  }

  #controllerOf(call: InHand): AbortController {
    if (call.controller === undefined)
      [call.controller, this.#spare] = [this.#spare ?? new AbortController(), undefined];
    return call.controller;
  }

  #abort(call: InHand | undefined): void {
    if (call !== undefined) this.#controllerOf(call).abort();
  }

  /** A call whose reply is ready does not count, or a client that never read could stay for ever. */
  #closeIfUnused(): void {
    const isUsed = [...this.#inHand.values()].some(({ seat, reply }) => seat !== undefined && reply === undefined);
    const leftMs = isUsed ? UNUSED_MS : Math.ceil(this.#usedAt + UNUSED_MS - performance.now());
    if (leftMs > 0) this.#expiry = setTimeout(() => this.#closeIfUnused(), leftMs);
    else this.#close(`no authorized call in ${UNUSED_MS} ms`, NORMAL);
  }

  #answer(call: InHand, reply: Reply): void {
    if (this.#upgrade === undefined) return;
    if (call.seat !== undefined) this.#usedAt = performance.now();
    call.reply = reply;
    if (this.#nextLook === undefined) this.#flush(FIRST_LOOK_MS);
  }

  #flush(lookMs: number): void {
    this.#nextLook = undefined;
    for (const [id, call] of this.#inHand) {
      if (call.reply === undefined) continue;
      if (this.#isFull()) {
        this.#nextLook = setTimeout(() => this.#flush(Math.min(lookMs * 2, LAST_LOOK_MS)), lookMs);
        return;
      }
      lookMs = FIRST_LOOK_MS;
      this.#inHand.delete(id);
      if (call.controller?.signal.aborted === false) this.#spare = call.controller;
      this.#send(this.#frameOf(id, call, call.reply));
    }
  }

  #isFull(): boolean {
    return (this.#socket.bufferedAmount ?? this.#socket.getBufferedAmount?.() ?? 0) > MAX_BUFFERED_BYTES;
  }

  /** Made only as it is sent, so that both ends see the bases in one order. */
  #frameOf(id: number, { takesDelta, seat }: InHand, { status, json, isView }: Reply): string {
    if (!takesDelta || !isView || json.length < MIN_BASE_LENGTH) return writeFrame({ id, status }, json);
    const last = this.#base;
    this.#base = { seat, text: json };
    const delta = last !== undefined && last.seat === seat ? writeDelta(last.text, json) : undefined;
    if (delta === undefined) return writeFrame({ id, status, base: true }, json);
    return writeFrame({ id, status, delta: checksum(json) }, delta);
  }

  /** Some runtimes throw for a socket that is closing, before they say that it has closed. */
  #send(text: string): void {
    try {
      this.#socket.send(text);
    } catch {
      this.#close('a reply could not be sent');
    }
  }

  #close(reason: string, code: number = BAD_CLIENT): void {
    this.end();
    try {
      this.#socket.close(code, reason);
    } catch {
      // It had closed already.
    }
  }
}
