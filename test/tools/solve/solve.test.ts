import fc from 'fast-check';
import { canonicalJson, checkGame, PlayError, solve, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { pig } from '../../games/pig.js';
import { hanoi, slidingTiles } from '../../games/puzzles.js';
import { ticTacToe } from '../../games/tic-tac-toe.js';
import { deepFreeze, thrownBy, throughJson } from '../../support.js';

const never = () => false;
const commandsOf = ({ replay }) => replay.turns.map(({ intents }) => intents.map(({ command }) => command));

/** A walk on a graph, from node 0. A node without edges ends the game. */
function walk(edges, change = {}) {
  return {
    id: 'walk',
    version: '1',
    create: () => ({ at: 0 }),
    seats: () => ['a'],
    participants: ({ at }) => (edges[at]?.length ? ['a'] : []),
    observe: (state) => state,
    legalCommands: ({ at }) => edges[at],
    isCommandLegal: ({ at }, _seat, to) => edges[at].includes(to),
    resolveTurn: (state, [{ command }]) => Object.assign(state, { at: command }),
    ...change,
  };
}

/** The plain model: by node, the fewest turns from `start`, in the order of a breadth-first search. */
function distances(edges, start) {
  const found = new Map([[start, 0]]);
  for (const [at, turns] of found) for (const to of edges[at]) if (!found.has(to)) found.set(to, turns + 1);
  return found;
}

const graphs = fc.integer({ min: 1, max: 30 }).chain((size) => {
  const node = fc.nat(size - 1);
  const forEachNode = (item) => fc.array(item, { minLength: size, maxLength: size });
  return fc.record({
    edges: forEachNode(fc.array(node, { maxLength: 4 })),
    target: node,
    shares: forEachNode(fc.constantFrom(0, 0.5, 1)),
  });
});

describe('against a plain search', () => {
  it('finds as short a game after as many states, or visits them all', () => {
    fc.assert(
      fc.property(graphs, ({ edges, target }) => {
        const found = distances(edges, 0);
        const result = solve(walk(edges), { goal: ({ at }) => at === target });
        if (!found.has(target)) return void expect(result).toStrictEqual({ status: 'unsolvable', states: found.size });
        const turns = found.get(target);
        expect(result).toMatchObject({ status: 'solved', turns, states: [...found.keys()].indexOf(target) + 1 });
        expect(verifyReplay(walk(edges), result.replay)).toMatchObject({ ok: true, turns, state: { at: target } });
      }),
      { numRuns: 500 },
    );
  });

  it('does so with any estimate that is never too high, however uneven', () => {
    fc.assert(
      fc.property(graphs, ({ edges, target, shares }) => {
        const found = distances(edges, 0);
        const estimate = ({ at }) => shares[at] && shares[at] * (distances(edges, at).get(target) ?? Infinity);
        expect(solve(walk(edges), { goal: ({ at }) => at === target, estimate })).toMatchObject(
          found.has(target)
            ? { status: 'solved', turns: found.get(target) }
            : { status: 'unsolvable', states: found.size },
        );
      }),
      { numRuns: 1000 },
    );
  });

  it('solves just what fits in maxTurns, and never calls the rest unsolvable', () => {
    fc.assert(
      fc.property(graphs, fc.nat(4), fc.boolean(), ({ edges, target }, maxTurns, isInformed) => {
        const turns = distances(edges, 0).get(target);
        const estimate = isInformed ? ({ at }) => distances(edges, at).get(target) ?? 0 : undefined;
        const { status } = solve(walk(edges), { goal: ({ at }) => at === target, maxTurns, estimate });
        if (turns === undefined) expect(status).not.toBe('solved');
        else expect(status).toBe(turns <= maxTurns ? 'solved' : 'gave_up');
      }),
      { numRuns: 500 },
    );
  });
});

describe('known answers', () => {
  it('counts the positions of tic-tac-toe, and those of the eight puzzle', () => {
    expect(solve(ticTacToe, { goal: never })).toStrictEqual({ status: 'unsolvable', states: 5478 });
    const config = deepFreeze({ width: 3, tiles: [1, 2, 3, 4, 5, 6, 8, 7, 0] });
    const goal = ({ tiles }) => tiles.join('') === '123456780';
    expect(solve(slidingTiles, { config, goal })).toStrictEqual({ status: 'unsolvable', states: 181_440 });
  });

  it('solves a hardest eight puzzle in 31, and with an estimate sees a fraction of the states', () => {
    const cellsOff = (tile, cell) =>
      tile && Math.abs(((tile - 1) % 3) - (cell % 3)) + Math.abs(Math.floor((tile - 1) / 3) - Math.floor(cell / 3));
    const estimate = ({ tiles }) => tiles.reduce((sum, tile, cell) => sum + cellsOff(tile, cell), 0);
    const config = { width: 3, tiles: [8, 6, 7, 2, 5, 4, 3, 0, 1] };
    const result = solve(slidingTiles, { config, goal: (state) => estimate(state) === 0, estimate });
    expect(result.turns).toBe(31);
    expect(result.states).toBeLessThan(15_000);
  });

  it('gives a replay with digests, as plain JSON', () => {
    const { replay, turns } = solve(hanoi, { config: 6, goal: ({ pegs }) => pegs[2].length === 6 });
    expect(turns).toBe(63);
    expect(throughJson(replay)).toStrictEqual(replay);
    expect(replay.turns.every(({ digest }) => typeof digest === 'string')).toBe(true);
    expect(verifyReplay(hanoi, replay)).toMatchObject({ ok: true, turns: 63 });
  });
});

describe('what it plays', () => {
  it('tries every batch of seats that act at once, and gives the game commands that it may change', () => {
    const lists = deepFreeze({ b: [[1], [2], [3]], a: [[10], [20]], c: [[100], [200]] });
    const game = walk([], {
      seats: () => ['b', 'a', 'c'],
      participants: ({ at }) => (at === 0 ? ['b', 'a', 'c'] : []),
      legalCommands: (_state, seat) => lists[seat],
      isCommandLegal: () => true,
      resolveTurn: (_state, intents) => ({ at: intents.reduce((sum, { command }) => sum + command.pop(), 0) }),
    });
    expect(solve(game, { goal: never }).states).toBe(13);
    expect(commandsOf(solve(game, { goal: ({ at }) => at === 123 }))).toEqual([[[20], [3], [100]]]);
  });

  it('uses the dice of the seed', () => {
    const results = [1, 2, 3, 4].map((seed) => {
      const result = solve(pig, { config: { goal: 12 }, seed, goal: ({ banked }) => banked.a >= 12 });
      expect(verifyReplay(pig, result.replay).state.banked.a).toBeGreaterThanOrEqual(12);
      return result.turns;
    });
    expect(new Set(results).size).toBeGreaterThan(1);
  });

  it('records a listed command as a seat would send it', () => {
    const change = { legalCommands: () => [{ to: 1, via: undefined }], resolveTurn: () => ({ at: 1 }) };
    const game = walk([[1], []], { ...change, isCommandLegal: () => true });
    expect(verifyReplay(game, solve(game, { goal: ({ at }) => at === 1 }).replay).ok).toBe(true);
  });

  it('sends no interrupt', () => {
    const game = walk([[0]], { legalInterrupts: () => [7], resolveInterrupt: () => ({ at: 7 }) });
    expect(solve(game, { goal: ({ at }) => at === 7 }).status).toBe('unsolvable');
  });

  it('proves nothing of a game whose list is partial', () => {
    const game = walk([[1], []], { sampleCommand: () => 1 });
    expect(solve(game, { goal: never })).toStrictEqual({ status: 'gave_up', states: 2 });
    expect(solve(game, { goal: ({ at }) => at === 1 }).turns).toBe(1);
  });

  it.each([
    [{ maxStates: 2 }, 'gave_up', 2],
    [{ maxStates: 3 }, 'unsolvable', 3],
    [{ maxTurns: 0 }, 'gave_up', 1],
    [{ maxTurns: 1 }, 'gave_up', 2],
    [{ maxTurns: 2 }, 'unsolvable', 3],
  ])('includes its limits: %o', (limits, status, states) => {
    expect(solve(walk([[1], [2], []]), { goal: never, ...limits })).toStrictEqual({ status, states });
  });

  it('plays a state again when there was no room to keep it', () => {
    // Copies share the text, but it is weighed for each: about fifty states fill the room.
    const ballast = 'x'.repeat(2_000_000);
    const search = (extra) => {
      let played = 0;
      const resolveTurn = (state, intents) => (played++, { ...slidingTiles.resolveTurn(state, intents), ...extra });
      const config = { width: 3, tiles: [0, 1, 2, 3, 4, 5, 6, 7, 8] };
      const goal = ({ tiles }) => tiles.join('') === '053174682';
      const result = solve({ ...slidingTiles, resolveTurn }, { config, goal, key: ({ tiles }) => tiles });
      return { played, outcome: [result.states, commandsOf(result)] };
    };
    const [light, heavy] = [search({}), search({ ballast })];
    expect(heavy.outcome).toEqual(light.outcome);
    expect(heavy.played).toBeGreaterThan(light.played);
    expect(heavy.played).toBeLessThan(3 * light.played);
  });
});

describe('keys', () => {
  const countKeys = (keys) =>
    solve(walk([keys.map((_, index) => index)]), { goal: never, key: ({ at }) => keys[at] }).states;

  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, -0, 1, -1, 0.5, 2 ** 31, -(2 ** 31), 2 ** 32, '', '0', '0.5', 'a', null, true, false),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b', '0', ''), tie('value')),
    ),
  }));
  const values = fc.array(value, { minLength: 1, maxLength: 300, size: 'max' });

  it('are the same just if their canonical JSON is', () => {
    fc.assert(
      fc.property(values, (keys) => {
        expect(countKeys(keys)).toBe(new Set(keys.map((key) => canonicalJson(key))).size);
      }),
    );
  });

  it('ignore key order, and a property that is undefined', () => {
    expect(
      countKeys([
        { a: 1, b: 2 },
        { b: 2, a: 1 },
        { a: 1, c: undefined, b: 2 },
      ]),
    ).toBe(1);
  });

  it('are by default the whole state, with the order of its properties, which rules may read', () => {
    const game = walk([], {
      create: () => ({ queue: { ann: 0, bob: 0 }, served: null }),
      participants: ({ served }) => (served === null ? ['a'] : []),
      legalCommands: () => ['serve', 'requeue'],
      isCommandLegal: () => true,
      resolveTurn({ queue }, [{ command }]) {
        const [first, second] = Object.keys(queue);
        return command === 'serve' ? { queue, served: first } : { queue: { [second]: 0, [first]: 0 }, served: null };
      },
    });
    expect(commandsOf(solve(game, { goal: ({ served }) => served === 'bob' }))).toEqual([['requeue'], ['serve']]);
  });

  it('are by default the same just if their JSON text is', () => {
    fc.assert(
      fc.property(values, (states) => {
        const game = walk([states.map((_, index) => index)], {
          resolveTurn: (_state, [{ command }]) => ({ end: states[command] }),
        });
        expect(solve(game, { goal: never }).states).toBe(1 + new Set(states.map((end) => JSON.stringify(end))).size);
      }),
    );
  });

  // 32 bits would confuse about ten pairs of these.
  it.each([
    ['fields', (n) => ({ x: n % 600, y: Math.floor(n / 600) })],
    ['high bits', (n) => [n << 22, (n >> 10) << 22]],
    ['texts', (n) => `${n}`],
  ])('keep 300,000 apart that differ in %s', (_, keyOf) => {
    const counter = walk([], {
      participants: ({ at }) => (at < 299_999 ? ['a'] : []),
      legalCommands: ({ at }) => [at + 1],
    });
    expect(solve(counter, { goal: never, key: ({ at }) => keyOf(at) }).states).toBe(300_000);
  });
});

describe('errors', () => {
  const line = [[1], [2], [3], []];

  it('says where a rule threw, with a replay that checkGame follows to the same fault', () => {
    const boom = new Error('boom');
    const game = walk(line, {
      resolveTurn(_state, [{ command }]) {
        if (command === 3) throw boom;
        return { at: command };
      },
    });
    const error = thrownBy(() => solve(game, { seed: 5, goal: never }));
    expect(error).toBeInstanceOf(PlayError);
    expect(error.message).toBe('resolveTurn failed in "walk", seed 5, turn 2: boom');
    expect(error.cause).toBe(boom);
    expect(commandsOf(error)).toEqual([[1], [2], [3]]);
    expect(thrownBy(() => checkGame(game, { replay: error.replay }))).toMatchObject({ code: 'threw', cause: boom });
  });

  it.each([
    [{ maxState: 5 }, 'solve has no option "maxState"'],
    [{ goal: undefined }, 'solve goal must be a function, but is undefined'],
    [{ key: 'at' }, 'solve key must be a function'],
    [{ maxStates: 0 }, 'solve maxStates must be a safe integer from 1, but is 0'],
    [{ seed: NaN }, 'seed must be a finite number'],
    [{ goal() {} }, 'goal() must be a boolean, but is undefined'],
    [{ goal: async () => false }, 'goal() must be a boolean, but is a Promise'],
    [{ estimate: () => NaN }, 'estimate() must be a number, but is NaN'],
    [{ key() {} }, 'key is undefined'],
    [{ key: ({ at }) => ({ seen: at < 2 ? at : new Set([at]) }) }, 'key.seen is a Set'],
  ])('names a bad option: %#', (options, message) => {
    expect(() => solve(walk(line), { goal: never, ...options })).toThrow(message);
  });

  it('notices a state that is not JSON, even outside the key', () => {
    const game = walk(line, { resolveTurn: (_state, [{ command }]) => ({ at: command, seen: new Set() }) });
    expect(() => solve(game, { goal: never, key: ({ at }) => at })).toThrow('turn 0: state.seen is a Set');
  });

  it.each([
    [{ clone: (state) => state }, 'clone shares too much'],
    [{ resolveTurn() {} }, 'resolveTurn returned undefined'],
    [{ resolveTurn: () => ({ at: NaN }) }, 'state.at is NaN'],
    [{ legalCommands: () => [] }, 'seat "a" must act, but legalCommands lists nothing for it'],
    [{ isCommandLegal: ({ at }) => at < 2 }, 'turn 2: the command is not legal for seat "a"'],
    [{ clone: () => ({ at: 0, lost: true }), resolveTurn: ({ lost }) => ({ at: lost ? 3 : 0 }) }, 'misses the goal'],
  ])('gives no answer for a broken game: %#', (change, message) => {
    expect(() => solve(walk(line, change), { goal: ({ at }) => at === 3 })).toThrow(message);
  });
});

it('leaves out a listed command that a session would play as an interrupt', () => {
  const game = {
    id: 'stairs',
    version: '1',
    create: () => 0,
    participants: (floor) => (floor < 2 ? ['hero'] : []),
    observe: (floor) => floor,
    legalCommands: () => ['lift', 'climb'],
    isCommandLegal: () => true,
    legalInterrupts: () => ['lift'],
    resolveInterrupt: (floor) => floor,
    resolveTurn: (floor, [{ command }]) => floor + (command === 'lift' ? 2 : 1),
  };
  const { replay } = solve(game, { goal: (floor) => floor === 2 });
  expect(verifyReplay(game, replay)).toMatchObject({ ok: true, turns: 2 });
});
