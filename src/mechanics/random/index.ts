export { randomFloat, randomInt, randomPick, shuffle } from './draw.js';
export { createRandom } from './seed.js';
export type { RandomState } from './state.js';
