import { HttpError, type SessionResult, socketTransport, TurnClient } from 'quiesce';
import type { Move, View } from '../../../duel/game.js';
import type { Link } from './link.js';

export type SeatView = SessionResult<View, Move>;

const PROBE_MS = 2000;

function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if ('code' in error && error.code === 'rolled_back') return 'The server has lost the last moves. Reload the page.';
  const isBadLink = error instanceof HttpError && [401, 403, 404].includes(error.status);
  return isBadLink ? 'This link opens no game here. Check that it was copied whole.' : error.message;
}

/** One seat's line to the server. It calls `onChange` whenever a field has changed. */
export class Connection {
  /** By revision, from the first: history fills in what a reload or an outage has missed. */
  readonly views: SeatView[] = [];
  /** The revision that the last move was sent on, unless it was refused. */
  sentOn: number | undefined;
  problem = '';

  readonly #client: TurnClient<View, Move>;
  readonly #onChange: () => void;
  #clockOffset = 0;
  #lostAt: number | undefined;
  /** How many reads in a row lost their socket, though the server then answered over HTTP. */
  #refusedSockets = 0;

  constructor({ sessionId, seat: participantId, token }: Link, onChange: () => void) {
    const transport = socketTransport<View, Move>({ baseUrl: '', sessionId, participantId, token });
    // From every reply, also one that shows no change: the page's own clock stands while the device sleeps.
    const read: typeof transport.read = async (wait) => {
      const view = await transport.read(wait).catch((error: unknown) => {
        if (!(error instanceof HttpError)) void this.#probe();
        throw error;
      });
      this.#refusedSockets = 0;
      this.#clockOffset = view.extensions.session.now! - performance.now();
      return view;
    };
    const onConnection = (isUp: boolean): void => {
      this.#lostAt = isUp ? undefined : performance.now();
      onChange();
    };
    this.#client = new TurnClient({ ...transport, read }, { retries: Infinity, onConnection });
    this.#onChange = onChange;
    void this.#watch();
  }

  /** The time on the server's clock, which deadlines are on. It stands while the server is not heard. */
  get now(): number {
    return (this.#lostAt ?? performance.now()) + this.#clockOffset;
  }

  get isOffline(): boolean {
    return this.#lostAt !== undefined;
  }

  /** A loss or two is no sign, since the server or the network may have come back just after them. */
  get areSocketsBlocked(): boolean {
    return this.#refusedSockets > 2;
  }

  async send(move: Move, view: SeatView): Promise<void> {
    this.#set({ sentOn: view.revision, problem: '' });
    try {
      await this.#client.submit(move, view);
    } catch (error) {
      this.#set({ sentOn: undefined });
      const code = error instanceof HttpError ? error.code : undefined;
      // A resignation holds whatever was played meanwhile. For a late move, the next view is answer enough.
      if (code === 'stale_turn' && move === 'resign') await this.send(move, await this.#client.read());
      else if (code !== 'stale_turn' && code !== 'game_over') this.#fail(error);
    }
  }

  async #watch(): Promise<void> {
    try {
      for await (const view of this.#client.watch({ from: 0 })) {
        this.views[view.revision] = view;
        this.#onChange();
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  async #probe(): Promise<void> {
    const signal = AbortSignal.timeout(PROBE_MS);
    const response = await fetch('/', { method: 'HEAD', cache: 'no-store', signal }).catch(() => undefined);
    this.#refusedSockets = response?.ok && this.isOffline ? this.#refusedSockets + 1 : 0;
  }

  #fail(error: unknown): void {
    this.#set({ problem: explain(error) });
  }

  #set(fields: Partial<Pick<Connection, 'sentOn' | 'problem'>>): void {
    Object.assign(this, fields);
    this.#onChange();
  }
}
