import fc from 'fast-check';
import { runSettlementCascade } from 'quiesce';

/** A job named `kind:key`, with the jobs it causes. Those are kept out of its payload. */
export function job(name, fields = {}, ...effects) {
  const [kind, key] = name.split(':');
  return { job: { kind, key, ...fields }, effects, way: 'enqueue' };
}

/** The same, to be nested by its cause. */
export const nested = (...parts) => ({ ...job(...parts), way: 'nest' });

/** The trace that the kernel makes of a forest of `job`s. */
export function traceOf(...seeds) {
  const effectsOf = new Map();
  const admit = ({ job, effects }) => (effectsOf.set(job, effects), job);
  const resolve = (job, context) => effectsOf.get(job).forEach((effect) => context[effect.way](admit(effect)));
  return runSettlementCascade({}, seeds.map(admit), resolve, { maxSteps: 1e6 }).trace;
}

export function chainOf(length, way = 'enqueue') {
  const resolve = (_, { step, [way]: next }) => step + 1 < length && next({ kind: 'tick', key: String(step + 1) });
  return runSettlementCascade({}, [{ kind: 'tick', key: '0' }], resolve, { maxSteps: length }).trace;
}

/** The hero steps on a plate and a trap, while a belt runs. */
export const turn = traceOf(
  job('arrival:hero', {}, job('switch:plate', {}, job('gate:east'), job('gate:west')), job('trap:spikes')),
  job('belt:crate', {}, job('arrival:crate')),
);

/** A card hits and then exposes, and deaths are checked afterwards. */
export const nestedTurn = traceOf(job('play:bash', {}, nested('hit:ox', {}, job('deaths:all')), nested('expose:ox')));

/** Two heroes step on one plate, whose switch lights a fuse and a lamp that was already seeded. */
export const fullTurn = (() => {
  const plate = (by) => ({ kind: 'switch', key: 'plate', policy: 'coalesce', by });
  const lamp = { kind: 'lamp', key: 'hall', policy: 'once' };
  const resolve = ({ kind, key }, { enqueue, defer }) => {
    if (kind === 'arrival') enqueue(plate(key));
    if (kind !== 'switch') return;
    defer({ kind: 'fuse', key: 'keg' });
    enqueue(lamp);
    enqueue({ kind: 'gate', key: 'east' });
  };
  const seeds = [{ kind: 'arrival', key: 'knight' }, { kind: 'arrival', key: 'rogue' }, lamp, lamp];
  return runSettlementCascade({}, seeds, resolve, { maxSteps: 10, trace: 'full' }).trace;
})();

const anyFields = fc.record(
  {
    priority: fc.constantFrom(0, 1, Infinity),
    policy: fc.constantFrom('repeat', 'coalesce', 'once'),
    amount: fc.constantFrom(1, [1], [2], { deep: [1] }),
  },
  { requiredKeys: [] },
);

/** Few names, so that ties and repeats are common. Each job's cause is an earlier job, or none. */
export const anyTrace = fc
  .array(fc.tuple(fc.constantFrom('a:x', 'a:y', 'b:x'), anyFields, fc.nat(), fc.constantFrom(job, job, nested)), {
    maxLength: 30,
    size: 'max',
  })
  .map((rows) => {
    const nodes = [job('root:')];
    for (const [name, fields, cause, make] of rows) {
      const node = make(name, structuredClone({ ...fields }));
      nodes[cause % nodes.length].effects.push(node);
      nodes.push(node);
    }
    return traceOf(...nodes[0].effects);
  });
