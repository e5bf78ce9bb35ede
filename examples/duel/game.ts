import { canonicalJson, createRandom, type GameDefinition } from 'quiesce';
import { act, settle, type Trace } from './effects.js';
import { type Board, type Card, deal, foeOf, LANES, type Seat, SEATS, type Table } from './table.js';

export type Move = { card: Card; lane: number } | 'pass';

/** The board and one's own hand. The other hand always has three cards. */
export interface View {
  board: Board;
  hand: Card[];
  deckSize: number;
}

function legalMoves({ board, hands }: Table): Move[] {
  const free = LANES.filter((lane) => !board.sides[board.toMove].lanes[lane]);
  const cards = [...new Set(hands[board.toMove])];
  return [...cards.flatMap((card) => free.map((lane) => ({ card, lane }))), 'pass'];
}

/** A remote command may be any JSON, so it is compared by value with the listed ones. */
function isLegal(table: Table, command: unknown): boolean {
  const text = canonicalJson(command);
  return legalMoves(table).some((move) => canonicalJson(move) === text);
}

/** Plays one turn in place. It has two cascades, so that the card's chain has ended before anything strikes. */
export function playTurn({ board, hands, deck }: Table, move: Move): Trace[] {
  const seat = board.toMove;
  const traces: Trace[] = [];
  // A pass draws too, and burns the card, so that every game ends.
  const drawn = deck.splice(0, 1);
  if (move !== 'pass') {
    hands[seat].splice(hands[seat].indexOf(move.card), 1, ...drawn);
    board.played.push(move.card);
    traces.push(settle(board, [act('play', { seat, lane: move.lane }, move.card)]));
  }
  const strikes = board.sides[seat].lanes.flatMap((creature, lane) =>
    creature ? [act('strike', { seat, lane }, creature.card)] : [],
  );
  traces.push(settle(board, strikes));
  board.toMove = foeOf(seat);
  return traces;
}

const isOver = ({ board, deck }: Table): boolean =>
  deck.length === 0 || SEATS.some((seat) => board.sides[seat].life <= 0);

export const duel: GameDefinition<undefined, Table, View, Move> = {
  id: 'duel',
  version: '1',
  create: (_config, seed) => deal(createRandom(seed)),
  seats: () => SEATS,
  participants: (table) => (isOver(table) ? [] : [table.board.toMove]),
  observe: ({ board, hands, deck }, seat: Seat) => ({ board, hand: hands[seat], deckSize: deck.length }),
  legalCommands: legalMoves,
  isCommandLegal: (table, _seat, command) => isLegal(table, command),
  resolveTurn(table, intents) {
    for (const { command } of intents) playTurn(table, command);
    return table;
  },
  defaultCommand: () => 'pass',
  scores({ board: { sides } }) {
    const lead = Math.sign(sides.north.life - sides.south.life);
    return { north: lead, south: -lead };
  },
};
