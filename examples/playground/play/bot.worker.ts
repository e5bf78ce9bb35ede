/** The bot's search, off the page's thread: a question comes in as a message, and its answer goes back as one. */
import { createRandom, mctsBot, SettlementLimitError } from 'quiesce';
import { imagine, vault } from '../../vault/game.js';
import { describeLoop } from '../trace/words.js';
import type { Answer, Question } from './bot.js';

/** A count and not a time, so that it plays as well on a slow machine. */
const search = mctsBot(vault, { imagine, iterations: 400, maxDepth: 8 });
const random = createRandom('bot');

addEventListener('message', ({ data, ports: [port] }: MessageEvent<Question>) => port!.postMessage(answer(data)));

function answer(question: Question): Answer {
  try {
    return { command: search({ ...question, random }) };
  } catch (error) {
    const { cause, message } = error as Error;
    const trouble =
      cause instanceof SettlementLimitError ? `a turn that it imagined ${describeLoop(cause.cycle)}` : message;
    return { command: { verb: 'wait' }, trouble };
  }
}
