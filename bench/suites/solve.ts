import { type GameDefinition, solve } from 'quiesce';
import { vault } from '../../examples/vault/game.js';
import { connectFour } from '../../test/games/connect-four.js';
import { hanoi, slidingTiles, warehouse } from '../../test/games/puzzles.js';
import { liveBytes } from '../bots/memory.js';
import { type Puzzle, searchPlainly } from '../bots/plain-search.js';
import type { Case, Row, Suite } from '../harness/suite.js';

const USUAL = 20_000;
const ROOM = ['##########', '#@       #', '# $  $   #', '#   ##   #', '#  $   $ #', '#        #', '##########'];
const never = (): boolean => false;

type Search = (puzzle: Pick<Puzzle<unknown, unknown>, 'goal' | 'maxStates'>) => number;
type Searches = Record<'quiesce' | 'plain search', Search>;

function searches<Config, State, Command>(
  game: GameDefinition<Config, State, unknown, Command>,
  config: Config,
  key?: (state: State) => unknown,
): Searches {
  const whole: GameDefinition<unknown, State, unknown, Command> = game;
  return {
    quiesce: (puzzle) => solve(whole, { ...puzzle, config, key }).states,
    'plain search': (puzzle) => searchPlainly(game, { ...puzzle, config, ...(key && { key }) }),
  };
}

const puzzles = {
  'sliding tiles': searches(slidingTiles, { width: 4, tiles: [...Array(16).keys()] }),
  hanoi: searches(hanoi, 13),
  crates: searches(warehouse, ROOM),
  'crates, keyed by cells': searches(warehouse, ROOM, ({ keeper, crates }) => [
    keeper,
    ...crates.map(({ cell }) => cell),
  ]),
  'connect four': searches(connectFour, undefined),
  'the vault': searches(vault, { level: 'gallery', seats: ['red'] }),
};

function timed(name: keyof typeof puzzles, maxStates: number): Case {
  const sides = Object.entries(puzzles[name]).map(
    ([side, search]) => [side, () => () => search({ goal: never, maxStates })] as const,
  );
  return {
    name: `${name}, ${maxStates.toLocaleString('en')}`,
    operations: maxStates,
    sides: Object.fromEntries(sides),
  };
}

/** All that is held when the last state is reached, the states that wait included. */
function bytesEach(search: Search, maxStates: number): number {
  const before = liveBytes();
  let count = 0;
  let held = NaN;
  const goal = (): boolean => {
    if (++count === maxStates) held = liveBytes() - before;
    return false;
  };
  search({ goal, maxStates });
  return Math.round(held / maxStates);
}

function memoryRow(name: keyof typeof puzzles, states: number): Row {
  const sides = Object.entries(puzzles[name]).map(([side, search]) => [side, bytesEach(search, states)] as const);
  return { 'bytes a state': `${name}, ${states.toLocaleString('en')}`, ...Object.fromEntries(sides) };
}

const names = Object.keys(puzzles) as (keyof typeof puzzles)[];

export default {
  title: 'Solving, per state visited, up to the number given',
  cases: [
    ...names.map((name) => timed(name, name === 'the vault' ? USUAL / 10 : USUAL)),
    timed('sliding tiles', 10 * USUAL),
    timed('crates', 10 * USUAL),
  ],
  report: () => [
    [
      ...(['sliding tiles', 'hanoi', 'crates'] as const).flatMap((name) => [
        memoryRow(name, USUAL),
        memoryRow(name, 10 * USUAL),
      ]),
      memoryRow('the vault', USUAL),
    ],
  ],
} satisfies Suite;
