/** The client's end of one socket, from opening it until it is lost or idle. A loss rejects every call in hand. */
import { describeValue } from '../../base/describe.js';
import { isCount, MAX_DELAY_MS } from '../../base/guards.js';
import { onAbort } from '../../base/signal.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import { onNetworkChange } from '../client/transport.js';
import { type Address, type Outgoing, timedOut } from '../http/remote.js';
import { checksum, readDelta } from './delta.js';
import { PING, PONG, readFrame, writeFrame } from './frames.js';

/** The part of a `WebSocket` that the transport uses. */
export interface ClientSocket {
  send(text: string): unknown;
  close(): unknown;
  addEventListener(type: 'open' | 'message' | 'error' | 'close', listener: (event: object) => void): unknown;
}

/** Makes a call's result of its reply, or throws its error. */
type ReadReply = (status: number, text: string) => unknown;

interface InHand {
  readonly call: Outgoing;
  /** By `performance.now()`, as every time here. */
  readonly madeAt: number;
  readonly ignoreSignal: () => void;
  readonly read: ReadReply;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Long enough to span the gaps between a client's calls, and short enough for a finished script to exit. */
const IDLE_MS = 2000;
/** Shares of `timeoutMs`: the quiet before a ping, and the wait for its answer. The rest is room for late timers. */
const QUIET_SHARE = 0.4;
const PING_SHARE = 0.5;

export class Connection {
  readonly url: string;
  /** It has `failed` if it ended without having opened. */
  state: 'opening' | 'open' | 'closed' | 'failed' = 'opening';
  /** Whether the host has accepted this socket's credentials. */
  hasWorked = false;
  readonly #socket: ClientSocket;
  readonly #address: Address;
  readonly #inHand = new Map<number, InHand>();
  readonly #unlisten = onNetworkChange((change) => this.#lose(change));
  #lastId = 0;
  /** The text that the next delta is of. */
  #base = '';
  /** Since the last frame or ping, or since the line fell idle or ceased to be. */
  #quietSince = 0;
  #isPinging = false;
  /** One timer serves every limit, and is moved only to an earlier time, so most calls set none. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  #looksAt = Infinity;

  constructor(socket: ClientSocket, address: Address, onOpen: () => void) {
    this.url = address.url;
    this.#socket = socket;
    this.#address = address;
    socket.addEventListener('open', () => {
      if (this.state !== 'opening') return;
      this.state = 'open';
      for (const [id, { call }] of this.#inHand) this.#sendCall(id, call);
      onOpen();
    });
    socket.addEventListener('message', ({ data }: { data?: unknown }) => this.#receive(data));
    socket.addEventListener('error', ({ error }: { error?: unknown }) => this.#lose('failed', error));
    socket.addEventListener('close', ({ code, reason }: { code?: number; reason?: string }) =>
      this.#lose(`closed with ${code}${reason ? `, ${describeValue(reason)}` : ''}`),
    );
  }

  call(call: Outgoing, read: ReadReply): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      const madeAt = performance.now();
      const ignoreSignal = onAbort(call.signal, (reason) => this.#giveUp(id, reason));
      this.#inHand.set(id, { call, madeAt, ignoreSignal, read, resolve, reject });
      if (this.#inHand.size === 1) this.#startQuiet(madeAt);
      this.#lookBy(madeAt + this.#limitOf(call));
      if (this.state === 'open') this.#sendCall(id, call);
    });
  }

  #receive(data: unknown): void {
    if (this.#hasEnded()) return;
    if (data !== PONG) {
      const { head, body = '' } = readFrame(data);
      const { id, status, base, delta } = head;
      if (!isCount(id) || !isCount(status)) {
        return this.#close(new ProtocolMismatchError(`${this.url} sent ${describeValue(data)}, not a reply`));
      }
      // Also for a call that was given up, since the server has made this its base.
      const text = delta === undefined ? body : readDelta(this.#base, body);
      if (text === undefined || (delta !== undefined && delta !== checksum(text)))
        return this.#lose('had a damaged delta');
      if (base === true || delta !== undefined) this.#base = text;
      this.hasWorked ||= status !== 401;
      const inHand = this.#take(id);
      try {
        inHand?.resolve(inHand.read(status, text));
      } catch (error) {
        inHand!.reject(error);
      }
    }
    this.#startQuiet(performance.now());
  }

  #take(id: number): InHand | undefined {
    const inHand = this.#inHand.get(id);
    this.#inHand.delete(id);
    inHand?.ignoreSignal();
    return inHand;
  }

  #giveUp(id: number, reason: unknown): void {
    this.#take(id)!.reject(reason);
    if (this.#inHand.size === 0) this.#startQuiet(performance.now());
    if (this.state === 'open') this.#send(writeFrame({ cancel: id }));
  }

  #limitOf({ waitMs }: Outgoing): number {
    return Math.min(this.#address.timeoutMs + waitMs, MAX_DELAY_MS);
  }

  #startQuiet(time: number, isPinging: boolean = false): void {
    this.#quietSince = time;
    this.#isPinging = isPinging;
    this.#lookBy(this.#quietEndsAt());
  }

  #quietEndsAt(): number {
    if (this.#inHand.size === 0) return this.#quietSince + IDLE_MS;
    return this.#quietSince + this.#address.timeoutMs * (this.#isPinging ? PING_SHARE : QUIET_SHARE);
  }

  #lookBy(time: number): void {
    if (time >= this.#looksAt || this.#hasEnded()) return;
    clearTimeout(this.#timer);
    this.#looksAt = time;
    this.#timer = setTimeout(() => this.#look(), Math.ceil(time - performance.now()));
  }

  #look(): void {
    const time = performance.now();
    this.#looksAt = Infinity;
    for (const [id, { call, madeAt }] of this.#inHand) {
      const limitMs = this.#limitOf(call);
      if (time < madeAt + limitMs) this.#lookBy(madeAt + limitMs);
      else this.#giveUp(id, timedOut(`${call.path} on ${this.url}`, limitMs));
    }
    if (time < this.#quietEndsAt()) return this.#lookBy(this.#quietEndsAt());
    if (this.#inHand.size === 0) return this.#close();
    if (this.#isPinging) {
      const silentMs = Math.floor(this.#address.timeoutMs * (QUIET_SHARE + PING_SHARE));
      return this.#close(timedOut(`${this.state === 'open' ? 'hearing from' : 'connecting to'} ${this.url}`, silentMs));
    }
    // A network that has gone silent closes nothing, and a waiting read would not notice it for half a minute.
    this.#startQuiet(time, true);
    if (this.state === 'open') this.#send(PING);
  }

  #sendCall(id: number, { path, body }: Outgoing): void {
    this.#send(writeFrame({ id, path, token: this.#address.token, delta: true }, body));
  }

  #send(frame: string): void {
    try {
      this.#socket.send(frame);
    } catch (error) {
      this.#lose('failed', error);
    }
  }

  #lose(how: string, cause?: unknown): void {
    this.#close(new Error(`the socket to ${this.url} ${how}`, { cause }));
  }

  #hasEnded(): boolean {
    return this.state === 'closed' || this.state === 'failed';
  }

  #close(error?: Error): void {
    if (this.#hasEnded()) return;
    this.state = this.state === 'open' ? 'closed' : 'failed';
    clearTimeout(this.#timer);
    this.#unlisten();
    for (const id of this.#inHand.keys()) this.#take(id)!.reject(error);
    this.#socket.close();
  }
}
