export { type NextTurn, TurnClient, type TurnClientOptions } from './client.js';
export type { Transport } from './transport.js';
