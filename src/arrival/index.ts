export { resolveArrival } from './resolve.js';
export type { ArrivalRule } from './rule.js';
