export { resolveMovement } from './resolve.js';
export type { BlockedMove, BlockReason, Cell, MovementOptions, MovementResult, Mover } from './types.js';
