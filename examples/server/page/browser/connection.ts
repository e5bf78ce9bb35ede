import { HttpError, type SessionResult, socketTransport, TurnClient } from 'quiesce';
import type { Move, View } from '../../../duel/game.js';
import type { Link } from './link.js';

export type SeatView = SessionResult<View, Move>;

/** One seat's line to the server. It calls `onChange` whenever a field has changed. */
export class Connection {
  /** By revision, from the first: history fills in what a reload or an outage has missed. */
  readonly views: SeatView[] = [];
  /** The revision that the last move was sent on, unless it was refused. */
  sentOn: number | undefined;
  problem = '';

  readonly #client: TurnClient<View, Move>;
  readonly #onChange: () => void;
  #watching = new AbortController();
  #clockOffset = 0;
  #lostAt: number | undefined;

  constructor({ sessionId, seat: participantId, token }: Link, onChange: () => void) {
    const transport = socketTransport<View, Move>({ baseUrl: '', sessionId, participantId, token });
    // From every reply, also one that shows no change: the page's own clock stands while the device sleeps.
    const read: typeof transport.read = async (wait) => {
      const view = await transport.read(wait);
      this.#clockOffset = view.extensions.session.now! - performance.now();
      return view;
    };
    const onConnection = (isUp: boolean): void => {
      this.#lostAt = isUp ? undefined : performance.now();
      onChange();
    };
    this.#client = new TurnClient({ ...transport, read }, { retries: Infinity, onConnection });
    this.#onChange = onChange;
    // A read that was waiting on the old network may hang until it times out.
    for (const type of ['online', 'offline']) addEventListener(type, () => void this.#watch());
    void this.#watch();
  }

  /** The time on the server's clock, which deadlines are on. It stands while the server is not heard. */
  get now(): number {
    return (this.#lostAt ?? performance.now()) + this.#clockOffset;
  }

  get isOffline(): boolean {
    return this.#lostAt !== undefined;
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
    this.#watching.abort();
    const { signal } = (this.#watching = new AbortController());
    try {
      for await (const view of this.#client.watch({ from: Math.max(0, this.views.length - 1), signal })) {
        this.views[view.revision] = view;
        this.#onChange();
      }
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    const isBadLink = error instanceof HttpError && [401, 403, 404].includes(error.status);
    const message = error instanceof Error ? error.message : String(error);
    this.#set({ problem: isBadLink ? 'This link opens no game here. Check that it was copied whole.' : message });
  }

  #set(fields: Partial<Pick<Connection, 'sentOn' | 'problem'>>): void {
    Object.assign(this, fields);
    this.#onChange();
  }
}
