export { createHost } from './host.js';
export type { Host, HostOptions, NewSession, Seat } from './types.js';
