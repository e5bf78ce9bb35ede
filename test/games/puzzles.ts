import type { GameDefinition } from 'quiesce';

type Direction = 'north' | 'east' | 'south' | 'west';
const DIRECTIONS: readonly Direction[] = ['north', 'east', 'south', 'west'];

function beside(cell: number, direction: Direction, width: number): number {
  return cell + (direction === 'north' ? -width : direction === 'south' ? width : direction === 'west' ? -1 : 1);
}

/** A game for one that never ends, in which just what is listed is legal. */
function puzzle<Config, State, Command>(
  id: string,
  rules: {
    create: (config: Config) => State;
    moves: (state: State) => Command[];
    play: (state: State, command: Command) => void;
    clone: (state: State) => State;
  },
): GameDefinition<Config, State, State, Command> {
  return {
    id,
    version: '1',
    create: rules.create,
    participants: () => ['you'],
    observe: (state) => state,
    legalCommands: rules.moves,
    isCommandLegal: (state, _seat, command) =>
      rules.moves(state).some((move) => JSON.stringify(move) === JSON.stringify(command)),
    resolveTurn: (state, intents) => (rules.play(state, intents[0]!.command), state),
    clone: rules.clone,
  };
}

export interface Tiles {
  width: number;
  /** In reading order; 0 is the gap. */
  tiles: number[];
}

/** The sliding puzzle. A command is the cell whose tile slides into the gap. Half of all arrangements can be reached. */
export const slidingTiles = puzzle<Tiles, Tiles, number>('sliding-tiles', {
  create: (config) => config,
  moves({ width, tiles }) {
    const gap = tiles.indexOf(0);
    const cells = [];
    if (gap >= width) cells.push(gap - width);
    if (gap % width > 0) cells.push(gap - 1);
    if (gap % width < width - 1) cells.push(gap + 1);
    if (gap + width < tiles.length) cells.push(gap + width);
    return cells;
  },
  play({ tiles }, cell) {
    tiles[tiles.indexOf(0)] = tiles[cell]!;
    tiles[cell] = 0;
  },
  clone: ({ width, tiles }) => ({ width, tiles: tiles.slice() }),
});

/** The Tower of Hanoi, with this many discs: 3ⁿ states, and 2ⁿ - 1 turns to move them all. */
export const hanoi = puzzle<number, { pegs: number[][] }, { from: number; to: number }>('hanoi', {
  create: (discs) => ({ pegs: [Array.from({ length: discs }, (_, index) => discs - index), [], []] }),
  moves({ pegs }) {
    const moves = [];
    for (let from = 0; from < 3; from++) {
      for (let to = 0; to < 3; to++) {
        if ((pegs[from]!.at(-1) ?? Infinity) < (pegs[to]!.at(-1) ?? Infinity)) moves.push({ from, to });
      }
    }
    return moves;
  },
  play: ({ pegs }, { from, to }) => void pegs[to]!.push(pegs[from]!.pop()!),
  clone: ({ pegs }) => ({ pegs: pegs.map((peg) => peg.slice()) }),
});

export interface Warehouse {
  /** `#` is a wall. It never changes, so copies share it. */
  rows: readonly string[];
  keeper: number;
  crates: { id: string; cell: number }[];
}

/** Crates to push, from a map where `@` is the keeper and `$` a crate. */
export const warehouse = puzzle<string[], Warehouse, Direction>('warehouse', {
  create(rows) {
    const cells = [...rows.join('')];
    const crates = cells.flatMap((sign, cell) => (sign === '$' ? [{ id: `crate${cell}`, cell }] : []));
    return { rows, keeper: cells.indexOf('@'), crates };
  },
  moves({ rows, keeper, crates }) {
    const width = rows[0]!.length;
    const isWall = (cell: number): boolean => rows[Math.floor(cell / width)]![cell % width] === '#';
    const hasCrate = (cell: number): boolean => crates.some((crate) => crate.cell === cell);
    return DIRECTIONS.filter((direction) => {
      const next = beside(keeper, direction, width);
      const beyond = beside(next, direction, width);
      return !isWall(next) && !(hasCrate(next) && (isWall(beyond) || hasCrate(beyond)));
    });
  },
  play(state, direction) {
    const width = state.rows[0]!.length;
    state.keeper = beside(state.keeper, direction, width);
    for (const crate of state.crates)
      if (crate.cell === state.keeper) crate.cell = beside(crate.cell, direction, width);
  },
  clone: ({ rows, keeper, crates }) => ({ rows, keeper, crates: crates.map(({ id, cell }) => ({ id, cell })) }),
});
