export { createHost } from './host.js';
export type { HistoryOptions, Host, HostOptions, HostedSeat, NewSession, ReadOptions } from './types.js';
