import fc from 'fast-check';
import { runSettlementCascade } from 'quiesce';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The same disorder every time. */
export const scrambled = (items) =>
  times(items.length, (index) => index)
    .sort((a, b) => Math.sin(a) - Math.sin(b))
    .map((index) => items[index]);

/** `job('door:east')` is `{ kind: 'door', key: 'east' }`. */
export function job(name, fields = {}) {
  const [kind, key] = name.split(':');
  return { kind, key, ...fields };
}

export const settle = (seeds, resolve = () => {}, options = {}) =>
  runSettlementCascade(null, seeds, resolve, { maxSteps: 1e7, ...options });

/** Each step as `wave kind:key`. */
export const order = ({ trace }) => trace.map(({ wave, job }) => `${wave} ${job.kind}:${job.key}`);

const units = ['a', 'b', 'B', '0', '9', ':', '\n', '\0', 'é', '\uffff', '😀', '\ud83d'];
const prefixes = ['', '', 'unit-', '__proto__', 'world/region/room/'.repeat(8)];

export const texts = fc
  .tuple(fc.constantFrom(...prefixes), fc.string({ unit: fc.constantFrom(...units), maxLength: 3 }))
  .map((parts) => parts.join(''));

export const priorities = fc.oneof(
  fc.constantFrom(undefined, 0, -0, 1, -1, 0.5, Infinity, -Infinity, Number.MAX_VALUE, Number.MIN_VALUE),
  fc.double({ noNaN: true }),
);
