import { checkGame, createRandom, randomInt, startSession, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { ticTacToe } from '../../games/tic-tac-toe.js';
import { commandsOf, faultOf, on, solo } from './helpers.js';

const loot = on('loot', (state) => state.bag.push(10 - state.bag.length));
const withDice = (seed) => ({ dice: createRandom(seed) });
const PHASES = { day: { name: 'day' } };
const fail = (message) => {
  throw new RangeError(message);
};

/** The code, the bug, what the message must say, and the length of the shortest replay. */
const planted = [
  [
    'not_json',
    'a Set in the state',
    { play: on('fight', (state) => (state.seen = new Set())) },
    'state.seen is a Set',
    1,
  ],
  [
    'not_json',
    'NaN from a missing field',
    { play: on('loot', (state) => (state.gold += state.bonus)) },
    'state.gold is NaN',
    1,
  ],
  [
    'not_json',
    'a cycle',
    { play: (state) => state.bag.push({ owner: state }) },
    'state.bag[0].owner refers back to state',
    1,
  ],
  ['not_json', 'a Map in an observation', { observe: () => ({ near: new Map() }) }, 'observation.near is a Map', 0],
  ['not_json', 'a function in a command', { commands: [{ run() {} }] }, 'legalCommands[0].run is a function', 0],
  ['not_json', 'a forgotten return', { resolveTurn() {} }, 'resolveTurn returned undefined', 1],
  ['not_json', 'a missing default', { defaultCommand() {} }, 'defaultCommand is undefined', 0],
  [
    'not_json',
    'one object held twice',
    {
      start: () => ({ foes: [{ hp: 9 }] }),
      play(state, command) {
        if (command === 'rest') state.target = state.foes[0];
        if (command === 'fight' && state.target) state.target.hp--;
      },
    },
    'state.foes[0].hp is 8, not 9\nstate.target and state.foes[0] are one object',
    2,
  ],
  [
    'not_json',
    'one object held twice from the start',
    { start: (_, foe = { hp: 9 }) => ({ foes: [foe], target: foe }), play: on('fight', ({ target }) => target.hp--) },
    'state.target and state.foes[0] are one object',
    1,
  ],
  [
    'not_json',
    'a view that compares by identity',
    { start: () => ({ phase: PHASES.day }), observe: ({ phase }) => ({ lit: phase === PHASES.day }) },
    'observe(state, "hero").lit is true, not false',
    0,
  ],
  [
    'impure',
    'an observe that sorts in place',
    { play: loot, observe: ({ bag }) => bag.sort((a, b) => a - b) },
    'observe changed the state: state.bag[0] is 9, not 10',
    2,
  ],
  [
    'impure',
    'a reversal that the second seat undoes',
    { play: loot, seats: () => ['hero', 'fan'], observe: ({ bag }) => bag.reverse() },
    'observe changed the state',
    2,
  ],
  [
    'impure',
    'a cache',
    { legalCommands: (state) => (state.moves ??= ['rest']) },
    'legalCommands changed the state: state.moves is an array, not absent\nIt must only read. The likely cause is a cache',
    0,
  ],
  [
    'impure',
    'a roll in isCommandLegal',
    { start: withDice, isCommandLegal: ({ dice }) => randomInt(dice, 1, 6) > 0 },
    'isCommandLegal changed the state: state.dice.s0',
    0,
  ],
  [
    'impure',
    'a queue that is shifted',
    { start: () => ({ queue: ['hero'] }), participants: ({ queue }) => queue.splice(0, 1) },
    'participants changed the state',
    0,
  ],
  ['impure', 'seats that are sorted', { seats: ({ bag }) => bag.push(1) && ['hero'] }, 'seats changed the state', 0],
  ['impure', 'scores that pay out', { scores: (state) => ({ hero: ++state.gold }) }, 'scores changed the state', 0],
  [
    'leaks_random',
    'an observe that returns the whole state',
    { start: withDice, observe: (state) => state },
    'observation.dice is a random state',
    0,
  ],
  [
    'leaks_random',
    'a spectator who sees all at the end',
    {
      turns: 2,
      start: withDice,
      seats: () => ['hero', 'fan'],
      observe: (state, seat) => (seat === 'fan' && state.turn === 2 ? state : null),
    },
    'observation.dice',
    2,
  ],
  [
    'illegal_listed',
    'a full bag',
    { play: loot, isCommandLegal: ({ bag }, _seat, command) => command !== 'loot' || bag.length < 3 },
    'lists "loot" for seat "hero", but isCommandLegal refuses it',
    3,
  ],
  ['illegal_listed', 'commands compared by identity', { commands: [{ go: 1 }] }, 'lists {"go":1}', 0],
  [
    'illegal_listed',
    'a check that throws',
    { isCommandLegal: () => fail('no map') },
    'but isCommandLegal threw: no map',
    0,
  ],
  [
    'stuck',
    'no way to pass',
    { play: loot, legalCommands: ({ bag }) => (bag.length < 2 ? ['loot', 'rest'] : []) },
    'seat "hero" is awaited, but legalCommands lists nothing',
    2,
  ],
  ['threw', 'a rule that throws', { play: on('fight', () => fail('no foe')) }, 'resolveTurn threw: no foe', 1],
  [
    'threw',
    'a view that throws',
    { play: loot, observe: ({ bag }) => (bag.length > 1 ? fail('too heavy') : 0) },
    'observe threw: too heavy',
    2,
  ],
  ['threw', 'a create that throws', { start: () => fail('no level') }, 'create threw: no level', 0],
  [
    'threw',
    'a default that the rules forgot',
    { defaultCommand: () => 'nap', play: on('nap', () => fail('nap?')) },
    'turn 0: hero "nap" (default)',
    1,
  ],
  [
    'threw',
    'a participant without a seat',
    { participants: ({ turn }) => [turn % 2 ? 'foe' : 'hero'] },
    'define seats()',
    1,
  ],
  ['threw', 'a seat with a bad id', { participants: () => ['player one'] }, 'participant ids must match', 0],
  [
    'bad_clone',
    'a clone that shares an array',
    { play: loot, clone: (state) => ({ ...state }) },
    'playing a clone changed its original: state.bag[0] is 10, not absent',
    1,
  ],
  [
    'bad_clone',
    'a clone that forgets a field',
    { play: loot, clone: (state) => ({ ...state, bag: [] }) },
    'a clone differs from its original: state.bag[0] is absent, not 10',
    2,
  ],
  [
    'not_json',
    'a -0 that is told from 0',
    {
      start: () => ({ drift: -0 }),
      play: (state) => Object.assign(state, { gold: Math.sign(1 / state.drift), drift: 1 }),
    },
    'state.gold is -1, not 1\nstate.drift is -0, which JSON turns into 0',
    1,
  ],
  [
    'illegal_listed',
    'a -0 in a listed command',
    { commands: [{ dx: -0 }], isCommandLegal: (_state, _seat, command) => Object.is(command.dx, -0) },
    'refuses it\ncommand.dx is -0',
    0,
  ],
  [
    'illegal_listed',
    'a -0 in a sample',
    { commands: [], sampleCommand: () => -0, isCommandLegal: (_state, _seat, command) => Object.is(command, -0) },
    'refuses it\ncommand is -0',
    0,
  ],
  [
    'threw',
    'a whyIllegal that trusts its command',
    { whyIllegal: (_state, _seat, command) => `no ${command.toUpperCase()} here` },
    ': whyIllegal threw: ',
    0,
  ],
  [
    'threw',
    'the same beside sampleCommand',
    { sampleCommand: () => 'rest', whyIllegal: (_state, _seat, command) => `no ${command.toUpperCase()} here` },
    ': whyIllegal threw: ',
    0,
  ],
  ['impure', 'a whyIllegal that counts', { whyIllegal: (state) => `strike ${++state.gold}` }, 'whyIllegal changed', 0],
  [
    'threw',
    'a seat without a score',
    { turns: 1, seats: () => ['hero', 'fan'], scores: () => ({ hero: 1 }) },
    'scores.fan must be a finite number, but is undefined',
    1,
  ],
  ['bad_clone', 'a frozen clone', { clone: (state) => Object.freeze({ ...state }) }, 'a clone cannot be played', 1],
];

it.each(planted)(
  '%s: finds, explains and shrinks %s, with a replay that fails again',
  (code, _, bug, message, length) => {
    const game = solo(bug);
    const error = faultOf(game);
    const { replay, revision, seed } = error;
    expect(error.message).toContain(message);
    expect(error.message).toContain(`seed ${seed}, ${length === 0 ? 'at the start' : `turn ${length - 1}`}`);
    expect([error.code, revision, replay.turns.length]).toEqual([code, Math.max(0, length - 1), length]);
    expect(JSON.parse(JSON.stringify(replay))).toStrictEqual(replay);
    expect(verifyReplay(game, replay).revision ?? revision).toBe(revision);
    expect(faultOf(game, { replay })).toMatchObject({ code, revision, seed, replay });
  },
);

it('holds scores to be finite at the end, and only there', () => {
  const scores = ({ gold, bag }) => ({ hero: gold / bag.length });
  const error = faultOf(solo({ turns: 2, play: loot, scores }));
  expect(error.message).toMatch(/^threw .* turn 1: scores.hero must be a finite number, but is NaN/);
  expect(checkGame(solo({ commands: ['loot'], play: loot, scores }), { games: 1 }).finished).toBe(1);
});

describe('the invariant', () => {
  const game = solo({ play: loot });

  it('fails by returning false, and says it all in the message', () => {
    expect(
      faultOf(solo({ commands: ['loot'], play: loot }), { seed: 8, invariant: ({ bag }) => bag.length < 2 }).message,
    ).toBe(
      [
        'invariant in "solo", seed 8, turn 1: the invariant returned false',
        '  turn 0: hero "loot"',
        '  turn 1: hero "loot"',
      ].join('\n'),
    );
  });

  it('fails by throwing, which is the cause', () => {
    const error = faultOf(game, { invariant: ({ bag }) => expect(bag).not.toContain(8) });
    expect([error.code, error.cause.name, commandsOf(error)]).toEqual([
      'invariant',
      'AssertionError',
      ['loot', 'loot', 'loot'],
    ]);
  });

  it('holds for the first state and the last', () => {
    expect(faultOf(game, { invariant: ({ turn }) => turn > 0 }).replay.turns).toEqual([]);
    expect(faultOf(game, { invariant: ({ turn }) => turn < 12 }).revision).toBe(11);
  });

  it('may change what it is given, or keep a memory', () => {
    expect(checkGame(game, { effort: 0.005, invariant: ({ bag }) => void bag.sort() }).games).toBeGreaterThan(100);
    let calls = 0;
    expect(faultOf(game, { invariant: () => ++calls !== 30 }).code).toBe('invariant');
  });

  it('is not silently passed when it is asynchronous', () => {
    expect(faultOf(game, { invariant: async () => false }).message).toContain('must be synchronous');
  });
});

it('refuses every start that a session refuses', () => {
  const refused = planted.filter(([, , bug]) => {
    try {
      return !startSession(solo(bug), { sessionId: 's', seed: 1 });
    } catch {
      return true;
    }
  });
  expect(refused.length).toBeGreaterThan(4);
  for (const [, , bug] of refused) expect(faultOf(solo(bug)).replay.turns).toEqual([]);
});

it.each([
  [{ games: 0 }, 'checkGame games must be a safe integer from 1, but is 0'],
  [{ maxTurns: Infinity }, 'checkGame maxTurns must be a safe integer from 0, but is Infinity'],
  [{ seed: 'x' }, 'seed must be a finite number, but is "x"'],
  [{ invariant: true }, 'checkGame invariant must be a function, but is true'],
  [{ config: { level: new Map() } }, 'config.level is a Map'],
  [{ replay: null }, 'replay must be an object, but is null'],
  [{ invariants: () => true }, 'checkGame has no option "invariants"; its options are config, games'],
  [{ effort: 0 }, 'checkGame effort must be a finite number above 0, but is 0'],
  [{ sometimes: [() => true] }, 'checkGame sometimes must be an object, but is an array'],
  [{ sometimes: { wins: true } }, 'checkGame sometimes "wins" must be a function, but is true'],
  [{ changeSecrets: {} }, 'checkGame changeSecrets must be a function'],
  [{ ignore: 'leaks_seed' }, 'checkGame ignore must be an array'],
  [
    { ignore: ['threw'] },
    'checkGame ignore[0] must be "illegal_accepted" or "leaks_seed" or "not_portable", but is "threw"',
  ],
])('refuses the options %o', (options, message) => {
  expect(() => checkGame(ticTacToe, options)).toThrow(message);
});

it('takes a replay that is undefined as none', () => {
  expect(checkGame(ticTacToe, { replay: undefined, games: 2 }).games).toBe(2);
});

describe('a message', () => {
  it('cuts a long turn short', () => {
    const seats = Array.from({ length: 9 }, (_, index) => `seat${index}`);
    const game = solo({ participants: () => seats, commands: ['far'.repeat(100)], play: () => fail('lost') });
    const lines = faultOf(game).message.split('\n');
    const cut = '"farfarfarfarfa…arfarfarfarfar"';
    expect(lines[1]).toBe(`  turn 0: seat0 ${cut}, seat1 ${cut}, seat2 ${cut}, seat3 ${cut}, and 5 more`);
  });

  it("tells the game's seed from the search's, and says how to see each again", () => {
    const game = solo({ start: (seed) => ({ cursed: seed !== 7 }), play: ({ cursed }) => cursed && fail('cursed') });
    const { seed, message } = faultOf(game, { seed: 7 });
    expect(message.split('\n').at(-1)).toBe(
      `Seed ${seed} is this game's; checkGame's was 7. To play it again, pass { replay: error.replay }.`,
    );
    expect(faultOf(game, { seed: 7 }).message).toBe(message);
  });

  it('says so when a list is only too large', () => {
    const { code, message } = faultOf(solo({ commands: Array(11_000).fill('x'.repeat(100)) }));
    expect(code).toBe('not_json');
    expect(message).toMatch(/legalCommands is too large: the limit is about 1 MiB.*\nIts size alone is the fault/);
  });
});

const cards = (play) =>
  solo({
    turns: 2,
    start: () => ({ hand: [{ id: 1 }, { id: 2 }, { id: 3 }] }),
    legalCommands: ({ hand }) => hand.map((card) => ({ card })),
    isCommandLegal: ({ hand }, _, { card }) => hand.some(({ id }) => id === card.id),
    play,
  });

it('passes commands that borrow from the state, unless the game looks for the very object', () => {
  const byId = (state, { card }) => (state.hand = state.hand.filter(({ id }) => id !== card.id));
  const marking = (state, { card }) => state.bag.push(Object.assign(card, { played: true }));
  for (const play of [byId, marking])
    expect(checkGame(cards(play), { games: 20, ignore: ['illegal_accepted'] }).games).toBe(20);
  const error = faultOf(cards(({ hand }, { card }) => hand.splice(hand.indexOf(card), 1)));
  expect(error.code).toBe('not_json');
  expect(error.message).toContain('a listed command plays differently from its copy: state.hand[');
});
