import type { Bot } from 'quiesce';

/** Reading processor time costs more than a turn of a small game, so each reading serves this many calls. */
const CALLS_A_READING = 32;

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The bot, with its `timeMs` counted in processor time, so that a busy machine takes nothing from either side. */
export function onProcessorTime<Observation, Command>(
  bot: Bot<Observation, Command>,
): Bot<Observation, Command> & { msAMove(): number } {
  let moves = 0;
  let spent = 0;
  const timed: Bot<Observation, Command> = (view) => {
    const start = processorMs();
    let reading = start;
    let calls = 0;
    performance.now = () => (++calls % CALLS_A_READING === 0 ? (reading = processorMs()) : reading);
    try {
      return bot(view);
    } finally {
      Reflect.deleteProperty(performance, 'now');
      spent += processorMs() - start;
      moves++;
    }
  };
  return Object.assign(timed, { msAMove: () => spent / moves });
}
