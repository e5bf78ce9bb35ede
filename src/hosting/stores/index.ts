export { checkStore } from './check.js';
export { memoryStore } from './memory.js';
export { postgresStore, type Queryable } from './postgres.js';
export type { SessionStore, StoredSession } from './store.js';
