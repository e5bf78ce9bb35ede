export { memoryStore } from './memory.js';
export type { SessionStore, StoredSession } from './store.js';
