export { type Bot, type BotView, randomBot } from './bot.js';
export { mctsBot, type MctsOptions } from './mcts.js';
export { playout, type PlayoutOptions, type PlayoutResult } from './playout.js';
