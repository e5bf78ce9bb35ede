/** A large state shares with the one before it what a turn left alone. Nothing else may show that. */
import fc from 'fast-check';
import { freeze, produce } from 'immer';
import {
  createHost,
  createSubmission,
  GameRegistry,
  memoryStore,
  readSession,
  submitToSession,
  verifyReplay,
} from 'quiesce';
import { describe, expect, it } from 'vitest';
import { thrownBy, throughJson } from '../support.js';
import { sit } from './council.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const unit = (id) => ({ id, at: { x: id / 2, path: [1, 2] }, name: `unit ${id}`, seen: id % 2 === 0, aim: null });

const create = () => ({
  round: 0,
  world: { units: times(50, unit), grid: times(30, (y) => times(30, (x) => (x * y) % 3)) },
  byId: Object.fromEntries(times(40, (id) => [id % 8 === 0 ? id : `u${id}`, unit(id)])),
  cells: times(1100, () => 0),
  floors: times(2, () => times(16, unit)),
  log: times(80, (line) => `line ${line} of the "log"`),
});

function containersOf(value, found = []) {
  if (typeof value !== 'object' || value === null) return found;
  found.push(value);
  for (const item of Object.values(value)) if (typeof item === 'object') containersOf(item, found);
  return found;
}
const pick = (items, choice) => items[choice % items.length];

/** Odd choices pick among the large arrays and objects, which would otherwise be rare. */
function placeIn(state, choice) {
  const all = containersOf(state);
  const large = all.filter(
    (holder) => holder === state || holder === state.world || (holder.length ?? Object.keys(holder).length) > 12,
  );
  return pick(choice % 2 === 0 ? all : large, choice >> 1);
}

const define = (holder, key, value) =>
  Object.defineProperty(holder, key, { value, writable: true, enumerable: true, configurable: true });
const set = (make) => (holder, key, choice, state) => define(holder, key, make(holder[key], choice, state));
const remove = (holder, key, count) => (Array.isArray(holder) ? holder.splice(+key, count) : delete holder[key]);
const insert = (holder, key, values) =>
  Array.isArray(holder)
    ? holder.splice(+key, 0, ...values)
    : values.forEach((value, index) => define(holder, index === 0 ? '__proto__' : `${key}+${index}`, value));

const EDITS = {
  nothing: () => {},
  scalar: set((_, choice) => pick([0, -0, 1, 0.5, '1', '', true, false, null], choice)),
  empty: set((_, choice) => pick([[], {}], choice)),
  large: set((_, choice) => pick([times(30, unit), 'x'.repeat(3000), { inner: times(700, () => 7) }], choice)),
  rebuild: set(throughJson),
  otherKind: set((value) => (Array.isArray(value) ? { ...value } : Object.values(value ?? {}))),
  addUndefined: (holder, key) => Array.isArray(holder) || (holder[`${key}?`] = undefined),
  remove: (holder, key) => remove(holder, key, 1),
  removeMany: (holder, key, choice) => remove(holder, key, choice % 40),
  insert: (holder, key, choice) => insert(holder, key, times(1 + (choice % 12), unit)),
  append: (holder, _, choice) => insert(holder, Object.keys(holder).length, [choice]),
  rename(holder, key) {
    if (Array.isArray(holder)) return;
    const entries = Object.entries(holder);
    for (const [name] of entries) delete holder[name];
    for (const [name, value] of entries) define(holder, name === key ? `${key}'` : name, value);
  },
  reorder(holder, key) {
    const value = holder[key];
    if (Array.isArray(holder)) holder.reverse();
    else if (delete holder[key]) define(holder, key, value);
  },
  alias: (holder, key, choice) => define(holder, key, pick(Object.values(holder), choice)),
  everything: (_, __, ___, state) => containersOf(state).forEach((holder) => Array.isArray(holder) && holder.push(1)),
};

function edit(state, [name, place, entry, choice]) {
  const holder = placeIn(state, place);
  EDITS[name](holder, pick(Object.keys(holder), entry) ?? '0', choice, state);
  return state;
}

const RETURNS = {
  itself: (state) => state,
  frozen: (state) => freeze(state, true),
  immer: (state) => produce(state, (draft) => void (draft.round = 1)),
  copy: (state) => structuredClone(state),
  thrown() {
    throw new Error('halfway');
  },
};

const show = (state) => {
  const all = containersOf(state);
  return { text: JSON.stringify(state), aliases: all.length - new Set(all).size };
};

const gameOf = (members = {}) => ({
  id: 'large',
  version: '1',
  create,
  participants: () => ['a'],
  observe: show,
  legalCommands: () => [{ edits: [], returns: 'itself' }],
  isCommandLegal: () => true,
  resolveTurn: (state, [{ command }]) => RETURNS[command.returns](command.edits.reduce(edit, state)),
  ...members,
});

const choice = fc.noBias(fc.nat(9999));
const anyEdit = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), choice, choice, choice);
const anyCommand = (...returns) =>
  fc.record({ edits: fc.array(anyEdit, { maxLength: 2 }), returns: fc.constantFrom(...returns) });
const STILL = { edits: [], returns: 'itself' };

/** The plain model: a game that is saved whole at every turn. */
const modelTurn = (text, command) => JSON.stringify(command.edits.reduce(edit, JSON.parse(text)));

/** A table whose state has been played on, as in the middle of a game. */
function warmTable(game, command = STILL) {
  const table = sit(game);
  for (let turn = 0; turn < 2; turn++) table.send('a', command);
  return table;
}

/** Its commands name these changes. */
const scripted = (changes, members) =>
  gameOf({
    observe: () => null,
    resolveTurn: (state, [{ command }]) => changes[command]?.(state)?.next ?? state,
    ...members,
  });

/** How many of the arrays and objects after a change are not shared with the state before it. */
function countNew(table, command) {
  const before = new Set(containersOf(table.session.state));
  return containersOf(table.send('a', command).session.state).filter((part) => !before.has(part)).length;
}

describe('a change from any value to any other', () => {
  const line = (index) => `line ${index}`.padEnd(40);
  const lines = times(30, line);
  const byKey = (keyOf) => Object.fromEntries(lines.map((text, index) => [keyOf(index), text]));
  const VALUES = [
    ...[0, 1, '', '0', 'a', true, false, null, [], {}, [0], [0, 0], [[0]], [[], 0], [[], [0]], [1, 0]],
    ...[{ a: 0 }, { b: 0 }, { a: 0, b: 0 }, { b: 0, a: 0 }, { a: {}, b: 0 }, { a: { b: 0 } }, ['a', 0]],
    ...[lines, lines.slice(0, 23), [...lines, [0]], byKey(String), byKey((index) => `k${index}`)],
    byKey((index) => (index === 5 ? 'other' : `k${index}`)),
  ].map((value) => JSON.stringify(value));

  const PLACES = {
    'an item of a list': (value) => [[value, 1], ...lines.map((text) => [text, text, text])],
    'a field of an item': (value) => [{ value, last: 1 }, ...times(90, line)],
    'the last field of an item': (value) => [{ value }, ...times(90, line)],
    'a field of the state': (value) => ({ value, rest: times(90, line) }),
  };
  const put = (state, value) => (state[0]?.length ? (state[0][0] = value) : ((state[0] ?? state).value = value));

  it.each(Object.entries(PLACES))('is stored if it is played, and undone if a reader makes it: %s', (_, around) => {
    let spoil = () => {};
    const game = gameOf({
      create: () => around(0),
      observe: (state) => [JSON.stringify(state), spoil(state)][0],
      resolveTurn: (state, [{ command }]) => (put(state, JSON.parse(command)), state),
    });
    const table = warmTable(game, '0');
    const wrong = [];
    for (const before of VALUES) {
      for (const after of VALUES) {
        table.send('a', before);
        spoil = (state) => put(state, JSON.parse(after));
        table.read('a');
        spoil = (state) => containersOf(state[0] ?? state.value).forEach((part) => (part[0] = 'spoilt'));
        const shown = table.read('a').turn;
        spoil = () => {};
        const texts = [
          shown,
          JSON.stringify(table.session.state),
          JSON.stringify(table.send('a', after).session.state),
        ];
        const expected = [before, before, after].map((text) => JSON.stringify(around(JSON.parse(text))));
        if (texts.some((text, index) => text !== expected[index])) wrong.push([before, after]);
      }
    }
    expect(wrong.slice(0, 3)).toEqual([]);
  });
});

describe('sharing', () => {
  const huge = () => ({
    world: { list: times(600, unit) },
    byId: Object.fromEntries(times(600, (id) => [`u${id}`, unit(id)])),
  });
  const everything = (state) => containersOf(state).forEach((part) => 'id' in part && part.id++);

  it.each([
    ['a nested item changes', ({ world }) => world.list[300].at.x++],
    ['items are removed here and there', ({ world }) => [400, 100].forEach((at) => world.list.splice(at, 3))],
    ['the oldest make way for new ones', ({ world }) => world.list.push(...world.list.splice(0, 8))],
    ['a long stretch is removed', ({ world }) => world.list.splice(100, 150)],
    ['an item is added in front', ({ world }) => world.list.unshift(unit(0))],
    ['a key is removed and another added', ({ byId }) => (delete byId.u7, (byId.extra = unit(0)))],
    ['the state is built anew', (state) => ({ next: structuredClone(state) })],
  ])('leaves little to copy when %s', (_, change) => {
    const table = warmTable(scripted({ change }, { create: huge }), 'still');
    expect(Math.max(countNew(table, 'change'), countNew(table, 'change'))).toBeLessThan(200);
  });

  it.each([
    ['texts, flags and nulls in lists', { list: times(400, () => ['text', true, null]) }],
    ['a field that is undefined', { ...huge(), gone: undefined }],
  ])('is not put off by %s', (_, state) => {
    const table = warmTable(scripted({ again: () => ({ next: state }) }), 'again');
    expect(countNew(table, 'again')).toBe(0);
  });

  it('is not tried on a small state', () => {
    const table = warmTable(scripted({}, { create: () => ({ units: times(20, unit) }) }), 'still');
    expect(Object.isFrozen(table.send('a', 'still').session.state)).toBe(false);
  });

  it('goes on after a turn that changed everything, and comes back after many', () => {
    const table = warmTable(scripted({ everything }, { create: huge }), 'still');
    table.send('a', 'still');
    table.send('a', 'everything');
    expect(countNew(table, 'still')).toBe(0);
    for (let turn = 0; turn < 6; turn++) table.send('a', 'everything');
    expect(times(3, () => countNew(table, 'still') === 0)).toEqual([false, false, true]);
  });

  it('freezes all that is shared, since a change to it would be seen by some rules and not by others', () => {
    const table = warmTable(scripted({ change: ({ world }) => world.units[9].at.path.push([]) }), 'still');
    const { state } = table.send('a', 'change').session;
    expect(() => state.world.units[30].id++).toThrow(TypeError);
    expect(containersOf(state).filter((part) => !Object.isFrozen(part))).toEqual([]);
  });

  it('plays on from a state that is put into a copy of the session', () => {
    const table = warmTable(scripted({}, { observe: ({ round }) => round }), 'still');
    table.session = { ...table.session, state: { ...table.session.state, round: 7 } };
    expect([table.read('a').turn, ...times(3, () => table.send('a', 'still').result.turn)]).toEqual([7, 7, 7, 7]);
  });
});

describe('the copy that rules read', () => {
  it('is kept from one call to the next, but for lists of primitives and what holds them', () => {
    const seen = [];
    const table = warmTable(scripted({}, { observe: (state) => seen.push(state) }), 'still');
    table.read('a');
    const [last, now] = seen.slice(-2);
    const isKept = (find) => find(last) === find(now);
    const kept = [({ byId }) => byId, ({ floors }) => floors, ({ world }) => world.units];
    const sliced = [({ cells }) => cells, ({ world }) => world.grid[0], ({ world }) => world];
    expect([kept.map(isKept), sliced.some(isKept)]).toEqual([[true, true, true], false]);
  });

  it('is a new object wherever it changed, so what they remember by identity stays true', () => {
    const texts = new WeakMap();
    const isStale = (part) =>
      (texts.get(part) ?? texts.set(part, JSON.stringify(part)).get(part)) !== JSON.stringify(part);
    const change = ({ world, byId, floors }) =>
      void (world.units[9].at.x++, world.grid[3][3]++, byId.u9.id++, floors[1][2].id++);
    const table = warmTable(scripted({ change }, { observe: (state) => containersOf(state).some(isStale) }), 'change');
    expect(times(3, () => table.send('a', 'change').result.turn)).toEqual([false, false, false]);
  });

  it('holds no object twice, although a reader has put one in the place of its equal', () => {
    const isCommandLegal = ({ world: { units } }) => (units[1].at.path = units[2].at.path) !== null;
    const table = warmTable(scripted({}, { observe: show, isCommandLegal }), 'still');
    expect(table.send('a', 'still').result.turn.aliases).toBe(0);
  });

  it.each([
    ['all of it', (state) => freeze(state, true)],
    ['what an Immer recipe leaves alone', (state) => produce(state, ({ world }) => void world.units[0].id++)],
    ['one list', (state) => Object.freeze(state.world.units)],
  ])('may be sorted by one after another has frozen %s', (_, spoil) => {
    const observe = ({ world }) => world.units.reverse()[0].at.path.reverse();
    const table = warmTable(scripted({}, { observe, isCommandLegal: (state) => Boolean(spoil(state)) }), 'still');
    expect(table.send('a', 'still').result.turn).toEqual([2, 1]);
  });

  it.each([
    ['the state', (state) => [state]],
    ['a large object', ({ byId }) => [byId]],
    ['every unit', ({ world }) => world.units],
  ])('is plain again after one has given a class to %s', (_, find) => {
    class Rich {}
    const isCommandLegal = (state) => find(state).every((part) => Object.setPrototypeOf(part, Rich.prototype));
    const table = warmTable(scripted({}, { observe: (state) => state, isCommandLegal }), 'still');
    expect(table.send('a', 'still').result.turn).toEqual(create());
  });

  it.each([
    ['a field', ({ byId }) => [byId[0].at, 'x']],
    ['an item', ({ world }) => [world.units[0].at.path, 0]],
  ])('has 0 again after one has negated it in %s', (_, find) => {
    const observe = (state) => {
      const [holder, key] = find(state);
      return Math.atan2((holder[key] = -holder[key]), -1);
    };
    const zero = ({ world }) => (world.units[0].at.path[0] = 0);
    const table = warmTable(scripted({ zero }, { observe }), 'zero');
    expect(times(2, () => table.read('a').turn)).toEqual([-Math.PI, -Math.PI]);
  });
});

describe('the checks on a large state', () => {
  const nest = (levels, inner) => (levels === 0 ? inner : [nest(levels - 1, inner)]);
  const cycle = ({ world }) => (world.units[5].at = world);
  class Unit {}

  it.each([
    [({ world }) => (world.units[5].id = NaN), 'state.world.units[5].id is NaN'],
    [({ world }) => delete world.units[5].at.path[0], 'state.world.units[5].at.path[0] is a hole'],
    [({ cells }) => (cells.length = 2 ** 32 - 1), 'state is too large'],
    [({ world }) => Object.setPrototypeOf(world.units[5], Unit.prototype), 'state.world.units[5] is a Unit'],
    [
      ({ world }) => (world.units[5] = Object.create(world.units[5])),
      'state.world.units[5] is an object with a prototype',
    ],
    [({ world }) => Object.setPrototypeOf(world, Unit.prototype), 'state.world is a Unit'],
    [(state) => Object.setPrototypeOf(state, Unit.prototype), 'state is a Unit'],
    [cycle, 'state.world.units[5].at refers back to state.world'],
    [({ world }) => (world.units[5] = nest(126, 0)), 'is nested more than 128 levels deep'],
    [
      ({ log }) => log.push(...Array(1000).fill(Array(1000).fill(Array(1000).fill('x'.repeat(99))))),
      'state is too large',
    ],
  ])('refuse what is not fit to store in case %#', (spoil, cause) => {
    const table = warmTable(scripted({ spoil }), 'still');
    expect(thrownBy(() => table.send('a', 'spoil')).cause.message).toContain(cause);
  });

  it('draw the limits just where they are for a reloaded session', () => {
    // Booleans count as four characters, and the log's quotes are not counted as escaped.
    const counted = JSON.stringify({ ...create(), text: '' })
      .replaceAll('false', 'true')
      .replaceAll('\\', '').length;
    const fill = (more) => (state) => (state.text = 'x'.repeat(2 ** 24 - counted + more));
    const game = scripted({ full: fill(0), over: fill(1), deep: ({ world }) => (world.units[5] = nest(125, 0)) });
    const accepts = (command, reload) => {
      const table = warmTable(game, 'still');
      table.session = reload(table.session);
      try {
        return Boolean(table.send('a', command));
      } catch {
        return false;
      }
    };
    for (const reload of [(session) => session, throughJson]) {
      expect(['full', 'over', 'deep'].map((command) => accepts(command, reload))).toEqual([true, false, true]);
    }
  });

  it('let a turn return any JSON', () => {
    const table = warmTable(scripted({ end: () => ({ next: 'over' }) }), 'still');
    expect(table.send('a', 'end').session.state).toBe('over');
  });
});

it('neither stores, digests nor freezes what every object inherits', () => {
  const play = () => warmTable(scripted({}), 'still').send('a', 'still');
  const [clean, inherited] = [play(), {}];
  let polluted;
  Object.prototype.inherited = inherited;
  try {
    polluted = play();
  } finally {
    delete Object.prototype.inherited;
  }
  expect([polluted, Object.isFrozen(inherited)]).toStrictEqual([clean, false]);
});

describe('any turns on a large state', () => {
  const turns = fc.array(anyCommand('itself', 'frozen', 'copy'), { minLength: 4, maxLength: 8 });

  it('store, show and digest what the model does', () => {
    const game = gameOf();
    const property = fc.property(turns, (commands) => {
      const table = warmTable(game);
      let text = JSON.stringify(create());
      for (const command of commands) {
        const { result, session, turn } = table.send('a', command);
        expect(turn.digest).toHaveLength(16);
        text = modelTurn(text, command);
        expect(show(freeze(session.state, true))).toEqual({ text, aliases: 0 });
        expect(result.turn).toEqual({ text, aliases: 0 });
      }
      expect(verifyReplay(game, table.replay()).ok).toBe(true);
    });
    fc.assert(property, { numRuns: 40 });
  });

  it('are written by a host as the model writes them', async () => {
    const property = fc.asyncProperty(turns, async (commands) => {
      const [registry, store] = [new GameRegistry(), memoryStore()];
      registry.register(gameOf({ observe: () => null }));
      const host = createHost({ registry, store });
      await host.create({ game: 'large', version: '1', sessionId: 's' });
      const seat = host.seat('s', 'a');
      let text = JSON.stringify(create());
      for (const [turn, command] of [STILL, STILL, ...commands].entries()) {
        await seat.submit(createSubmission(await seat.read(), 'a', `id${turn}`, command));
        text = modelTurn(text, command);
        expect((await store.load('s')).text.split('"state":')[1]).toBe(`${text}}}`);
      }
    });
    await fc.assert(property, { numRuns: 20 });
  });

  it('change no session, whatever the rules spoil or keep, and whichever session is played on', () => {
    const step = fc.record({
      command: anyCommand('itself', 'itself', 'frozen', 'immer', 'thrown'),
      spoil: anyEdit,
      from: fc.constantFrom('newest', 'newest', 'newest', 'newest', 'older', 'reloaded'),
    });
    const property = fc.property(fc.array(step, { minLength: 3, maxLength: 6 }), (steps) => {
      let spoil = ['nothing', 0, 0, 0];
      let kept = [];
      const spoilAll = () => kept.forEach((state) => Object.isFrozen(state) || edit(state, spoil));
      const game = gameOf({
        observe(state) {
          const shown = show(state);
          kept = [...kept.slice(-2), edit(state, spoil)];
          return shown;
        },
        isCommandLegal: (state) => Boolean(edit(state, spoil)),
        resolveTurn(state, intents) {
          spoilAll();
          if (intents[0].command.returns === 'itself') kept.push(state);
          return gameOf().resolveTurn(state, intents);
        },
      });
      const sessions = [{ session: warmTable(game).session, text: JSON.stringify(create()) }];
      for (const { command, from, spoil: next } of steps) {
        spoil = next;
        const { session, text } = sessions.at(from === 'older' && sessions.length > 1 ? -2 : -1);
        const submission = createSubmission(readSession(game, session, 'a'), 'a', `at${session.revision}`, command);
        const submit = () => submitToSession(game, from === 'reloaded' ? throughJson(session) : session, submission);
        if (command.returns === 'thrown') expect(thrownBy(submit).code).toBe('resolution_failed');
        else {
          const outcome = submit();
          const model = JSON.stringify(gameOf().resolveTurn(JSON.parse(text), [{ command }]));
          expect(outcome.result.turn.text).toBe(model);
          sessions.push({ session: outcome.session, text: model });
        }
        spoilAll();
        for (const { session, text } of sessions) {
          expect(JSON.stringify(session.state)).toBe(text);
          expect(readSession(game, session, 'a').turn).toEqual({ text, aliases: 0 });
        }
      }
    });
    fc.assert(property, { numRuns: 20 });
  });
});
