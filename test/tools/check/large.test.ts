import { checkGame } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { FOG_FAULTS, skirmish, woundHiddenRaiders } from '../../corpus/fog.js';
import { faultOf, solo } from './helpers.js';

/** At the efforts used here, an examined game of this size ends sooner. */
const isLate = ({ turn }) => turn >= 20;

function large({ cells = 300, ...rules }) {
  const map = () => Array.from({ length: cells }, (_, x) => ({ x, y: 0 }));
  return solo({ turns: 60, start: () => ({ map: map(), secret: 0, foes: [{ hp: 99 }] }), ...rules });
}

const late = (act) => (state, command) => void (isLate(state) && act(state, command));

describe('a fault from late in a large game', () => {
  let nextId = 0;
  it.each([
    ['leaks_secret', 'observe(state, "hero") is 1, not 0', { observe: (state) => isLate(state) && state.secret }],
    [
      'illegal_accepted',
      'accepts the unlisted',
      {
        commands: [1, 2],
        isCommandLegal: (state, _seat, command) => isLate(state) || [1, 2].includes(command),
        play: (state, command) => (state.last = command),
      },
    ],
    ['impure', 'observe changed the state', { observe: (state) => isLate(state) && state.map.reverse().length }],
    [
      'nondeterministic',
      'The rules call Math.random()',
      { play: late((state) => Math.random() < 0.01 && state.gold++) },
    ],
    ['nondeterministic', 'a counter in a module variable', { play: late((state) => (state.gold = nextId++)) }],
    [
      'not_json',
      'state.target and state.foes[0] are one object',
      { play: late((state) => (state.target ??= state.foes[0]).hp--) },
    ],
    [
      'not_json',
      'state.foes[0] are one object',
      {
        // The difference is gone again a turn later, and so is the link.
        play: late((state) => {
          if (state.turn % 2 === 0) return (state.target = state.foes[0] = { hp: 9 });
          state.target.hp--;
          delete state.target;
        }),
      },
    ],
    [
      'not_json',
      'state.drift is -0',
      { play: late((state) => Object.assign(state, { gold: Number(1 / state.drift < 0), drift: -0 })) },
    ],
    ['not_portable', 'resolveTurn calls Math.cos', { play: late((state) => (state.gold = Math.cos(state.turn))) }],
    ['bad_clone', 'a clone differs', { clone: (state) => ({ ...structuredClone(state), turn: state.turn % 20 }) }],
  ])('is %s: %s', (code, message, bug) => {
    const changeSecrets = (state) => void state.secret++;
    const error = faultOf(large(bug), { effort: 0.04, changeSecrets });
    expect(error).toMatchObject({ code, message: expect.stringContaining(message) });
    expect(faultOf(large(bug), { replay: error.replay, changeSecrets }).code).toBe(code);
  });
});

it.each([
  ['impure', 'observe changed the state', { observe: (state) => isLate(state) && state.map.reverse().length }],
  ['nondeterministic', 'went another way', { play: late((state) => Math.random() < 0.01 && state.gold++) }],
  ['not_json', 'are one object', { play: late((state) => (state.target ??= state.foes[0]).hp--) }],
])('still says %s where it cannot afford a close look at every turn before the fault', (code, message, bug) => {
  const error = faultOf(large({ cells: 8000, turns: 33, ...bug }), { effort: 0.001 });
  expect(error).toMatchObject({ code, message: expect.stringContaining(message) });
});

it('checks turns from all along the games, and counts them', () => {
  const turns = [];
  const changeSecrets = (state) => void (turns.push(state.turn), state.secret++);
  const { examinedTurns } = checkGame(large({}), { effort: 0.3, changeSecrets });
  const tenths = new Set(turns.map((turn) => Math.floor(turn / 6)));
  expect(tenths.size).toBe(10);
  // A game's last state has no secrets to change.
  expect(examinedTurns - turns.length).toSatisfy((ends) => ends >= 0 && ends < 10);
});

it('goes on checking late turns when sometimes, or a harmless reading of the clock, has games played again', () => {
  const game = large({ play: late(() => Date.now()), observe: (state) => state.turn >= 50 && state.secret });
  const options = { changeSecrets: (state) => void state.secret++, sometimes: { late: isLate } };
  expect(faultOf(game, { effort: 0.2, ...options }).code).toBe('leaks_secret');
});

it('does not blame the rules for a late state that the invariant spoilt', () => {
  const game = large({ observe: (state) => state.spoilt === true && state.secret });
  const invariant = (state) => void (state.turn === 45 && (state.spoilt = true));
  expect(
    checkGame(game, { effort: 0.15, invariant, changeSecrets: (state) => void state.secret++ }).games,
  ).toBeGreaterThan(1);
});

// `npm run bench -- late` hunts for each of its faults, from several seeds.
it('finds where the fog of a tactics game fails', () => {
  const game = skirmish(FOG_FAULTS['high ground at dusk']);
  expect(faultOf(game, { effort: 0.4, changeSecrets: woundHiddenRaiders }).code).toBe('leaks_secret');
});
