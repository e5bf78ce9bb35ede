export { createHost } from './host.js';
export type { Host, HostOptions, HostedSeat, NewSession } from './types.js';
