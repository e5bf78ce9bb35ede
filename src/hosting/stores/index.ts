export { checkStore } from './check.js';
export { memoryStore } from './memory.js';
export { postgresStore, type Queryable } from './postgres.js';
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
