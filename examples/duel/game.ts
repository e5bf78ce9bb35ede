import { canonicalJson, createRandom, type GameDefinition } from 'quiesce';
import { act, type Job, type Outcome, resume, settle, type Trace } from './effects.js';
import { type Board, type Card, deal, foeOf, LANES, type Seat, SEATS, type Table } from './table.js';

/** `target` answers a question. */
export type Move = { card: Card; lane: number } | 'pass' | { target: number };

/** The board and one's own hand. The other hand always has three cards. */
export interface View {
  board: Board;
  hand: Card[];
  deckSize: number;
}

function legalMoves({ board, hands }: Table): Move[] {
  if (board.question) return board.question.lanes.map((target) => ({ target }));
  const free = LANES.filter((lane) => !board.sides[board.toMove].lanes[lane]);
  const cards = [...new Set(hands[board.toMove])];
  return [...cards.flatMap((card) => free.map((lane) => ({ card, lane }))), 'pass'];
}

/** A remote command may be any JSON, so it is compared by value with the listed ones. */
function isLegal(table: Table, command: unknown): boolean {
  const text = canonicalJson(command);
  return legalMoves(table).some((move) => canonicalJson(move) === text);
}

/** Starts the turn's first chain, or goes on with the one that asked. */
function applyMove({ board, hands, deck, paused }: Table, move: Move): Outcome {
  if (move !== 'pass' && 'target' in move) {
    // An answer is legal only while there is a question.
    board.question!.answer = move.target;
    return resume(board, paused!);
  }
  // A pass draws too, and burns the card, so that every game ends.
  const drawn = deck.splice(0, 1);
  if (move === 'pass') return settle(board, []);
  const seat = board.toMove;
  hands[seat].splice(hands[seat].indexOf(move.card), 1, ...drawn);
  board.played.push(move.card);
  return settle(board, [act('play', { seat, lane: move.lane }, move.card)]);
}

const strikes = ({ sides, toMove: seat }: Board): Job[] =>
  sides[seat].lanes.flatMap((creature, lane) => (creature ? [act('strike', { seat, lane }, creature.card)] : []));

/**
 * Plays in place until the turn ends or a question stops it, and returns the chains that have ended. A turn has two
 * cascades, so that the card's chain has ended before anything strikes. Either may pause, and `phase` says which did.
 */
export function playTurn(table: Table, move: Move): Trace[] {
  const { board } = table;
  const traces: Trace[] = [];
  for (let outcome = applyMove(table, move); ; outcome = settle(board, strikes(board))) {
    table.paused = outcome.paused ?? null;
    if (table.paused) return traces;
    if (outcome.steps > 0) traces.push(outcome.trace);
    if (board.phase === 'strike') break;
    board.phase = 'strike';
  }
  board.phase = 'play';
  board.toMove = foeOf(board.toMove);
  return traces;
}

const isOver = ({ board, deck }: Table): boolean =>
  !board.question && (deck.length === 0 || SEATS.some((seat) => board.sides[seat].life <= 0));

export const duel: GameDefinition<undefined, Table, View, Move> = {
  id: 'duel',
  version: '2',
  create: (_config, seed) => deal(createRandom(seed)),
  seats: () => SEATS,
  participants: (table) => (isOver(table) ? [] : [table.board.question?.seat ?? table.board.toMove]),
  observe: ({ board, hands, deck }, seat: Seat) => ({ board, hand: hands[seat], deckSize: deck.length }),
  legalCommands: legalMoves,
  isCommandLegal: (table, _seat, command) => isLegal(table, command),
  resolveTurn(table, intents) {
    for (const { command } of intents) playTurn(table, command);
    return table;
  },
  defaultCommand: ({ board }) => (board.question ? { target: board.question.lanes[0]! } : 'pass'),
  scores({ board: { sides } }) {
    const lead = Math.sign(sides.north.life - sides.south.life);
    return { north: lead, south: -lead };
  },
};
