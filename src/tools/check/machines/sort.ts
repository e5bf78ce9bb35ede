/** Every stable sort gives one order for a consistent comparator. For any other, the order is the engine's own. */
import { HOME, type Machine, type OtherMachine, type StandIn, type Vary } from './machine.js';

type Compare = (a: unknown, b: unknown) => number;

export function sortStandIns(vary: Vary): StandIn[] {
  const engines: OtherMachine[] = [
    {
      ...HOME,
      sortsOtherwise: true,
      where: 'on an engine that compares the items in another order',
      cure: 'A comparator must return a number that is negative, zero or positive, as a - b is, and agree with itself. To mix a list, use shuffle.',
    },
  ];
  const sort = (call: string, list: unknown[], compare: Compare): unknown[] => {
    const sorted = vary(
      call,
      engines,
      (machine) => sortOn(machine, list, compare),
      (a, b) => a.every((item, index) => Object.is(item, b[index])),
    );
    for (let index = 0; index < sorted.length; index++) list[index] = sorted[index];
    return list;
  };
  const holders = [Array.prototype, Object.getPrototypeOf(Int8Array.prototype) as object];
  return holders.flatMap((holder) =>
    ['sort', 'toSorted'].map((key): StandIn => ({
      holder,
      key,
      run(values, self, real) {
        const [compare] = values;
        // The engine keeps holes and `undefined` from a comparator.
        if (typeof compare !== 'function' || Array.prototype.includes.call(self, undefined)) return real(values);
        return sort(key, (key === 'sort' ? self : real([() => 0])) as unknown[], compare as Compare);
      },
    })),
  );
}

/** The other way works from the far end, so it pairs other items and asks about each pair the other way round. */
function sortOn({ sortsOtherwise }: Machine, list: readonly unknown[], compare: Compare): unknown[] {
  const items = Array.from(list);
  return sortsOtherwise ? mergeSort(items.reverse(), compare, -1).reverse() : mergeSort(items, compare, 1);
}

function mergeSort(items: unknown[], compare: Compare, direction: number): unknown[] {
  const { length } = items;
  for (let run = 1; run < length; run *= 2) {
    const runs = items.slice();
    for (let start = 0; start + run < length; start += 2 * run) {
      const [middle, end] = [start + run, Math.min(start + 2 * run, length)];
      for (let place = start, left = start, right = middle; left < middle; place++) {
        const isRightFirst = right < end && direction * compare(runs[left], runs[right]) > 0;
        items[place] = runs[isRightFirst ? right++ : left++];
      }
    }
  }
  return items;
}
