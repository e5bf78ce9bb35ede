import { alphaBetaBot, type Bot, compareBots, createRandom, playout, randomBot } from 'quiesce';
import { type Othello, othello, weighDiscs } from '../../test/games/othello.js';
import { onProcessorTime } from '../bots/processor-time.js';
import { textbookBot } from '../bots/textbook.js';
import type { Case, Row, Suite, Work } from '../harness/suite.js';

const GAMES = 200;
const TIME_MS = 15;
const OPENING_TURNS = 4;

const imagine = (state: Othello): Othello => state;
const afterRandomTurns = (maxTurns: number, seed: number): Othello =>
  playout(othello, { seed, bots: randomBot(), maxTurns }).state;

function toDepth(depth: number, turnsPlayed = [12, 24, 36, 48]): Case {
  const views = turnsPlayed.map((turns, place) => {
    const observation = afterRandomTurns(turns, turns + place);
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

/** Adds what most Othello programs count too: how many more moves the seat has than the other. */
function weighDiscsAndMoves(state: Othello, seat: string): number {
  const movesOf = (toMove: number): number => othello.legalCommands({ ...state, toMove }, seat).length;
  return weighDiscs(state, seat) + 5 * (movesOf(1) - movesOf(-1)) * (seat === 'black' ? 1 : -1);
}

function match(evaluation: string, evaluate: typeof weighDiscs): Row {
  const bots = {
    quiesce: onProcessorTime(alphaBetaBot(othello, { imagine, evaluate, timeMs: TIME_MS })),
    textbook: onProcessorTime(textbookBot(othello, evaluate, { timeMs: TIME_MS })),
  };
  const opened: typeof othello = { ...othello, create: (_config, seed) => afterRandomTurns(OPENING_TURNS, seed) };
  const { quiesce, textbook } = compareBots(opened, { bots, games: GAMES });
  return {
    [`${GAMES} games from random openings, both weighing`]: evaluation,
    'won, lost': `${quiesce.wins}, ${textbook.wins}`,
    'points, with 95% interval': `${Math.round(50 + 50 * quiesce.mean)}% ± ${Math.round(50 * (quiesce.high - quiesce.mean))}`,
    'processor ms a move': bots.quiesce.msAMove().toFixed(1),
    "the textbook's": bots.textbook.msAMove().toFixed(1),
  };
}

export default {
  title:
    'Othello: alphaBetaBot beside a textbook alpha-beta, on the same rules and evaluation. Ties may go differently',
  cases: [toDepth(4), toDepth(6), { ...toDepth(12, [48, 48, 48, 48]), name: 'a decision, 12 turns to the end' }],
  report: () => [[match('discs', weighDiscs), match('discs and moves', weighDiscsAndMoves)]],
} satisfies Suite;
