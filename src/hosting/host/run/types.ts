import type { Signal } from '../../../base/signal.js';
import type { GameRegistry } from '../../../protocol/registry.js';
import type { ListOptions, SessionStore, SessionSummary } from '../../stores/store.js';
import type { Pulse } from '../pulse.js';

/** What `host.sweep` takes. */
export interface SweepOptions {
  /**
   * Called at least once, on some host, after a session is created or its revision, awaited seats or deadline change.
   * Calls may repeat, overlap or come out of order: ignore a `stamp` that is not higher than the last one handled.
   */
  onChange?: ((summary: SessionSummary) => unknown) | undefined;
  /** Told of work that failed, and will be tried again; the `cause` says why. Default: `console.error`. */
  onError?: ((error: Error) => unknown) | undefined;
}

/** What `host.run` takes. */
export interface RunOptions extends SweepOptions {
  /** Ends the run. */
  signal: Signal;
  /** False for a worker that no player can reach. It writes no pulse, and expires nothing while that is silent. Default: true. */
  serves?: boolean | undefined;
}

/** What a host does with all its sessions, and with no request to prompt it. */
export interface Runner {
  /** A page of summaries, in order of id. It sees every finished commit. */
  list(this: void, options?: ListOptions): Promise<SessionSummary[]>;
  /** Expires overdue turns and calls `onChange`. It resolves once `signal` has aborted and the work in hand is done; `onChange` gets two seconds. */
  run(this: void, options: RunOptions): Promise<void>;
  /** One pass of what `run` does, for a scheduled job. */
  sweep(this: void, options?: SweepOptions): Promise<void>;
}

/** What a runner needs of its host. */
export interface RunnerHost {
  readonly store: SessionStore;
  readonly registry: GameRegistry;
  readonly pulse: Pulse;
  now(): number;
  /** Expires the turn if it is overdue, as a read would. Returns the deadline that then holds, outages included. */
  enforceDeadline(sessionId: string): Promise<number | null>;
  withOutages(stored: readonly SessionSummary[]): Promise<SessionSummary[]>;
}
