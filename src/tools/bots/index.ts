export { PlayError } from '../direct/calls.js';
export { alphaBetaBot, type AlphaBetaOptions } from './alpha-beta/bot.js';
export { type Bot, type BotView, type CommandAnalysis, randomBot, type SearchBot } from './bot.js';
export { compareBots, type CompareBotsOptions } from './compare.js';
export { mctsBot, type MctsOptions } from './mcts/bot.js';
export type { PlayoutResult } from './match.js';
export { playout, type PlayoutOptions } from './playout.js';
export type { BotStanding } from './tournament.js';
