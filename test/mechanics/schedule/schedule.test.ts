import fc from 'fast-check';
import { produce } from 'immer';
import { createRandom, createSchedule, defineVerb, randomInt, refuse } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { heapUsed } from '../../settlement/heap.js';

const walk = defineVerb({
  check: (_, by) => (by === 0 ? 'nowhere' : undefined),
  plan(world, by, actor) {
    const to = (world.at[actor] ?? 0) + by * randomInt(world.random, 1, 2);
    return to < 0 ? refuse('wall') : { to };
  },
  apply(world, { to }, actor) {
    world.at[actor] = to;
    world.log.push(`${actor} to ${to}`);
  },
});
const wait = defineVerb({ plan() {}, apply() {} });
const guards = {
  id: 'guards',
  run(world) {
    if (world.cursed) throw new Error('cursed');
    world.log.push('guards');
  },
};
const traps = { id: 'traps', run: (world) => world.log.push('traps') };
const schedule = createSchedule({ verbs: { walk, wait }, steps: [guards, traps] });
const newWorld = (seed = 1) => ({ at: {}, log: [], cursed: false, random: createRandom(seed) });
const waiting = (actor) => ({ actor, verb: 'wait' });

function outcomeOf(call) {
  try {
    return call();
  } catch (error) {
    return /already has a plan|cursed|not been called/.exec(error.message)?.[0] ?? error;
  }
}

/** The contract, for one world, written as plainly as can be. */
function modelOf(world) {
  let plans = [];
  let wasAsked = false;
  return {
    check: ({ input }) => (input === 0 ? 'nowhere' : undefined),
    queue({ actor, input }) {
      wasAsked = true;
      if (plans.some((each) => each.actor === actor)) return 'already has a plan';
      if (input === 0) return { spent: false, reason: 'nowhere' };
      const plan = walk.plan(world, input, actor);
      if (!('to' in plan)) return { spent: false, reason: 'wall' };
      plans.push({ actor, plan });
      return { spent: true, plan };
    },
    run() {
      if (!wasAsked) return 'not been called';
      wasAsked = false;
      if (plans.length === 0) return [];
      for (const { actor, plan } of plans) walk.apply(world, plan, actor);
      plans = [];
      if (world.cursed) return 'cursed';
      world.log.push('guards', 'traps');
      return ['actions', 'guards', 'traps'];
    },
  };
}

const actions = fc.record({
  actor: fc.constantFrom('a', 'b', 'c', ''),
  verb: fc.constant('walk'),
  input: fc.integer({ min: -2, max: 2 }),
});

describe('laws', () => {
  it('keeps the worlds on one schedule apart, through refusals and throws', () => {
    const call = fc.tuple(fc.nat(2), fc.constantFrom('queue', 'queue', 'queue', 'check', 'run', 'curse'), actions);
    fc.assert(
      fc.property(fc.array(call, { maxLength: 60, size: 'max' }), (calls) => {
        const [worlds, twins] = [[0, 1, 2].map(newWorld), [0, 1, 2].map(newWorld)];
        const models = twins.map(modelOf);
        for (const [index, method, action] of calls) {
          if (method === 'curse') twins[index].cursed = worlds[index].cursed = !worlds[index].cursed;
          else expect(outcomeOf(() => schedule[method](worlds[index], action))).toEqual(models[index][method](action));
          expect(worlds).toEqual(twins);
        }
      }),
    );
  });

  it('plays a turn as queue and run would', () => {
    const turns = fc.array(fc.uniqueArray(actions, { selector: ({ actor }) => actor }));
    fc.assert(
      fc.property(turns, (batches) => {
        const [world, twin] = [newWorld(), newWorld()];
        const model = modelOf(twin);
        for (const batch of batches) {
          const answers = batch.map((action) => ({ actor: action.actor, reason: model.queue(action).reason }));
          const spent = batch.length > 0 && model.run().length > 0;
          expect(schedule.play(world, batch)).toStrictEqual({
            spent,
            refused: answers.filter(({ reason }) => reason !== undefined),
            results: spent ? { guards: undefined, traps: twin.log.length } : {},
          });
          expect(world).toEqual(twin);
        }
      }),
    );
  });

  it('changes nothing in check, and nothing but the dice in queue', () => {
    fc.assert(
      fc.property(fc.integer(), actions, (seed, action) => {
        const world = newWorld(seed);
        schedule.check(world, action);
        expect(world).toEqual(newWorld(seed));
        schedule.queue(world, action);
        expect({ ...world, random: null }).toEqual({ ...newWorld(seed), random: null });
      }),
    );
  });
});

describe('a turn', () => {
  it('applies plans in queue order, then runs the steps in theirs', () => {
    const world = newWorld();
    const plans = ['z', 'a'].map((actor) => schedule.queue(world, { actor, verb: 'walk', input: 10 }).plan);
    expect(schedule.run(world)).toEqual(['actions', 'guards', 'traps']);
    expect(world.log).toEqual([`z to ${plans[0].to}`, `a to ${plans[1].to}`, 'guards', 'traps']);
  });

  it('moves no guard after a refusal, and lets that actor try again', () => {
    const world = newWorld();
    expect(schedule.queue(world, { actor: 'a', verb: 'walk', input: -1 })).toEqual({ spent: false, reason: 'wall' });
    expect([schedule.run(world), world.log]).toEqual([[], []]);
    expect(schedule.queue(world, waiting('a')).spent).toBe(true);
  });

  it('may be played whole after a refusal in queue', () => {
    const world = newWorld();
    schedule.queue(world, { actor: 'a', verb: 'walk', input: 0 });
    expect(schedule.play(world, [waiting('a')]).spent).toBe(true);
    expect(() => schedule.run(world)).toThrow('since its last turn');
  });

  it.each([undefined, null, 0, '', false, { reason: 'wall', spent: false }])('takes %j as a plan', (plan) => {
    const applied = [];
    const { queue, run } = createSchedule({ verbs: { act: { plan: () => plan, apply: (_, it) => applied.push(it) } } });
    const world = {};
    expect(queue(world, { actor: 0, verb: 'act' })).toEqual({ spent: true, plan });
    expect([run(world), applied]).toEqual([['actions'], [plan]]);
  });

  it('takes an empty string as a reason, and null as none', () => {
    const act = { check: (_, input) => input, plan: () => refuse(''), apply() {} };
    const { check, queue } = createSchedule({ verbs: { act } });
    expect(['', null].map((input) => check({}, { actor: 'a', verb: 'act', input }))).toEqual(['', undefined]);
    expect(queue({}, { actor: 'a', verb: 'act', input: null })).toEqual({ spent: false, reason: '' });
  });

  it('refuses to run a copy, or on another schedule, and keeps the plans', () => {
    const world = newWorld();
    schedule.queue(world, waiting('a'));
    for (const copy of [{ ...world }, structuredClone(world)]) {
      expect(() => schedule.run(copy)).toThrow('plans are not copied or saved with a state');
    }
    expect(() => createSchedule({ verbs: { wait } }).run(world)).toThrow('queue has not been called');
    expect(schedule.run(world)).toHaveLength(3);
  });

  it('lets a step check on its own world, and play a whole turn on another', () => {
    const seen = [];
    const peek = (world) => {
      if (world.imagined) return;
      const copy = { ...structuredClone(world), imagined: true };
      nested.queue(copy, waiting('a'));
      seen.push(nested.run(copy), nested.check(world, { actor: 'a', verb: 'walk', input: 0 }));
      expect(() => nested.run(world)).toThrow('inside run');
    };
    const nested = createSchedule({ verbs: { walk, wait }, steps: [{ id: 'peek', run: peek }] });
    const world = newWorld();
    nested.queue(world, waiting('a'));
    nested.run(world);
    expect([seen, nested.play(world, []).refused]).toEqual([[['actions', 'peek'], 'nowhere'], []]);
  });

  it('calls verbs and steps as methods, and is not changed by its options or results changing', () => {
    const world = newWorld();
    const record = function () {
      world.log.push(this.id);
    };
    const steps = [{ id: 'step', run: record }];
    const own = createSchedule({ verbs: { act: { id: 'verb', check: record, plan: record, apply: record } }, steps });
    steps.pop();
    for (let turn = 0; turn < 2; turn++) {
      own.queue(world, { actor: 'a', verb: 'act' });
      expect(own.run(world).splice(0)).toEqual(['actions', 'step']);
    }
    expect(world.log.slice(4)).toEqual(['verb', 'verb', 'verb', 'step']);
  });
});

describe('play', () => {
  it('keeps the result of a step of any id', () => {
    const { play } = createSchedule({ verbs: { wait }, steps: [{ id: '__proto__', run: () => [1] }] });
    expect(Object.entries(play({}, [waiting('a')]).results)).toEqual([['__proto__', [1]]]);
  });

  it('takes no more memory for a step whose id is a number', () => {
    const { play } = createSchedule({ verbs: { wait }, steps: [{ id: '999', run: () => 1 }] });
    const before = heapUsed();
    const turns = Array.from({ length: 2000 }, () => play({}, [waiting('a')]));
    // With a slot for each number up to the id, it would be 8,000.
    expect((heapUsed() - before) / turns.length).toBeLessThan(1000);
  });

  it('refuses to start while plans are queued, and keeps them', () => {
    const world = newWorld();
    schedule.queue(world, waiting('a'));
    expect(() => schedule.play(world, [waiting('b')])).toThrow('play was called while plans are queued');
    expect(schedule.run(world)).toHaveLength(3);
  });

  it.each([
    [waiting('a'), 'actor "a" already has a plan'],
    [{ actor: 'b', verb: 'fly' }, 'unknown verb "fly"'],
  ])('applies and keeps no plan when a later action is %j', (action, message) => {
    const world = newWorld();
    expect(() => schedule.play(world, [{ actor: 'a', verb: 'walk', input: 1 }, action])).toThrow(message);
    expect([schedule.play(world, []).spent, world.at]).toEqual([false, {}]);
  });
});

describe('drafts', () => {
  const lost = /verb "wait" was queued on a draft that has since been revoked.*use play/;
  const fresh = () => createSchedule({ verbs: { walk, wait } });

  it('plays a turn on one, and may queue and run within one', () => {
    const action = { actor: 'a', verb: 'walk', input: 1 };
    const expected = newWorld();
    schedule.play(expected, [action]);
    expect(produce(newWorld(), (draft) => void schedule.play(draft, [action]))).toEqual(expected);
    expect(produce(newWorld(), (draft) => void (schedule.queue(draft, action), schedule.run(draft)))).toEqual(expected);
  });

  it.each([
    ['check', waiting('a')],
    ['queue', waiting('a')],
    ['run', undefined],
    ['play', []],
  ])('reports plans that were left on them from the next %s, once', (method, argument) => {
    const own = fresh();
    const { first } = produce({ first: newWorld(), second: newWorld() }, (draft) => {
      for (const world of Object.values(draft)) own.queue(world, waiting('a'));
    });
    expect(() => produce(first, (draft) => void own[method](draft, argument))).toThrow(lost);
    expect(own.play(newWorld(), []).spent).toBe(false);
  });

  it("reports one behind other worlds' turns, and keeps their plans", () => {
    const own = fresh();
    const others = Array.from({ length: 20 }, () => newWorld());
    for (const other of others.slice(1)) own.queue(other, waiting('a'));
    produce(newWorld(), (draft) => {
      own.queue(draft, waiting('a'));
      for (let turn = 0; turn < 20; turn++) own.play(newWorld(), [waiting('a')]);
      own.queue(others[0], waiting('a'));
    });
    expect(() => own.run(others[0])).toThrow(lost);
    expect(others.map(own.run)).toEqual(others.map(() => ['actions']));
    for (const other of others) expect(() => own.run(other)).toThrow('since its last turn');
  });

  it('has nothing to report after a refusal', () => {
    const own = fresh();
    produce(newWorld(), (draft) => void own.queue(draft, { actor: 'a', verb: 'walk', input: 0 }));
    expect(own.play(newWorld(), []).spent).toBe(false);
  });
});

describe('misuse', () => {
  it('finds a second plan among any number of actors, and keeps the first', () => {
    const world = newWorld();
    const actors = Array.from({ length: 40 }, (_, index) => (index % 2 ? index : { index }));
    for (const actor of actors) schedule.queue(world, waiting(actor));
    for (const actor of actors) expect(() => schedule.queue(world, waiting(actor))).toThrow('already has a plan');
    expect(schedule.run(world)).toHaveLength(3);
  });

  /** One turn of a schedule in which one hook misbehaves, the first time only. */
  function sabotage(hook, misbehave) {
    const world = {};
    let armed = true;
    const at = (name) => () => {
      if (name !== hook || !armed) return;
      armed = false;
      return misbehave(own, world);
    };
    const act = { check: at('check'), plan: at('plan'), apply: at('apply') };
    const own = createSchedule({ verbs: { act }, steps: [{ id: 'late', run: at('run') }] });
    const turn = () => (own.queue(world, { actor: 'a', verb: 'act' }), own.run(world));
    return { turn, play: () => own.play(world, [{ actor: 'a', verb: 'act' }]) };
  }
  const fail = () => {
    throw new Error('mine');
  };

  describe.each([
    ['check', 'verb "act"', 'queue'],
    ['plan', 'verb "act"', 'queue'],
    ['apply', 'verb "act"', 'run'],
    ['run', 'step "late"', 'run'],
  ])('inside %s', (hook, owner, outer) => {
    it.each([
      ['mine', fail],
      [`${owner}: ${hook} returned a promise`, async () => {}],
      [`queue was called from inside ${outer}`, (own, world) => own.queue(world, { actor: 'b', verb: 'act' })],
      [`run was called from inside ${outer}`, (own, world) => own.run(world)],
      [`play was called from inside ${outer}`, (own, world) => own.play(world, [])],
    ])('throws "%s", and leaves the queue empty and usable', (message, misbehave) => {
      const { turn } = sabotage(hook, misbehave);
      expect(turn).toThrow(message);
      expect(turn()).toEqual(['actions', 'late']);

      const { play } = sabotage(hook, misbehave);
      expect(play).toThrow(message.replace(`inside ${outer}`, 'inside play'));
      expect(play().spent).toBe(true);
    });
  });

  it.each([
    [() => schedule.queue({}, { actor: 'a', verb: 'fly' }), 'unknown verb "fly"; this schedule has "walk", "wait"'],
    [() => schedule.check({}, { actor: 'a', verb: 'constructor' }), 'unknown verb "constructor"'],
    [() => schedule.check({}, null), 'unknown verb undefined'],
    [() => schedule.queue({}, { verb: 'wait' }), 'action "wait" needs an actor'],
    [() => schedule.queue({}, waiting(NaN)), 'action "wait" needs an actor, but has NaN'],
    [() => schedule.queue(undefined, waiting('a')), 'queue state must be an object, but is undefined'],
    [() => schedule.play({}, waiting('a')), 'play actions must be an array, but is an object'],
    [() => schedule.run(3), 'run state must be an object, but is 3'],
    [() => sabotage('check', () => true).turn(), 'verb "act": check returned true; return a string to refuse'],
    [() => sabotage('apply', () => refuse('late')).turn(), 'verb "act": apply returned a refusal'],
    [() => refuse(), 'refuse reason must be a string'],
    [() => createSchedule({}), 'schedule verbs must be an object of verbs by name, but is undefined'],
    [() => createSchedule({ verbs: {}, step: [guards] }), 'createSchedule has no option "step"'],
    [() => createSchedule({ verbs: [wait] }), 'but is an array'],
    [() => createSchedule({ verbs: { wait: { plan() {} } } }), 'verb "wait": apply must be a function'],
    [() => createSchedule({ verbs: { wait: { ...wait, check: true } } }), 'verb "wait": check must be a function'],
    [() => createSchedule({ verbs: {}, steps: { guards } }), 'schedule steps must be an array, but is an object'],
    [() => createSchedule({ verbs: {}, steps: [guards, () => {}] }), 'schedule steps[1].id must be a string'],
    [() => createSchedule({ verbs: {}, steps: [{ id: 'x' }] }), 'step "x": run must be a function'],
    [() => createSchedule({ verbs: {}, steps: [guards, guards] }), 'duplicate step id "guards"'],
    [() => createSchedule({ verbs: {}, steps: [{ ...guards, id: 'actions' }] }), 'the queued plans run under that id'],
  ])('%# says what is wrong', (call, message) => expect(call).toThrow(message));
});
