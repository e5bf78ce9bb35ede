import { alphaBetaBot, type Bot, compareBots, createRandom, playout, randomBot } from 'quiesce';
import { type Othello, othello, weighDiscs } from '../../test/games/othello.js';
import { onProcessorTime } from '../bots/processor-time.js';
import { textbookBot } from '../bots/textbook.js';
import type { Case, Row, Suite, Work } from '../harness/suite.js';

const GAMES = 60;
const TIME_MS = 15;
const OPENING_TURNS = 4;

const imagine = (state: Othello): Othello => state;
const afterRandomTurns = (maxTurns: number, seed: number): Othello =>
  playout(othello, { seed, bots: randomBot(), maxTurns }).state;

function toDepth(depth: number): Case {
  const views = [12, 24, 36, 48].map((turns) => {
    const observation = afterRandomTurns(turns, turns);
    const participantId = othello.participants(observation)[0]!;
    return { observation, legalCommands: othello.legalCommands(observation, participantId), participantId };
  });
  const deciding = (bot: Bot<Othello, number>) => (): Work => () =>
    views.map((view) => bot({ ...view, random: createRandom(1) }));
  return {
    name: `a decision, ${depth} turns deep`,
    operations: views.length,
    resultsDiffer: true,
    sides: {
      quiesce: deciding(alphaBetaBot(othello, { imagine, evaluate: weighDiscs, depth })),
      textbook: deciding(textbookBot(othello, weighDiscs, { depth })),
    },
  };
}

function match(): Row[] {
  const bots = {
    quiesce: onProcessorTime(alphaBetaBot(othello, { imagine, evaluate: weighDiscs, timeMs: TIME_MS })),
    textbook: onProcessorTime(textbookBot(othello, weighDiscs, { timeMs: TIME_MS })),
  };
  const opened: typeof othello = { ...othello, create: (_config, seed) => afterRandomTurns(OPENING_TURNS, seed) };
  const standings = compareBots(opened, { bots, games: GAMES });
  return (['quiesce', 'textbook'] as const).map((side) => ({
    [`${GAMES} games from random openings`]: side,
    won: standings[side].wins,
    points: `${Math.round(50 + 50 * standings[side].mean)}%`,
    'processor ms a move': bots[side].msAMove().toFixed(1),
  }));
}

export default {
  title:
    'Othello: alphaBetaBot beside a textbook alpha-beta, on the same rules and evaluation. Ties may go differently',
  cases: [4, 6].map(toDepth),
  report: () => [match()],
} satisfies Suite;
