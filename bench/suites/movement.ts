import { createRandom, randomInt, shuffle, resolveMovement, type Cell, type Mover, type RandomState } from 'quiesce';
import type { Case, Suite } from '../harness/suite.js';

/** Small calls take turns among several inputs, so that the processor cannot learn one by heart. */
const MOVERS_A_CALL = 4000;

type Part = Mover & { body: string | undefined };
type Step = [from: number, to: number];
type Shape = (size: number, random: RandomState) => Step[];

const steps = (size: number, make: (index: number) => Step): Step[] => Array.from({ length: size }, (_, n) => make(n));

const SHAPES = {
  line: (size) => steps(size, (n) => [n, n + 1]),
  'stopped line': (size) => steps(size, (n) => [n, Math.min(n + 1, size - 1)]),
  ring: (size) => steps(size, (n) => [n, (n + 1) % size]),
  /** Half of a square board is taken, and each mover steps at random or stays. */
  crowd(size, random) {
    const width = Math.ceil(Math.sqrt(2 * size));
    const cells = shuffle(
      random,
      steps(width * width, (n) => [n + width, 0]),
    );
    const ways = [0, 1, -1, width, -width];
    return cells.slice(0, size).map(([from]) => [from, from + ways[randomInt(random, 0, 4)]!]);
  },
} satisfies Record<string, Shape>;

const CELLS = { number: (n: number): Cell => n, string: (n: number): Cell => `${n % 500},${Math.floor(n / 500)}` };

function movement(
  size: number,
  shape: keyof typeof SHAPES,
  cells: keyof typeof CELLS,
  ids: 'sorted' | 'shuffled',
  bodySize?: number,
): Case {
  const boards = Math.ceil(MOVERS_A_CALL / size);
  const quiesce = (): (() => number) => {
    const random = createRandom(size);
    const inputs = Array.from({ length: boards }, (): Part[] => {
      const names = Array.from({ length: size }, (_, n) => `unit${n}`).sort();
      const order = ids === 'sorted' ? names : shuffle(random, names);
      const cellOf = CELLS[cells];
      return SHAPES[shape](size, random).map(([from, to], n) => ({
        id: order[n]!,
        from: cellOf(from),
        to: cellOf(to),
        body: bodySize === undefined ? undefined : `body${Math.floor(n / bodySize)}`,
      }));
    });
    const options = bodySize === undefined ? {} : { bodyOf: ({ body }: Part) => body };
    return () => inputs.reduce((moved, movers) => moved + resolveMovement(movers, options).moved.length, 0);
  };
  const bodies = bodySize === undefined ? '' : `, bodies of ${bodySize}`;
  const name = `${size.toLocaleString('en')} movers, ${shape}, ${cells} cells, ${ids} ids${bodies}`;
  return { name, sides: { quiesce }, operations: boards * size };
}

export default {
  title: 'resolveMovement, for each mover',
  cases: [8, 100, 1000, 100_000].flatMap((size) => [
    movement(size, 'line', 'number', 'sorted'),
    movement(size, 'stopped line', 'string', 'sorted'),
    movement(size, 'ring', 'number', 'shuffled'),
    movement(size, 'crowd', 'number', 'shuffled'),
    movement(size, 'crowd', 'number', 'shuffled', 2),
    movement(size, 'crowd', 'string', 'shuffled'),
  ]),
} satisfies Suite;
