import type { ArrivalRule } from 'quiesce';
import { compare } from '../kernel/compare.js';
import { mix, scrambled, times, type Workload } from '../kernel/workload.js';

type Rule = ArrivalRule<{ sum: number }, number, never>;

const ARRIVALS = 64;

/** Each rule applies to a quarter of the cells. */
function rule(n: number): Rule {
  return {
    id: `rule-${n}`,
    priority: n % 3,
    applies: (_, cell) => ((cell + n) & 3) === 0,
    apply: (state) => void (state.sum = mix(state.sum, n)),
  };
}

function book(size: number, first = 0): Rule[] {
  return scrambled(times(size, (n) => rule(first + n)));
}

/** `setUp` returns the function that gives the rules for a cell. */
function arrivals(name: string, setUp: () => (cell: number) => readonly Rule[]): Workload {
  return {
    name: `${ARRIVALS} arrivals, ${name}`,
    group: 'arrival',
    prepare({ resolveArrival }) {
      const rulesFor = setUp();
      return () => {
        const state = { sum: 0 };
        for (let cell = 0; cell < ARRIVALS; cell++) resolveArrival(state, cell, rulesFor(cell), []);
        return state.sum;
      };
    },
  };
}

function inRotation(count: number, size: number): Workload {
  return arrivals(`${count} ${count === 1 ? 'array' : 'arrays'} of ${size}`, () => {
    const books = times(count, (n) => book(size, n * size));
    return (cell) => books[cell % count]!;
  });
}

function copied(size: number): Workload {
  return arrivals(`a new array of the same ${size} rules`, () => {
    const rules = book(size);
    return () => [...rules];
  });
}

function neverTheSame(size: number): Workload {
  return arrivals(`a new array of ${size} rules out of 5000`, () => {
    const rules = book(5000);
    let first = 0;
    return () => {
      first = (first + 37) % (rules.length - size);
      return rules.slice(first, first + size);
    };
  });
}

export default await compare('arrival', [
  inRotation(1, 1),
  inRotation(1, 320),
  inRotation(3, 4),
  inRotation(6, 6),
  inRotation(8, 12),
  inRotation(20, 6),
  copied(32),
  neverTheSame(3),
  neverTheSame(32),
]);
