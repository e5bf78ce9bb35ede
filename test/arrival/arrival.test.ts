import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { resolveArrival } from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { thrownBy } from '../support.js';
import { priorities, scrambled, texts, times } from '../settlement/helpers.js';

const rule = (id, fields = {}) => ({ id, apply() {}, ...fields });
const arrive = (rules) => resolveArrival({}, 'a1', rules, []);

function modelArrival(state, arrival, rules, events) {
  const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
  return rules
    .toSorted((a, b) => compare(a.priority ?? 0, b.priority ?? 0) || compare(a.id, b.id))
    .filter((rule) => (rule.applies?.(state, arrival) ?? true) && (rule.apply(state, arrival, events), true))
    .map(({ id }) => id);
}

/** Whether a rule applies depends on every rule that ran before it. */
function expectModel(rules) {
  const outcome = (resolve) => {
    const [state, events] = [{ sum: 0 }, []];
    return { ran: resolve(state, 1, rules, events), state, events };
  };
  expect(outcome(resolveArrival)).toEqual(outcome(modelArrival));
}

const ids = fc.oneof(fc.constantFrom('a', 'b'), texts);
const anyRule = fc.tuple(ids, priorities, fc.nat(999), fc.boolean()).map(([id, priority, mark, picky]) => ({
  id,
  priority,
  applies: picky ? (state, arrival) => (state.sum + arrival + mark) % 3 > 0 : undefined,
  apply: (state, _, events) => events.push((state.sum += mark)),
}));

describe('resolveArrival', () => {
  it('runs rules by priority, then id, then position', () => {
    const events = [];
    const noting = (id, note, priority) => rule(id, { priority, apply: (_, __, out) => out.push(note) });
    const rules = [noting('a', 'last', 1), noting('b', 'first b'), noting('b', 'second b'), noting('B', 'capital')];
    expect(resolveArrival({}, 'a1', Object.freeze(rules), events)).toEqual(['B', 'b', 'b', 'a']);
    expect(events).toEqual(['capital', 'first b', 'second b', 'last']);
  });

  it('asks each rule just before it would run', () => {
    const rules = [
      rule('door', { applies: (hero) => hero.hasKey }),
      rule('key', { priority: -1, apply: (hero) => (hero.hasKey = true) }),
      rule('knock', { applies: (hero) => !hero.hasKey }),
    ];
    expect(resolveArrival({ hasKey: false }, 'a1', rules, [])).toEqual(['key', 'door']);
  });

  it('calls both functions as methods', () => {
    const spied = rule('a', { applies: vi.fn(() => true), apply: vi.fn(() => null) });
    resolveArrival('state', 'a1', [spied], ['earlier']);
    expect([spied.applies.mock.calls, spied.apply.mock.calls]).toEqual([
      [['state', 'a1']],
      [['state', 'a1', ['earlier']]],
    ]);
    for (const { mock } of [spied.applies, spied.apply]) expect(mock.contexts[0]).toBe(spied);
  });

  it('takes any truthy answer for yes, and returns a new array each time', () => {
    expect(arrive([0, 1, null, {}, undefined].map((answer, n) => rule(`${n}`, { applies: () => answer })))).toEqual([
      '1',
      '3',
    ]);
    arrive([]).push('mine');
    expect(arrive([])).toEqual([]);
  });

  it('agrees with the model on any rules', () => {
    fc.assert(fc.property(fc.array(anyRule, { maxLength: 40, size: 'max' }), expectModel));
  });

  // Sorting changes method after 8 rules.
  it.each([7, 8, 9, 16, 17, 1000])('sorts %i rules from any start', (size) => {
    const rules = times(size, (n) => rule(`${1000 + (n >> 1)}`, { apply: (_, __, events) => events.push(n) }));
    for (const start of [rules, rules.toReversed(), scrambled(rules)]) expectModel(start);
  });

  // Sorted by insertion, these would take many minutes.
  it('copes with 300,000 rules in reverse', () => {
    const ids = times(300_000, (n) => `${1e6 + n}`);
    expect(arrive(ids.toReversed().map((id) => rule(id))).join()).toBe(ids.join());
  });
});

describe('a remembered order', () => {
  const change = fc.oneof(
    ids.map((id) => (rules, at) => (rules[at].id = id)),
    priorities.map((priority) => (rules, at) => (rules[at].priority = priority)),
    anyRule.map((other) => (rules, at) => (rules[at] = { ...other, id: rules[at].id, priority: rules[at].priority })),
    anyRule.map((other) => (rules, at) => Object.assign(rules[at], { applies: other.applies, apply: other.apply })),
    anyRule.map((other) => (rules) => rules.push(other)),
    fc.constant((rules) => rules.pop()),
    fc.constant((rules) => rules.reverse()),
  );

  it('follows any change to its array', () => {
    fc.assert(
      fc.property(fc.array(anyRule, { minLength: 1 }), change, fc.nat(), (rules, change, at) => {
        expectModel(rules);
        change(rules, at % rules.length);
        expectModel(rules);
      }),
    );
  });

  it('is never that of another list, among many that share their rules and change in turn', () => {
    const picks = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 12, size: 'max' });
    const turns = fc.array(fc.tuple(fc.nat(), fc.option(change, { freq: 2 })), { maxLength: 40, size: 'max' });
    fc.assert(
      fc.property(fc.array(anyRule, { minLength: 1 }), picks, turns, (shared, picks, turns) => {
        const lists = picks.map((places) => [0, ...places].map((place) => shared[place % shared.length]));
        for (const [at, change] of turns) {
          const rules = lists[at % lists.length];
          if (rules.length > 0) change?.(rules, at % rules.length);
          expectModel(rules);
        }
      }),
    );
  });

  it('holds for the whole call, while a nested call sees the change', () => {
    const [b, c] = [rule('b'), rule('c')];
    let nested;
    const meddle = () => {
      rules.splice(0, 1, rule('d'));
      Object.assign(c, { id: 'z', priority: -1 });
      nested = arrive(rules);
    };
    const rules = [rule('a', { apply: meddle }), b, c];
    expect([arrive(rules), nested]).toEqual([
      ['a', 'b', 'c'],
      ['z', 'b', 'd'],
    ]);
  });

  it('does not touch the rules of an earlier call', () => {
    const draft = Proxy.revocable(rule('a'), {});
    arrive([draft.proxy]);
    draft.revoke();
    expect(arrive([rule('b')])).toEqual(['b']);
  });

  it('does not hide a priority that has gone bad', () => {
    const rules = [rule('a')];
    arrive(rules);
    rules[0].priority = null;
    expect(() => arrive(rules)).toThrow('has priority null');
  });
});

describe('misuse', () => {
  it.each([
    [rule(7), 'arrival rule at index 1 has id 7; use a string'],
    [rule(undefined), 'arrival rule at index 1 has id undefined; use a string'],
    [rule(['a']), 'arrival rule at index 1 has id an array; use a string'],
    [rule('trap', { priority: NaN }), 'arrival rule "trap" at index 1 has priority NaN; use a number'],
    [rule('trap', { priority: '1' }), 'arrival rule "trap" at index 1 has priority "1"; use a number'],
    [rule('trap', { applies: true }), 'arrival rule "trap" at index 1 has applies true; use a function'],
    [{ id: 'trap' }, 'arrival rule "trap" at index 1 has apply undefined; use a function'],
    [{ id: '\n\u009b' }, 'arrival rule "\\u{a}\\u{9b}" at index 1 has apply undefined; use a function'],
    [
      { id: 'x'.repeat(99) },
      `arrival rule "${'x'.repeat(30)}…${'x'.repeat(30)}" at index 1 has apply undefined; use a function`,
    ],
    [null, 'arrival rule at index 1 must be an object, but is null'],
  ])('refuses bad rule %# before any rule runs', (bad, message) => {
    const first = rule('a', { apply: vi.fn() });
    expect(thrownBy(() => arrive([first, bad]))).toStrictEqual(new TypeError(message));
    expect(first.apply).not.toHaveBeenCalled();
  });

  it('refuses rules that are not an array', () => {
    expect(thrownBy(() => arrive(new Set([rule('a')])))).toStrictEqual(
      new TypeError('arrival rules must be an array, but is a Set'),
    );
  });

  it.each(['applies', 'apply'])(
    'refuses a promise from %s, and leaves no unhandled rejection behind',
    async (method) => {
      for (const late of [() => Promise.reject(new Error('late')), () => ({ then() {} })]) {
        expect(thrownBy(() => arrive([rule('trap', { [method]: late })]))).toStrictEqual(
          new TypeError(`arrival rule "trap" at index 0 returned a promise from ${method}; rules must be synchronous`),
        );
      }
      await setImmediate();
    },
  );
});
