export { createHost } from './host.js';
export type { RunOptions, SweepOptions } from './run/types.js';
export type { AmendOptions, HistoryOptions, Host, HostOptions, HostedSeat, NewSession, ReadOptions } from './types.js';
