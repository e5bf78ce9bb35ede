import { checkGame, createRandom, randomInt, runSettlementCascade, SettlementLimitError } from 'quiesce';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { commandsOf, faultOf, solo } from './helpers.js';

/** A bell and an echo that feed each other, once both are armed. */
function ring(armed) {
  const resolve = ({ kind }, { enqueue }) => armed && enqueue({ kind: kind === 'bell' ? 'echo' : 'bell', key: 'hall' });
  runSettlementCascade(null, [{ kind: 'bell', key: 'hall' }], resolve, { maxSteps: 50 });
}

/** Goes wrong when the last commands spell the code: of six levers, in about one game in 200 for four in ten turns. */
function lock(code, goWrong) {
  return solo({
    commands: [0, 1, 2, 3, 4, 5],
    turns: 10,
    start: () => ({ pulled: '' }),
    play(state, lever) {
      state.pulled = `${state.pulled}${lever}`.slice(-code.length);
      goWrong(state, state.pulled === code);
    },
  });
}

describe('a twentieth of the effort finds a bug of one game in 200', () => {
  it.each([1, 2])('a trigger loop, from seed %i', (seed) => {
    const error = faultOf(
      lock('4025', (_, armed) => ring(armed)),
      { seed },
    );
    expect([error.code, commandsOf(error).join('')]).toEqual(['threw', '4025']);
    expect(error.cause).toBeInstanceOf(SettlementLimitError);
    expect(error.message).toContain('bell:hall -> echo:hall');
  });

  let nextId = 0;
  it.each([
    ['nondeterministic', (state) => Math.random() < 0.01 && state.gold++],
    ['nondeterministic', (state) => state.bag.push(nextId++)],
    ['not_json', (state) => (state.gold = NaN)],
    ['invariant', (state) => state.gold--],
  ])('%s: %s', (code, bug) => {
    const error = faultOf(
      lock('3512', (state, armed) => armed && bug(state)),
      { invariant: ({ gold }) => !(gold < 0) },
    );
    expect([error.code, commandsOf(error).join('')]).toEqual([code, '3512']);
  });

  it.each([
    ['not_json', 'a NaN', (state) => (state.gold = state.armed ? NaN : 0), {}],
    ['leaks_random', 'a leak', () => {}, { observe: ({ armed }) => (armed ? createRandom(1) : null) }],
    [
      'leaks_random',
      'a leak in a list',
      () => {},
      { legalCommands: ({ armed }) => [0, 1, 2, 3, 4, armed ? createRandom(1) : 5] },
    ],
    ['threw', 'a broken view', () => {}, { observe: ({ armed }) => (armed ? armed.view.name : null) }],
    ['threw', 'a stranger', () => {}, { participants: ({ turn, armed }) => (turn < 10 ? [armed ? 'x' : 'hero'] : []) }],
    [
      'not_json',
      'an object held twice',
      (state) => void (state.armed ? (state.also = state.bag) : state.also?.push(1)),
      {},
    ],
  ])('%s: %s, that is gone again or shows only later', (code, _, bug, rules) => {
    const game = lock('3512', (state, armed) => bug(Object.assign(state, { armed })));
    expect(faultOf({ ...game, ...rules }).code).toBe(code);
  });

  it('one that lies in the dice', () => {
    const start = (seed) => ({ cursed: randomInt(createRandom(seed), 1, 200) === 1 });
    const game = solo({ turns: 3, start, play: (state) => ring(state.cursed) });
    expect(start(faultOf(game).seed)).toEqual({ cursed: true });
  });

  it('one that takes the same command 25 times running', () => {
    const play = (state, command) => ring((state.gold = command === 'loot' ? state.gold + 1 : 0) === 25);
    expect(commandsOf(faultOf(solo({ turns: 40, play })))).toEqual(Array(25).fill('loot'));
  });
});

describe('shrinking', () => {
  it('straightens a walk to a key and then a door', () => {
    const steps = { north: [0, -1], south: [0, 1], east: [1, 0], west: [-1, 0] };
    const clamp = (value) => Math.max(0, Math.min(7, value));
    const game = solo({
      commands: Object.keys(steps),
      turns: 500,
      start: () => ({ x: 0, y: 0, hasKey: false }),
      play(state, command) {
        state.x = clamp(state.x + steps[command][0]);
        state.y = clamp(state.y + steps[command][1]);
        state.hasKey ||= state.x === 6 && state.y === 2;
        ring(state.hasKey && state.x === 2 && state.y === 6);
      },
    });
    expect(faultOf(game, { effort: 0.3 }).replay.turns).toHaveLength(16);
  });

  it('trades small steps for large ones', () => {
    const game = solo({
      commands: [1, 2, 3, 10],
      turns: 100,
      play: (state, gain) => ring((state.gold += gain) === 50),
    });
    expect(faultOf(game).replay.turns.length).toBeLessThanOrEqual(10);
  });

  it('moves to a seed where the dice fall sooner', () => {
    const play = (state) => ring((state.gold = randomInt(state.dice, 1, 12) === 12 ? state.gold + 1 : 0) === 2);
    const game = solo({ turns: 1000, start: (from) => ({ dice: createRandom(from) }), play });
    const { replay, seed: shown } = faultOf(game);
    expect(replay.turns.length).toBeLessThan(4);
    expect(faultOf(game, { replay })).toMatchObject({ code: 'threw', seed: shown });
  });

  it('keeps seats in step when they alternate', () => {
    const game = solo({
      turns: 200,
      seats: () => ['a', 'b'],
      participants: ({ turn }) => (turn < 200 ? [turn % 2 ? 'b' : 'a'] : []),
      play: (state, command) => ring((state.gold += Number(state.turn % 2 === 0 && command === 'loot')) === 4),
    });
    expect(faultOf(game).replay.turns).toHaveLength(8);
  });

  it('does not slip into a shorter, different error', () => {
    let seenLoop = false;
    const play = (state, command) => {
      if (seenLoop && state.turn === 1 && command === 'never') throw new TypeError('other');
      ring((seenLoop ||= state.turn === 5) && state.turn === 5);
    };
    const game = solo({
      play,
      legalCommands: () => (seenLoop ? ['rest', 'never'] : ['rest', 'rest']),
      isCommandLegal: () => true,
    });
    expect(faultOf(game).cause).toBeInstanceOf(SettlementLimitError);
  });
});

describe('the budget', () => {
  const many = Array.from({ length: 200 }, (_, index) => index);

  it('plays exactly the games asked for, each up to maxTurns', () => {
    expect(checkGame(solo({ turns: Infinity }), { games: 3, maxTurns: 7 })).toEqual({
      games: 3,
      turns: 21,
      examined: 3,
      examinedTurns: 24,
      finished: 0,
      sometimes: {},
    });
    expect(checkGame(solo({ turns: Infinity }), { games: 1 })).toMatchObject({ games: 1, turns: 1000 });
  });

  it('plays the same games for a seed, and other games for another', () => {
    const played = (seed) => {
      const states = [];
      checkGame(solo({ start: (seed) => ({ seed }), play: (state, command) => state.bag.push(command) }), {
        seed,
        games: 3,
        invariant: (state) => states.push(JSON.stringify(state)),
      });
      return states;
    };
    expect(played(1)).toEqual(played(1));
    expect(played(1).filter((state) => played(2).includes(state))).toEqual([]);
  });

  it('is the same however slow the rules are', () => {
    vi.useFakeTimers({ toFake: ['performance', 'Date'] });
    onTestFinished(() => void vi.useRealTimers());
    const slowly = (act) => (state) => (vi.advanceTimersByTime(60_000), act(state));
    const options = { effort: 0.002 };
    expect(checkGame(solo({ play: slowly(() => {}) }), options)).toEqual(checkGame(solo({}), options));
    const play = (state) => ring(state.turn === 9);
    expect(faultOf(solo({ play: slowly(play) }), options).message).toBe(faultOf(solo({ play }), options).message);
  });

  it('multiplies the work by effort', () => {
    const [less, more] = [0.005, 0.02].map((effort) => checkGame(solo({}), { effort }));
    expect(Math.round(more.turns / less.turns)).toBe(4);
  });

  it.each([
    ['a large state', { start: () => ({ map: many.map((x) => ({ x })) }) }],
    ['a long list', { legalCommands: () => many.map((x) => ({ x })), isCommandLegal: () => true }],
    ['a large command', { commands: [], sampleCommand: () => many.map((x) => ({ x })), isCommandLegal: () => true }],
    ['a crowd', { participants: ({ turn }) => (turn < 12 ? many.map(String) : []) }],
  ])('plays fewer turns of a game with %s', (_, rules) => {
    const turnsOf = (game) => checkGame(game, { effort: 0.003 }).turns;
    expect(4 * turnsOf(solo(rules))).toBeLessThan(turnsOf(solo({})));
  });

  it.each([
    ['a turn', { play: (state) => ring(state.turn === 60) }],
    ['a view', { observe: (state) => (ring(state.turn === 60), null) }],
  ])('plays one game to its end, however large, and so finds a late fault in %s', (_, rules) => {
    const start = () => ({ map: Array.from({ length: 30 }, (_, x) => ({ x, y: 0 })) });
    const error = faultOf(solo({ turns: 80, start, ...rules }), { effort: 0.0001 });
    expect([error.code, error.revision]).toEqual(['threw', 59]);
  });
});
