export { checkStore } from './check.js';
export { memoryStore } from './memory.js';
export type { Queryable } from './postgres/connection.js';
export { postgresStore } from './postgres/store.js';
export type {
  Claim,
  ClaimOptions,
  Listing,
  ListOptions,
  SessionStore,
  SessionSummary,
  SessionTask,
  StoredSession,
} from './store.js';
