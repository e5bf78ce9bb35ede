import type { Claims } from './duplicates.js';
import type { Ticket } from './ticket.js';
import type { PausedSettlement, SettlementJob, SettlementTraceEntry } from './types.js';

/** How far a cascade has got. A new one has only `tracing`: most are tiny, so nothing is made before it is needed. */
export interface Progress<Job extends SettlementJob> {
  tracing: PausedSettlement['tracing'];
  format?: PausedSettlement['format'];
  step?: number;
  wave?: number;
  trace?: SettlementTraceEntry<Job>[];
  deferred?: Job[];
  claims?: Claims;
  /** The rest of the running wave, in the order it will run. */
  thisWave?: Ticket<Job>;
  /** In the order of enqueueing. */
  nextWave?: Ticket<Job> | undefined;
  lastOfNextWave?: Ticket<Job> | undefined;
}
