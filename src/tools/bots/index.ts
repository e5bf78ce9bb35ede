export { PlayError } from '../direct/calls.js';
export { type Bot, type BotView, randomBot } from './bot.js';
export { type BotStanding, compareBots, type CompareBotsOptions } from './compare.js';
export { mctsBot, type MctsOptions } from './mcts.js';
export type { PlayoutResult } from './match.js';
export { playout, type PlayoutOptions } from './playout.js';
