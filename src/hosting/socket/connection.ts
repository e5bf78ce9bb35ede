/** The client's end of one socket, from opening it until it is lost or idle. A loss rejects every call in hand. */
import { describeValue } from '../../base/describe.js';
import { isCount } from '../../base/guards.js';
import { ProtocolMismatchError } from '../../protocol/errors.js';
import { type Address, type Outgoing, timedOut } from '../http/remote.js';
import { PING, PONG, readFrame, writeFrame } from './frames.js';

/** The part of a `WebSocket` that the transport uses. */
export interface ClientSocket {
  send(text: string): unknown;
  close(): unknown;
  addEventListener(type: 'open' | 'message' | 'error' | 'close', listener: (event: object) => void): unknown;
}

export interface Answer {
  status: number;
  text: string;
}

interface InHand {
  frame: string;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

/** Long enough to span the gaps between a client's calls, and short enough for a finished script to exit. */
const IDLE_MS = 2000;

export class Connection {
  readonly #socket: ClientSocket;
  readonly #address: Address;
  readonly #inHand = new Map<number, InHand>();
  #state: 'opening' | 'open' | 'closed' = 'opening';
  #lastId = 0;
  #framesHeard = 0;
  /** Runs until the line counts as idle, quiet or lost. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Whether the host has accepted this socket's credentials. */
  hasWorked = false;

  constructor(socket: ClientSocket, address: Address) {
    this.#socket = socket;
    this.#address = address;
    socket.addEventListener('open', () => this.#open());
    socket.addEventListener('message', ({ data }: { data?: unknown }) => this.#receive(data));
    socket.addEventListener('error', ({ error }: { error?: unknown }) => this.#lose('failed', error));
    socket.addEventListener('close', ({ code, reason }: { code?: number; reason?: string }) =>
      this.#lose(`closed with ${code}${reason ? `, ${describeValue(reason)}` : ''}`),
    );
  }

  get isClosed(): boolean {
    return this.#state === 'closed';
  }

  async call({ path, body, limitMs, signal }: Outgoing): Promise<Answer> {
    const id = ++this.#lastId;
    const frame = writeFrame({ id, path, token: this.#address.token }, body);
    const answer = new Promise<Answer>((resolve, reject) => this.#inHand.set(id, { frame, resolve, reject }));
    const heardBefore = this.#framesHeard;
    const timer = setTimeout(() => {
      const error = timedOut(`${path} on ${this.#address.url}`, limitMs);
      // After silence, the retry has a better chance on a new socket.
      if (this.#framesHeard === heardBefore) this.#close(error);
      else this.#giveUp(id, error);
    }, limitMs);
    const abort = (): void => this.#giveUp(id, signal!.reason);
    signal?.addEventListener('abort', abort);
    if (this.#inHand.size === 1) this.#restartTimer();
    try {
      if (this.#state === 'open') this.#send(frame);
      return await answer;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  #open(): void {
    if (this.isClosed) return;
    this.#state = 'open';
    for (const { frame } of this.#inHand.values()) this.#send(frame);
  }

  #receive(data: unknown): void {
    if (this.isClosed) return;
    this.#framesHeard++;
    if (data !== PONG) {
      const { head, body: text = '' } = readFrame(data);
      const { id, status } = head;
      if (!isCount(id) || !isCount(status)) {
        return this.#close(new ProtocolMismatchError(`${this.#address.url} sent ${describeValue(data)}, not a reply`));
      }
      this.hasWorked ||= status !== 401;
      this.#inHand.get(id)?.resolve({ status, text });
      this.#inHand.delete(id);
    }
    this.#restartTimer();
  }

  #giveUp(id: number, reason: unknown): void {
    this.#inHand.get(id)?.reject(reason);
    if (!this.#inHand.delete(id)) return;
    if (this.#inHand.size === 0) this.#restartTimer();
    if (this.#state === 'open') this.#send(writeFrame({ cancel: id }));
  }

  #restartTimer(): void {
    clearTimeout(this.#timer);
    if (this.#inHand.size === 0) this.#timer = setTimeout(() => this.#close(), IDLE_MS);
    else this.#timer = setTimeout(() => this.#ping(), this.#address.timeoutMs);
  }

  /** A network that has gone silent closes nothing, and a waiting read would not notice it for half a minute. */
  #ping(): void {
    const { url, timeoutMs } = this.#address;
    if (this.#state === 'opening') return this.#close(timedOut(`connecting to ${url}`, timeoutMs));
    this.#timer = setTimeout(() => this.#close(timedOut(`a ping to ${url}`, timeoutMs)), timeoutMs);
    this.#send(PING);
  }

  #send(frame: string): void {
    try {
      this.#socket.send(frame);
    } catch (error) {
      this.#lose('failed', error);
    }
  }

  #lose(how: string, cause?: unknown): void {
    this.#close(new Error(`the socket to ${this.#address.url} ${how}`, { cause }));
  }

  #close(error?: Error): void {
    if (this.isClosed) return;
    this.#state = 'closed';
    clearTimeout(this.#timer);
    for (const call of this.#inHand.values()) call.reject(error);
    this.#inHand.clear();
    this.#socket.close();
  }
}
