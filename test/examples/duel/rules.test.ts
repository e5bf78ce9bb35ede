import { auditTrace, checkGame, formatTrace, playout, randomBot, shuffle } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { describeJob } from '../../../examples/duel/effects.js';
import { duel, playIntent } from '../../../examples/duel/game.js';
import { CARDS, foeOf, FULL_DECK } from '../../../examples/duel/table.js';
import { thrownBy, throughJson } from '../../support.js';

/** North is to move, and holds an archer, an ogre and a thorn. A dot is an empty lane. */
function tableWith(north, south) {
  const side = (row) => ({
    life: 10,
    clockMs: 60_000,
    lanes: row.split(' ').map((card) => (card === '.' ? null : { card, health: CARDS[card].health })),
  });
  return {
    board: {
      ...duel.create(undefined, 1).board,
      turn: 3,
      sides: { north: side(north), south: side(south) },
    },
    hands: { north: ['archer', 'ogre', 'thorn'], south: ['bomb', 'bomb', 'bomb'] },
    deck: ['ghoul', 'bomb'],
    paused: null,
  };
}

const playTurn = (table, command) => playIntent(table, { participantId: duel.participants(table)[0], command });
const story = (traces) => traces.flatMap((trace) => formatTrace(trace, { label: describeJob }).split('\n'));

describe('a turn', () => {
  it('chains play, damage and death before anything strikes', () => {
    const table = tableWith('. bomb .', '. ghoul .');
    expect(story(playTurn(table, { card: 'ogre', lane: 0 }))).toEqual([
      '#0 ogre enters north 0',
      '└─ #1 north 1 takes 1',
      '   └─ #2 bomb at north 1 dies',
      '      ├─ #3 south 1 takes 2 (nested)',
      '      │  └─ #5 ghoul at south 1 dies',
      '      │     └─ #6 north loses 2 life',
      '      └─ #4 north 0 takes 2 (nested)',
      '#0 ogre at north 0 strikes',
      '└─ #1 south loses 3 life',
    ]);
    expect(table.board.sides).toEqual({
      north: { life: 8, clockMs: 60_000, lanes: [{ card: 'ogre', health: 1 }, null, null] },
      south: { life: 7, clockMs: 60_000, lanes: [null, null, null] },
    });
    expect(table.hands.north).toEqual(['archer', 'ghoul', 'thorn']);
  });

  it('lets an archer clear its own way', () => {
    const table = tableWith('. . .', 'archer . .');
    playTurn(table, { card: 'archer', lane: 0 });
    expect(table.board.sides.south).toEqual({ life: 9, clockMs: 60_000, lanes: [null, null, null] });
  });

  it('lets two thorns prick each other until one dies', () => {
    const table = tableWith('thorn . .', 'thorn . .');
    playTurn(table, 'pass');
    expect(table.board.sides.north.lanes[0]).toEqual({ card: 'thorn', health: 1 });
    expect(table.board.sides.south.lanes[0]).toBeNull();
  });

  it('kills a creature once when two blasts reach it together', () => {
    const table = tableWith('thorn . thorn', 'bomb ghoul bomb');
    playTurn(table, 'pass');
    expect(table.board.sides.south.lanes).toEqual([null, null, null]);
    expect(table.board.sides.north.life).toBe(8);
  });

  it('never depends on the order of enqueueing', () => {
    for (let seed = 0; seed < 40; seed++) {
      const { replay } = playout(duel, { seed, bots: randomBot(), record: true });
      const table = duel.create(undefined, seed);
      const traces = replay.turns.flatMap(({ intents }) => playTurn(table, intents[0].command));
      expect(traces.flatMap(auditTrace)).toEqual([]);
    }
  });
});

describe('a witch', () => {
  const asked = (table) => [duel.participants(table), duel.legalCommands(table)];

  it('stops the chain to ask the opponent, and nothing strikes until it has ended', () => {
    let table = tableWith('. witch bomb', 'ghoul . thorn');
    expect(playTurn(table, { card: 'ogre', lane: 0 })).toEqual([]);
    expect(asked(table)).toEqual([['south'], [{ target: 0 }, { target: 2 }]]);
    expect(table.board.events).toEqual([
      { kind: 'play', seat: 'north', lane: 0, card: 'ogre' },
      { kind: 'damage', seat: 'north', lane: 1, card: 'witch', amount: 1 },
      { kind: 'death', seat: 'north', lane: 1, card: 'witch' },
    ]);
    expect(Object.keys(duel.observe(table, 'south'))).toEqual(['seat', 'board', 'hand', 'deckSize']);

    table = throughJson(table);
    expect(story(playTurn(table, { target: 0 })).slice(0, 8)).toEqual([
      '#0 ogre enters north 0',
      '└─ #1 north 1 takes 1',
      '   └─ #2 witch at north 1 dies',
      '      └─ #3 south is cursed',
      '         └─ #4 south 0 takes 2',
      '            └─ #5 ghoul at south 0 dies',
      '               └─ #6 north loses 2 life',
      '#0 ogre at north 0 strikes',
    ]);
    expect(table.board.events.slice(0, 5)).toEqual([
      { kind: 'curse', seat: 'south' },
      { kind: 'damage', seat: 'south', lane: 0, card: 'ghoul', amount: 2 },
      { kind: 'death', seat: 'south', lane: 0, card: 'ghoul' },
      { kind: 'wound', seat: 'north', amount: 2 },
      { kind: 'strike', seat: 'north', lane: 0, card: 'ogre' },
    ]);
    expect(table).toMatchObject({ paused: null, board: { toMove: 'south', phase: 'play', question: null } });
  });

  it('asks once for each death, strikes only once, and holds off the end of the game', () => {
    const table = { ...tableWith('ogre thorn ogre', 'witch . witch'), deck: ['bomb'] };
    playTurn(table, 'pass');
    playTurn(table, { target: 0 });
    expect(asked(table)).toEqual([['north'], [{ target: 0 }, { target: 1 }, { target: 2 }]]);
    playTurn(table, { target: 2 });
    expect(table.board.sides.north.lanes.map(({ health }) => health)).toEqual([1, 4, 1]);
    expect([table.board.sides.south.life, duel.participants(table)]).toEqual([9, []]);
  });

  it('runs the clock of the seat that she asks, and lets the other resign meanwhile', () => {
    const table = tableWith('. witch bomb', 'ghoul . thorn');
    playIntent(table, { participantId: 'north', command: { card: 'ogre', lane: 0 }, timeLeftMs: 50_000 });
    expect(duel.timeoutMs(table)).toBe(60_000);
    duel.resolveInterrupt(table, { participantId: 'north', command: 'resign', timeLeftMs: 55_000 });
    expect(table.board.sides).toMatchObject({ north: { clockMs: 50_000 }, south: { clockMs: 55_000 } });
    expect([duel.participants(table), duel.scores(table)]).toEqual([[], { north: -1, south: 1 }]);
  });

  it('does not ask when there is no choice', () => {
    const table = tableWith('ogre . .', 'witch . .');
    playTurn(table, 'pass');
    expect(table.board).toMatchObject({ toMove: 'south', sides: { north: { lanes: [{ health: 1 }, null, null] } } });
  });
});

describe('a seat', () => {
  it('learns nothing of the other hand or the order of the deck', () => {
    const table = tableWith('. bomb .', '. ghoul .');
    const other = { ...table, hands: { ...table.hands, south: ['ogre', 'ogre', 'ogre'] }, deck: ['thorn', 'archer'] };
    expect(duel.observe(other, 'north')).toEqual(duel.observe(table, 'north'));
    expect(duel.legalCommands(other, 'north')).toEqual(duel.legalCommands(table, 'north'));
  });

  it.each([
    ['a card that it does not hold', { card: 'bomb', lane: 0 }],
    ['a taken lane', { card: 'ogre', lane: 1 }],
    ['a lane off the board', { card: 'ogre', lane: 3 }],
    ['a lane as text', { card: 'ogre', lane: '0' }],
    ['an answer to no question', { target: 1 }],
    ['the flag, which is the host’s', 'flag'],
    ['null', null],
  ])('may not play %s', (_name, command) => {
    expect(duel.isCommandLegal(tableWith('. bomb .', '. . .'), 'north', command)).toBe(false);
  });
});

describe('checkGame', () => {
  function invariant({ board, hands, deck, paused }) {
    const cards = [...board.played, ...hands.north, ...hands.south, ...deck];
    const copies = (pile, card) => pile.filter((each) => each === card).length;
    const creatures = Object.values(board.sides).flatMap(({ lanes }) => lanes.filter(Boolean));
    return (
      cards.every((card) => copies(cards, card) <= copies(FULL_DECK, card)) &&
      (board.question !== null) === (paused !== null) &&
      (paused !== null || creatures.every(({ health }) => health > 0)) &&
      Object.values(hands).every((hand) => hand.length === 3)
    );
  }

  function changeSecrets(table, seat, random) {
    const pile = shuffle(random, [...table.hands[foeOf(seat)], ...table.deck]);
    table.hands[foeOf(seat)] = pile.splice(0, 3);
    table.deck = pile;
  }

  it('passes the duel', () => {
    expect(checkGame(duel, { games: 30, invariant, changeSecrets }).games).toBe(30);
  });

  it('catches a played card that stays in the hand, with a replay that the true rules pass', () => {
    const keepsCards = {
      ...duel,
      resolveTurn: (table, intents) => ({ ...duel.resolveTurn(structuredClone(table), intents), hands: table.hands }),
    };
    const { code, replay } = thrownBy(() => checkGame(keepsCards, { games: 20, invariant }));
    expect(code).toBe('invariant');
    expect(() => checkGame(keepsCards, { replay, invariant })).toThrow('invariant');
    expect(checkGame(duel, { replay, invariant })).toMatchObject({ games: 1, turns: replay.turns.length });
  });
});
