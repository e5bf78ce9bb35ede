// npm run play -- [--level id] [--two | --bot] [--seed number]
import { emitKeypressEvents, type Key } from 'node:readline';
import { parseArgs, styleText } from 'node:util';
import { mctsBot } from 'quiesce';
import { imagine, vault } from './game.js';
import { Hotseat } from './view/hotseat.js';
import type { Paint, Sight } from './view/text.js';

const USAGE = 'usage: npm run play -- [--level id] [--two | --bot] [--seed number]';
const ENTER_SCREEN = '\x1b[?1049h\x1b[?25l';
const LEAVE_SCREEN = '\x1b[?25h\x1b[?1049l';
const CLEAR_SCREEN = '\x1b[H\x1b[2J';

type Style = Parameters<typeof styleText>[0];

// prettier-ignore
const STYLES: Record<Sight, Style> = {
  wall: 'gray', floor: 'dim', bars: 'gray', gas: 'green', belt: 'blue', teleport: 'magenta',
  plate: 'cyan', switch: 'cyan', plug: 'cyan', eye: 'cyan', gate: 'cyan', battery: ['cyan', 'bold'],
  laser: 'red', beam: 'red', guard: ['magenta', 'bold'], barrel: ['red', 'bold'], crate: 'bold', rubble: 'bold',
  relic: ['yellow', 'bold'], chute: 'yellow', door: 'yellow', exit: ['green', 'bold'], thief: 'inverse',
};
const THIEF_STYLES: Record<string, Style> = { '@1': ['bgRed', 'whiteBright'], '@2': ['bgBlue', 'whiteBright'] };
const paint: Paint = (sight, token) => styleText(THIEF_STYLES[token] ?? STYLES[sight], token);

function setUp(): Hotseat {
  const { values } = parseArgs({
    options: {
      level: { type: 'string' },
      two: { type: 'boolean' },
      bot: { type: 'boolean' },
      seed: { type: 'string' },
    },
  });
  if (values.two && values.bot) throw new Error('there are only two seats: choose --two or --bot');
  const seed = Number(values.seed ?? Date.now());
  if (!Number.isFinite(seed)) throw new Error('--seed must be a number');
  const bot = values.bot ? mctsBot(vault, { imagine, timeMs: 250, maxDepth: 3 }) : undefined;
  const hotseat = new Hotseat({ level: values.level, blue: values.two ? 'person' : bot, seed, paint });
  if (!process.stdin.isTTY || !process.stdout.isTTY)
    throw new Error('this needs a terminal; npm start plays by script');
  return hotseat;
}

function run(hotseat: Hotseat): void {
  const { stdin, stdout } = process;
  const draw = (): void => void stdout.write(CLEAR_SCREEN + hotseat.screen(stdout.rows));
  // Every way out leads through 'exit', a crash included. Node itself takes the terminal out of raw mode.
  process.on('exit', () => stdout.write(LEAVE_SCREEN));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
  stdout.write(ENTER_SCREEN);
  stdout.on('resize', draw);
  emitKeypressEvents(stdin);
  stdin.setRawMode(true);
  stdin.on('keypress', (_, { name, sequence, ctrl }: Key) => {
    if (ctrl ? name === 'c' || name === 'd' : name === 'q') process.exit(0);
    if (!ctrl) hotseat.press(name ?? sequence ?? '');
    draw();
  });
  draw();
}

try {
  run(setUp());
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exitCode = 1;
}
