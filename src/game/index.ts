export type { AnyGame, CollectedIntent, GameDefinition } from './definition.js';
export { GameRegistry } from './registry.js';
