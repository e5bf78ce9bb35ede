export { type NextTurn, TurnClient, type TurnClientOptions } from './client.js';
export { HttpError, httpTransport, type HttpTransportOptions } from './http.js';
export type { Transport } from './transport.js';
