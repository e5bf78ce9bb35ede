import { checkGame, createRandom, randomFloat } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { faultOf, on, solo } from './helpers.js';

/** Chance that no stand-in can see, such as a library's own generator. */
const outside = createRandom('outside');
const hiddenRandom = () => randomFloat(outside);

const fail = () => {
  throw new Error('fumbled');
};

describe('chance and clocks', () => {
  it.each([
    ['Math.random in a rule', on('loot', (state) => (state.gold += Math.floor(Math.random() * 6))), 'Math.random()'],
    ['a one-in-a-million branch', on('loot', (state) => Math.random() < 1e-6 && state.gold++), 'Math.random()'],
    [
      'a rare second draw',
      on('loot', (state) => Math.random() > 0.999 && Math.random() < 0.001 && state.gold++),
      'Math.random()',
    ],
    ['Date.now, equal within a millisecond', on('rest', (state) => (state.gold = Date.now())), 'Date.now()'],
    ['a bonus by the day', on('rest', (state) => (state.gold = new Date().getDay())), 'new Date()'],
    [
      'a stopwatch',
      (state) => (state.gold = Math.round((performance.now() - performance.now()) / 1000)),
      'performance.now()',
    ],
  ])('finds %s, and names it', (_, play, source) => {
    const error = faultOf(solo({ play }));
    expect(error.message).toMatch(/^nondeterministic in "solo", seed \d+, turn 0: .*state\.gold is -?\d+, not -?\d+\n/);
    expect(error.message).toContain(source);
    expect(faultOf(solo({ play }), { replay: error.replay }).code).toBe('nondeterministic');
  });

  it.each([
    ['create', { start: () => ({ gold: Date.now() }) }, 'state.gold'],
    ['observe', { observe: () => ({ at: Date.now() }) }, 'observe(state, "hero").at'],
    [
      'legalCommands',
      { legalCommands: () => ['loot', 'rest'].sort(() => Math.random() - 0.5) },
      'legalCommands(state, "hero")[0]',
    ],
  ])('finds it in %s', (_, bug, path) => {
    expect(faultOf(solo(bug))).toMatchObject({ code: 'nondeterministic', message: expect.stringContaining(path) });
  });

  it('lets rules read them where it changes nothing', () => {
    const log = [];
    const play = () =>
      void (log[0] = [Date.now(), new Date().toISOString(), new Date(0) instanceof Date, Math.random()]);
    expect(checkGame(solo({ play }), { games: 5 })).toMatchObject({ games: 5, turns: 60 });
  });

  it('plays many turns of a game that logs the time at each, and still finds a rare draw in it', () => {
    const log = () => void Date.now();
    const turnsOf = (play) => checkGame(solo({ play }), { effort: 0.005 }).turns;
    expect(turnsOf(log)).toBeGreaterThan(turnsOf(() => {}) / 2);
    const start = (seed) => ({ isCursed: randomFloat(createRandom(seed)) < 0.005 });
    const play = (state) => (log(), state.isCursed && state.turn === 5 && Math.random() < 1e-6 && state.gold++);
    expect(faultOf(solo({ start, play })).message).toContain('The rules call Math.random()');
  });

  it('shows the real ones to the invariant, and puts them back, also after a failure', () => {
    const globals = () => [
      Math.random,
      Date,
      Date.now,
      performance.now,
      Object.getOwnPropertyDescriptor(Math, 'random'),
    ];
    const before = globals();
    const invariant = () => Date === before[1] && Math.abs(Date.now() - Date.now()) < 60_000;
    checkGame(solo({ play: () => Date.now() }), { games: 5, invariant });
    faultOf(solo({ play: fail }));
    expect(globals()).toEqual(before);
  });
});

describe('memory outside the state', () => {
  it.each([
    ['an id counter', (count) => ({ play: on('loot', (state) => state.bag.push(count.next++)) })],
    [
      'a counter that create resets',
      (count) => ({ start: () => ((count.next = 0), {}), play: (state) => state.bag.push(count.next++) }),
    ],
    ['a switch', (count) => ({ play: (state) => state.bag.push(count.next++ % 2) })],
    [
      'a counter that matters once in 1,000 calls',
      (count) => ({ play: (state) => ++count.next % 1000 === 0 && state.bag.push(1) }),
    ],
    ['a counter that matters once only', (count) => ({ play: (state) => ++count.next === 500 && state.bag.push(1) })],
    [
      'a template that is changed',
      (_, sword = { worn: false }) => ({
        play: (state, command) =>
          command === 'loot' ? state.bag.push(sword) : state.bag[0] && (state.bag[0].worn = true),
      }),
    ],
  ])('finds %s', (_, plant) => {
    expect(faultOf(solo(plant({ next: 0 })))).toMatchObject({
      code: 'nondeterministic',
      message: expect.stringContaining('state.bag['),
    });
  });

  const key = Symbol('cache');
  const cache = new WeakMap();
  it.each([
    ['under a symbol', ({ bag, turn }) => (bag[key] ??= turn)],
    ['under a name on a list', ({ bag, turn }) => (bag.firstSeen ??= turn)],
    ['by identity', ({ bag, turn }) => cache.set(bag, cache.get(bag) ?? turn).get(bag)],
  ])('finds a stale cache %s', (_, observe) => {
    expect(faultOf(solo({ observe }))).toMatchObject({
      code: 'not_json',
      message: expect.stringContaining('The likely cause is a cache'),
    });
  });

  it("finds a cache that shows one seat another's view", () => {
    const observe = ({ bag }, seat) => cache.set(bag, cache.get(bag) ?? seat).get(bag);
    expect(faultOf(solo({ seats: () => ['hero', 'fan'], observe })).message).toMatch(
      /^not_json .* observe\(state, "fan"\) is "hero", not "fan"\nThe likely cause is a cache/,
    );
  });
});

it.each([
  [
    'a map that create keeps',
    (kept) => ({ start: (seed) => ((kept.prize = seed % 5), {}), play: (state) => (state.gold += kept.prize) }),
    'state.gold',
  ],
  [
    'a map that only a view reads',
    (kept) => ({ start: (seed) => ((kept.map = seed % 5), {}), observe: () => kept.map }),
    'observe(state, "hero")',
  ],
  [
    'the last move, kept for the view',
    (kept) => ({ play: (_, command) => (kept.last = command), observe: ({ turn }) => turn > 0 && kept.last }),
    'observe(state, "hero")',
  ],
])('finds %s in a module variable, which only a second game at the same time shows', (_, plant, path) => {
  const game = solo(plant({}));
  const error = faultOf(game, { games: 3 });
  expect(error).toMatchObject({ code: 'nondeterministic', message: expect.stringContaining(`in play: ${path} is`) });
  expect(faultOf(game, { replay: error.replay }).code).toBe('nondeterministic');
});

describe.each([
  ['Math.random', () => Math.random()],
  ['a source that cannot be watched', hiddenRandom],
])('%s is blamed, and not the law that it happens to break', (_, draw) => {
  const clone = (state) => structuredClone(state);
  it.each([
    ['another state', { clone, play: (state) => draw() < 0.001 && state.gold++ }],
    ['a throw', { play: () => draw() < 0.001 && fail() }],
    ['a frequent throw', { play: () => draw() < 0.3 && fail() }],
    ['NaN', { play: (state) => draw() < 0.001 && (state.gold = NaN) }],
    ['a refusal', { isCommandLegal: () => draw() > 0.001 }],
    ['an empty list', { legalCommands: () => (draw() < 0.001 ? [] : ['rest']) }],
  ])('%s', (_, bug) => {
    for (let seed = 0; seed < 2; seed++) {
      expect(faultOf(solo(bug), { seed, invariant: ({ gold }) => gold === 0 }).code).toBe('nondeterministic');
    }
  });
});

it.each([
  ['Date()', () => Date().slice(0, 15)],
  ['the year', () => new Date().getFullYear()],
])('fails a game that keeps %s, also when its replay is pinned', (_, read) => {
  const game = solo({ play: (state) => (state.when = read()) });
  const { code, replay } = faultOf(game);
  expect([code, faultOf(game, { replay }).code]).toEqual(['nondeterministic', 'nondeterministic']);
});
