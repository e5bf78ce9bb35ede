import { checkGame, createRandom, randomInt, shuffle, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { byCheckGame } from '../../../bench/check/hunt.js';
import { heldOut, tuned } from '../../corpus/index.js';
import { PlantedFault } from '../../corpus/planted.js';
import { commandsOf, faultOf, solo } from './helpers.js';

const corpus = [...tuned, ...heldOut];

/** The others take longer. `npm run bench -- explore` hunts in all of them. */
const QUICKLY_FOUND = ['dungeon', 'safe', 'empire', 'rally', 'raid'];

describe('the corpus', () => {
  it.each(corpus.filter(({ id }) => QUICKLY_FOUND.includes(id)))('has its fault found in $id', (game) => {
    expect(byCheckGame(game, 1, 0.15).found).toBe(true);
  });

  it('gives a replay that leads to the fault', () => {
    const game = corpus.find(({ id }) => id === 'safe');
    const { cause, replay, revision } = faultOf(game);
    expect(cause).toBeInstanceOf(PlantedFault);
    expect(verifyReplay(game, replay)).toMatchObject({ ok: false, revision });
  });
});

const CODE = [...'3021130220311203'].map(Number);

/** Sixteen right levers in a row, one game in a billion, among a log, dice and a score. */
function deep({ act = () => {}, ...rules }) {
  return solo({
    commands: [0, 1, 2, 3],
    turns: 30,
    start: (seed) => ({ depth: 0, score: 0, log: [], dice: createRandom(seed) }),
    play(state, lever) {
      state.score += randomInt(state.dice, 1, 6);
      state.log.push(`${state.turn}: ${lever}`);
      state.depth = lever === CODE[state.depth] ? state.depth + 1 : 0;
      if (isThere(state)) act(state);
    },
    ...rules,
  });
}

const isThere = ({ depth }) => depth === CODE.length;

describe('every law holds deep in the game too', () => {
  let nextId = 0;
  it.each([
    ['invariant', { act: (state) => state.gold-- }],
    ['not_json', { act: (state) => (state.gold = NaN) }],
    ['nondeterministic', { act: (state) => state.bag.push(nextId++) }],
    ['nondeterministic', { act: (state) => Math.random() < 1e-6 && state.gold++ }],
    ['impure', { observe: (state) => isThere(state) && state.log.reverse().length }],
    ['stuck', { legalCommands: (state) => (isThere(state) ? [] : [0, 1, 2, 3]) }],
    ['bad_clone', { act: ({ bag }) => bag.push(1), clone: (state) => ({ ...structuredClone(state), bag: state.bag }) }],
    ['illegal_accepted', { isCommandLegal: (state, _, lever) => isThere(state) || CODE.includes(lever) }],
    ['leaks_secret', { observe: (state) => isThere(state) && state.score }],
  ])('%s %#', (code, bug) => {
    const options = { invariant: ({ gold }) => !(gold < 0), changeSecrets: (state) => void state.score++ };
    const error = faultOf(deep(bug), options);
    expect([error.code, commandsOf(error)]).toEqual([code, CODE]);
  });

  it('with an interrupt', () => {
    const resolveInterrupt = (state) => ({ ...state, gold: isThere(state) ? NaN : 0 });
    const { replay } = faultOf(deep({ legalInterrupts: () => ['peek'], resolveInterrupt }));
    expect(replay.turns.map(({ interrupt, intents }) => (interrupt ?? intents[0]).command)).toEqual([...CODE, 'peek']);
  });
});

const flicker = (dice) => String.fromCharCode(randomInt(dice, 0x2580, 0x25ff));

it.each([
  ['one text', (cells) => cells.join('')],
  ['rows of text', (cells) => cells.join('').match(/.{13}/g)],
  ['a list of cells', (cells) => cells],
  // Whole texts then never come again, so only a reading cell by cell finds the way.
  ['one text with flickering torches', (cells, dice) => cells.with(0, flicker(dice)).with(12, flicker(dice)).join('')],
])('finds the way through three locked doors on a board kept as %s', (_, keep) => {
  const start = [
    '#############',
    '#@..#...#..a#',
    '#.#...#...#.#',
    '#A#########C#',
    '#...#..b#.#.#',
    '#.#...#.#.#.#',
    '#.#B#####...#',
    '#.#.....c#$.#',
    '#############',
  ].flatMap((row) => [...row]);
  const game = solo({
    commands: [-13, 1, 13, -1],
    turns: 200,
    start: (seed) => ({ board: keep(start, createRandom(seed)), dice: createRandom(seed) }),
    play(state, step) {
      const cells = [...[state.board].flat().join('')];
      const at = cells.indexOf('@');
      const ahead = cells[at + step];
      if (ahead === '$') throw new Error('the treasure');
      if (!'.abc'.includes(ahead)) return;
      [cells[at], cells[at + step]] = ['.', '@'];
      state.board = keep(
        cells.map((cell) => (cell === ahead.toUpperCase() ? '.' : cell)),
        state.dice,
      );
    },
  });
  expect(faultOf(game).cause).toEqual(new Error('the treasure'));
});

it('sees progress that shows only in how often a card occurs in a shuffled deck', () => {
  const cards = () => Array.from({ length: 50 }, (_, rank) => `card ${rank % 38}`);
  const game = solo({
    commands: [0, 1, 2, 3],
    turns: 20,
    start: (seed) => ({ deck: cards(), dice: createRandom(seed) }),
    play(state, lever) {
      const gems = state.deck.filter((card) => card === 'gem').length;
      if (gems === 12) throw new Error('a dozen gems');
      const kept = lever === CODE[gems] ? gems + 1 : 0;
      state.deck = shuffle(state.dice, cards().fill('gem', 50 - kept));
    },
  });
  expect(faultOf(game).cause).toEqual(new Error('a dozen gems'));
});

it('does not explore when games is set, nor past maxTurns', () => {
  const game = deep({ act: (state) => (state.gold = NaN) });
  expect(checkGame(game, { games: 10 }).games).toBe(10);
  expect(checkGame(game, { maxTurns: 0, effort: 0.001 }).turns).toBe(0);
  expect(checkGame(game, { maxTurns: 15, effort: 0.02 }).finished).toBe(0);
});

it.each([
  ['lasts one turn', { turns: 1 }],
  [
    'changes shape at every turn',
    {
      play(state, command) {
        const shapes = [null, [1, 2], { x: 1, y: state.turn }, { y: [{ x: 1 }], [`id${state.turn}`]: 0.5 }, 'text', []];
        state.thing = shapes[(state.turn * command.length) % shapes.length];
      },
    },
  ],
])('copes with a game that %s', (_, rules) => {
  expect(checkGame(solo(rules), { effort: 0.01 }).finished).toBeGreaterThan(100);
});
