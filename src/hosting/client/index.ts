export { type NextTurn, TurnClient, type TurnClientOptions, type WatchOptions } from './client.js';
export { isRefusal } from './refusal.js';
export type { Transport } from './transport.js';
