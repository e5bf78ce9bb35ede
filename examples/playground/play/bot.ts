import type { BotView } from 'quiesce';
import type { Command, View } from '../../vault/game.js';

export type Question = Omit<BotView<View, Command>, 'random'>;

export interface Answer {
  command: Command;
  /** Why the search failed, if it did. */
  trouble?: string;
}

let worker: Worker | undefined;

/** Always answers, so that nobody waits for ever: a bot whose search fails plays `wait`, and says why. */
export function askBot(question: Question): Promise<Answer> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<Answer>) => {
      port1.close();
      resolve(data);
    };
    worker ??= new Worker(new URL('bot.worker.ts', import.meta.url), { type: 'module' });
    worker.onerror = () => {
      worker = undefined;
      resolve({ command: { verb: 'wait' }, trouble: 'its worker failed' });
    };
    worker.postMessage(question, [port2]);
  });
}
