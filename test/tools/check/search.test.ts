import { checkGame, createRandom, randomInt, runSettlementCascade, SettlementLimitError } from 'quiesce';
import { describe, expect, it, vi } from 'vitest';
import { commandsOf, faultOf, solo } from './helpers.js';

/** A bell and an echo that feed each other, once both are armed. */
function ring(armed) {
  const resolve = ({ kind }, { enqueue }) => armed && enqueue({ kind: kind === 'bell' ? 'echo' : 'bell', key: 'hall' });
  runSettlementCascade(null, [{ kind: 'bell', key: 'hall' }], resolve, { maxSteps: 50 });
}

/** Goes wrong when the last commands spell the code: of six levers, in about one game in 10,000 for six in ten turns. */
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

describe('the defaults find a bug of one game in 10,000', () => {
  it.each([1, 2])('a trigger loop, from seed %i', (seed) => {
    const error = faultOf(
      lock('402513', (_, armed) => ring(armed)),
      { seed },
    );
    expect([error.code, commandsOf(error).join('')]).toEqual(['threw', '402513']);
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
      lock('351204', (state, armed) => armed && bug(state)),
      { invariant: ({ gold }) => !(gold < 0) },
    );
    expect([error.code, commandsOf(error).join('')]).toEqual([code, '351204']);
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
    const game = lock('351204', (state, armed) => bug(Object.assign(state, { armed })));
    expect(faultOf({ ...game, ...rules }).code).toBe(code);
  });

  it('one that lies in the dice', () => {
    const start = (seed) => ({ cursed: randomInt(createRandom(seed), 1, 10_000) === 1 });
    const game = solo({ turns: 3, start, play: (state) => ring(state.cursed) });
    expect(start(faultOf(game).seed)).toEqual({ cursed: true });
  });

  it('one that takes the same command 25 times running', () => {
    const play = (state, command) => ring((state.gold = command === 'loot' ? state.gold + 1 : 0) === 25);
    expect(commandsOf(faultOf(solo({ turns: 40, play })))).toEqual(Array(25).fill('loot'));
  });
});

describe.each([1, 2])('shrinking, from seed %i', (seed) => {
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
    expect(faultOf(game, { seed }).replay.turns).toHaveLength(16);
  });

  it('trades small steps for large ones', () => {
    const game = solo({
      commands: [1, 2, 3, 10],
      turns: 100,
      play: (state, gain) => ring((state.gold += gain) === 50),
    });
    expect(faultOf(game, { seed }).replay.turns.length).toBeLessThanOrEqual(10);
  });

  it('moves to a seed where the dice fall sooner', () => {
    const play = (state) => ring((state.gold = randomInt(state.dice, 1, 12) === 12 ? state.gold + 1 : 0) === 2);
    const game = solo({ turns: 1000, start: (from) => ({ dice: createRandom(from) }), play });
    const { replay, seed: shown } = faultOf(game, { seed });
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
    expect(faultOf(game, { seed }).replay.turns).toHaveLength(8);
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
    expect(faultOf(game, { seed }).cause).toBeInstanceOf(SettlementLimitError);
  });
});

describe('the budget', () => {
  it('plays exactly the games asked for, each up to maxTurns', () => {
    expect(checkGame(solo({ turns: Infinity }), { games: 3, maxTurns: 7 })).toEqual({
      games: 3,
      turns: 21,
      examined: 3,
      finished: 0,
      cutShort: false,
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

  it('gives up on slow rules by the clock, unless games is set', () => {
    const slow = solo({ play: () => vi.advanceTimersByTime(5) });
    const { games, examined, cutShort } = checkGame(slow);
    expect(performance.now()).toBeLessThan(4200);
    expect([cutShort, examined > 1, games > examined + 2, games < 30]).toEqual([true, true, true, true]);
    expect(checkGame(slow, { games: 100 })).toMatchObject({ games: 100, cutShort: false });
  });

  it('lets one kind of play use the time that the others do not need', () => {
    // Only the thorough trial calls `scores`, and its own share of the time is under a second.
    const slow = solo({ scores: () => (vi.advanceTimersByTime(0.1), { hero: 0 }) });
    expect(checkGame(slow, { effort: 0.2 })).toEqual(checkGame(solo({}), { effort: 0.2 }));
    expect(performance.now()).toBeGreaterThan(0.2 * 1000);
  });

  it('multiplies the work and its cap by effort', () => {
    const [less, more] = [0.02, 0.08].map((effort) => checkGame(solo({}), { effort }));
    expect([less.cutShort, Math.round(more.turns / less.turns)]).toEqual([false, 4]);
    expect(checkGame(solo({}), { effort: 0.02 })).toEqual(less);
    checkGame(solo({ play: () => vi.advanceTimersByTime(5) }), { effort: 3 });
    expect(Math.round(performance.now() / 3600)).toBe(3);
  });

  it.each([
    ['large', { start: () => ({ map: Array.from({ length: 1500 }, (_, x) => ({ x, y: 0 })) }) }, 0],
    ['slow', {}, 50],
  ])('plays one game to its end, however %s', (_, rules, turnMs) => {
    const play = (state) => (vi.advanceTimersByTime(turnMs), ring(state.turn === 200));
    const error = faultOf(solo({ turns: 300, play, ...rules }));
    expect([error.code, error.revision]).toEqual(['threw', 199]);
    // Of which 10 s are that one game.
    expect(performance.now()).toBeLessThan(13_500);
  });

  it('stops shrinking by the clock too', () => {
    const slow = solo({ turns: 60, play: (state) => (vi.advanceTimersByTime(5), ring(state.turn === 60)) });
    expect(faultOf(slow).replay.turns).toHaveLength(60);
    expect(performance.now()).toBeLessThan(20_000);
  });
});
