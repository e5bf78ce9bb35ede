/** A game with a large view. Each move changes one card, moves another and adds a line at the front of a log. */
import { createRandom, type GameDefinition, randomInt } from 'quiesce';

export const SEATS = ['a', 'b', 'c', 'd'];

export interface Deal {
  cards: number;
  /** Whether each move deals new cards instead, so that no delta pays. */
  redeals: boolean;
}

interface Card {
  id: number;
  name: string;
  attack: number;
  health: number;
  isTapped: boolean;
  text: string;
}

interface Table extends Deal {
  moves: number;
  log: string[];
  zones: Card[][];
}

const WORDS = ['draw', 'discard', 'flying', 'target', 'creature', 'until', 'damage', 'heal', 'each', 'your', 'spell'];

function deal(cards: number, seed: number): Card[][] {
  const random = createRandom(seed);
  const words = (count: number): string =>
    Array.from({ length: count }, () => WORDS[randomInt(random, 0, WORDS.length - 1)]).join(' ');
  const card = (): Card => ({
    id: randomInt(random, 0, 999_999),
    name: words(2),
    attack: randomInt(random, 0, 9),
    health: randomInt(random, 1, 9),
    isTapped: false,
    text: words(6),
  });
  return SEATS.map(() => Array.from({ length: cards / SEATS.length }, card));
}

export const cards: GameDefinition<Deal, Table, object, number> = {
  id: 'cards',
  version: '1',
  create: (config) => ({ ...config, moves: 0, log: [], zones: deal(config.cards, 0) }),
  seats: () => SEATS,
  participants: ({ moves }) => [SEATS[moves % SEATS.length]!],
  observe: ({ log, zones }, seat) => ({ seat, log, zones }),
  legalCommands: () => [0],
  isCommandLegal: () => true,
  resolveTurn(table) {
    const move = ++table.moves;
    if (table.redeals) return { ...table, zones: deal(table.cards, move) };
    const [from, to] = [table.zones[move % SEATS.length]!, table.zones[(move + 2) % SEATS.length]!];
    from[(move * 7) % from.length]!.health++;
    const [moved] = from.splice((move * 13) % from.length, 1);
    to.push(moved!);
    table.log = [`move ${move}: ${moved!.name} changed hands`, ...table.log.slice(0, 19)];
    return table;
  },
};
