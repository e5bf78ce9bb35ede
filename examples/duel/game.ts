import { canonicalJson, type CollectedIntent, createRandom, type GameDefinition } from 'quiesce';
import { act, type Job, type Outcome, resolveJob, type Resolver, resume, settle, type Trace } from './effects.js';
import { type Board, type Card, deal, foeOf, LANES, type Seat, SEATS, type Table } from './table.js';

/** `target` answers a question. */
type Play = { card: Card; lane: number } | 'pass' | { target: number };
/** A seat may resign at any time. Only the host plays `flag`, for a seat whose time has run out. */
export type Move = Play | 'resign' | 'flag';

/** The board and one's own hand. The other hand always has three cards. */
export interface View {
  /** Whose view it is. */
  seat: Seat;
  board: Board;
  hand: Card[];
  deckSize: number;
}

const awaited = ({ question, toMove }: Board): Seat => question?.seat ?? toMove;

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
function applyMove({ board, hands, deck, paused }: Table, move: Play, resolve: Resolver): Outcome {
  if (move !== 'pass' && 'target' in move) {
    // An answer is legal only while there is a question.
    board.question!.answer = move.target;
    return resume(board, paused!, resolve);
  }
  // A pass draws too, and burns the card, so that every game ends.
  const drawn = deck.splice(0, 1);
  const seat = board.toMove;
  if (move === 'pass') {
    board.events.push({ kind: 'pass', seat });
    return settle(board, [], resolve);
  }
  hands[seat].splice(hands[seat].indexOf(move.card), 1, ...drawn);
  board.played.push(move.card);
  return settle(board, [act('play', { seat, lane: move.lane }, move.card)], resolve);
}

const strikes = ({ sides, toMove: seat }: Board): Job[] =>
  sides[seat].lanes.flatMap((creature, lane) => (creature ? [act('strike', { seat, lane }, creature.card)] : []));

/**
 * Plays in place until the turn ends or a question stops it, and returns the chains that have ended. A turn has two
 * cascades, so that the card's chain has ended before anything strikes. Either may pause, and `phase` says which did.
 */
function playTurn(table: Table, move: Play, resolve: Resolver): Trace[] {
  const { board } = table;
  const traces: Trace[] = [];
  for (let outcome = applyMove(table, move, resolve); ; outcome = settle(board, strikes(board), resolve)) {
    table.paused = outcome.paused ?? null;
    if (table.paused) return traces;
    if (outcome.steps > 0) traces.push(outcome.trace);
    if (board.phase === 'strike') break;
    board.phase = 'strike';
  }
  board.phase = 'play';
  board.toMove = foeOf(board.toMove);
  board.turn++;
  return traces;
}

/** A chess clock. Each seat's first turn is off it, so that a game can wait for its players to arrive. */
const timeoutMs = ({ board }: Table): number | undefined =>
  board.turn > SEATS.length ? board.sides[awaited(board)].clockMs : undefined;

/** Plays a command in place, in turn or out of it, and returns the chains that have ended. */
export function playIntent(table: Table, intent: CollectedIntent<Move>, resolve: Resolver = resolveJob): Trace[] {
  const { participantId, command, timeLeftMs } = intent;
  const { board } = table;
  // The time is that of the awaited seat, also when the other resigns.
  if (timeLeftMs !== undefined && timeoutMs(table) !== undefined) board.sides[awaited(board)].clockMs = timeLeftMs;
  board.events = [];
  if (command !== 'resign' && command !== 'flag') return playTurn(table, command, resolve);
  board.forfeited = participantId === 'north' ? 'north' : 'south';
  board.events.push({ kind: command, seat: board.forfeited });
  return [];
}

const isOver = ({ board, deck }: Table): boolean =>
  board.forfeited !== null ||
  (!board.question && (deck.length === 0 || SEATS.some((seat) => board.sides[seat].life <= 0)));

/** Who has won, or would if the game ended now. */
export function leader({ forfeited, sides: { north, south } }: Board): Seat | undefined {
  if (forfeited) return foeOf(forfeited);
  if (north.life === south.life) return undefined;
  return north.life > south.life ? 'north' : 'south';
}

export const duel: GameDefinition<undefined, Table, View, Move> = {
  id: 'duel',
  version: '3',
  create: (_config, seed) => deal(createRandom(seed)),
  seats: () => SEATS,
  participants: (table) => (isOver(table) ? [] : [awaited(table.board)]),
  observe: ({ board, hands, deck }, seat: Seat) => ({ seat, board, hand: hands[seat], deckSize: deck.length }),
  legalCommands: legalMoves,
  isCommandLegal: (table, _seat, command) => isLegal(table, command),
  resolveTurn(table, intents) {
    for (const intent of intents) playIntent(table, intent);
    return table;
  },
  legalInterrupts: () => ['resign'],
  resolveInterrupt(table, intent) {
    playIntent(table, intent);
    return table;
  },
  timeoutMs,
  defaultCommand: () => 'flag',
  scores({ board }) {
    const lead = { north: 1, south: -1, nobody: 0 }[leader(board) ?? 'nobody'];
    return { north: lead, south: -lead };
  },
};

/** For stored games of version 2, in which a bomb hit all three lanes at once. */
export const earlierDuel: typeof duel = {
  ...duel,
  version: '2',
  resolveTurn(table, intents) {
    const atOnce: Resolver = (job, context) => resolveJob(job, { ...context, nest: context.enqueue });
    for (const intent of intents) playIntent(table, intent, atOnce);
    return table;
  },
};
