import { canonicalJson, checkGame, createRandom, randomInt, shuffle, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { commandsOf, faultOf, solo } from './helpers.js';

/** Two seats take turns to play a card from a hidden hand. */
function cards(changes = {}) {
  const holds = (state, seat, command) => state.hands[seat].includes(command.card);
  return {
    id: 'cards',
    version: '1',
    create(_config, seed) {
      const deck = shuffle(createRandom(seed), ['ace', 'king', 'queen', 'jack', 'ten', 'nine', 'eight', 'seven']);
      return { seed, hands: { a: deck.splice(0, 3), b: deck.splice(0, 3) }, deck, pile: [] };
    },
    seats: () => ['a', 'b'],
    participants: ({ pile }) => (pile.length < 6 ? [pile.length % 2 ? 'b' : 'a'] : []),
    observe: ({ hands, pile }, seat) => ({ hand: hands[seat], pile }),
    legalCommands: ({ hands }, seat) => hands[seat].map((card) => ({ card })),
    isCommandLegal: holds,
    resolveTurn(state, [{ participantId, command }]) {
      state.hands[participantId] = state.hands[participantId].filter((card) => card !== command.card);
      state.pile.push(command.card);
      return state;
    },
    ...changes,
  };
}

function changeSecrets({ hands, deck }, seat, random) {
  const other = hands[seat === 'a' ? 'b' : 'a'];
  const unseen = shuffle(random, [...other, ...deck]);
  other.splice(0, other.length, ...unseen.splice(0, other.length));
  deck.splice(0, deck.length, ...unseen);
}

const betting = (isCommandLegal, play = (state, { bet }) => (state.gold += bet)) =>
  solo({
    commands: [{ bet: 1 }, { bet: 2 }],
    isCommandLegal: (_state, _seat, command) => isCommandLegal(command),
    play,
  });
const isBet = ({ bet }) => bet === 1 || bet === 2;

describe('illegal_accepted', () => {
  it.each([
    [
      "the other seat's card",
      cards({ isCommandLegal: ({ hands }, _, { card }) => [...hands.a, ...hands.b].includes(card) }),
      /unlisted {"card":"\w+"} from seat "a"/,
      0,
    ],
    [
      'a card of the deck',
      cards({ isCommandLegal: ({ hands, deck }, seat, { card }) => [...hands[seat], ...deck].includes(card) }),
      /state\.hands\.a/,
      0,
    ],
    [
      'a card that was played',
      cards({ isCommandLegal: ({ hands, pile }, seat, { card }) => [...hands[seat], ...pile].includes(card) }),
      /from seat "b"/,
      1,
    ],
    ['a negative bet', betting(({ bet }) => Number.isInteger(bet) && bet !== 0 && bet <= 2), /{"bet":-\d}/, 0],
    ['a fraction', betting(({ bet }) => typeof bet === 'number' && bet >= 1 && bet <= 2), /{"bet":1\.5}/, 0],
    ['a number as text', betting(({ bet }) => bet === '1' || isBet({ bet })), /state\.gold is "01"/, 0],
    ['a field that is stored unchecked', betting(isBet, (state, command) => state.bag.push(command)), /"extra"/, 0],
    ['junk that breaks the turn', betting((command) => command === null || isBet(command)), /null .* threw/, 0],
    [
      'what was legal at an earlier turn',
      solo({
        legalCommands: ({ turn }) => (turn < 4 ? ['loot', 'rest'] : ['rest']),
        play: (state, command) => (state.gold += Number(command === 'loot')),
      }),
      /"loot"/,
      4,
    ],
  ])('finds %s', (_, game, message, length) => {
    const error = faultOf(game);
    expect([error.code, error.replay.turns.length]).toEqual(['illegal_accepted', length]);
    expect(error.message).toMatch(message);
    expect(verifyReplay(game, error.replay).ok).toBe(true);
    expect(faultOf(game, { replay: error.replay }).message).toBe(error.message);
    expect(checkGame(game, { games: 5, ignore: ['illegal_accepted'] }).games).toBe(5);
  });

  it('passes a field that is ignored, and junk that plays as a listed command', () => {
    for (const game of [cards(), betting(isBet), solo({ isCommandLegal: () => true })]) {
      expect(checkGame(game, { games: 15 }).examined).toBe(15);
    }
  });

  it('gives way to any other law that the same game breaks', () => {
    const game = betting(() => true);
    expect(faultOf(game, { invariant: ({ turn }) => turn < 9 }).code).toBe('invariant');
  });

  it('probes a pinned replay at every state', () => {
    const game = solo({
      isCommandLegal: ({ turn }, _, command) => ['loot', 'rest', 'fight'].includes(command) || turn === 5,
      play: (state, command) => state.bag.push(command),
    });
    const { replay } = faultOf(game, { invariant: ({ turn }) => turn < 10 });
    expect(faultOf(game, { replay })).toMatchObject({ code: 'illegal_accepted', revision: 4 });
  });
});

describe('sampleCommand', () => {
  const bidding = (changes) =>
    solo({
      commands: [1],
      isCommandLegal: (_state, _seat, bid) => Number.isInteger(bid) && bid >= 1 && bid <= 500,
      sampleCommand: (_state, _seat, random) => randomInt(random, 1, 500),
      play: (state, bid) => (state.gold = bid),
      ...changes,
    });

  it('makes a partial or empty list no fault', () => {
    expect(faultOf(bidding({ sampleCommand: undefined })).code).toBe('illegal_accepted');
    for (const commands of [[1], []]) expect(checkGame(bidding({ commands }), { games: 20 }).turns).toBe(240);
  });

  it('has its samples played, and what else the game accepts', () => {
    expect(commandsOf(faultOf(bidding(), { invariant: ({ gold }) => gold !== 377 }))).toEqual([377]);
    const lax = bidding({ isCommandLegal: (_state, _seat, bid) => Number.isInteger(bid) });
    const error = faultOf(lax, { invariant: ({ gold }) => gold >= 0 });
    expect([error.code, Math.sign(commandsOf(error)[0])]).toEqual(['invariant', -1]);
  });

  it.each([
    ['illegal_listed', 'sampleCommand draws 501', (_state, _seat, random) => randomInt(random, 1, 501)],
    ['impure', 'sampleCommand changed the state', (state) => state.bag.push(0) && 1],
    ['not_json', 'sampleCommand is undefined', () => {}],
  ])('%s: %s', (code, message, sampleCommand) => {
    const game = bidding({ sampleCommand });
    const error = faultOf(game);
    expect(error).toMatchObject({ code, message: expect.stringContaining(message) });
    expect(faultOf(game, { replay: error.replay }).code).toBe(code);
  });
});

describe('leaks_secret', () => {
  const { observe, legalCommands } = cards();

  it.each([
    ['the other hand', { observe: ({ hands }) => ({ hands }) }, 'observe(state, "a").hands.b[', 0],
    [
      'the top card, late in the game',
      { observe: (state, seat) => ({ ...observe(state, seat), top: state.pile.length > 3 && state.deck[0] }) },
      '").top is',
      4,
    ],
    [
      'the order of the commands',
      {
        legalCommands: (state, seat) =>
          state.deck[0] < 'k' ? legalCommands(state, seat).reverse() : legalCommands(state, seat),
      },
      'legalCommands(state, "a")[0].card',
      0,
    ],
    [
      'an interrupt',
      { legalInterrupts: ({ deck }) => [`claim ${deck[0]}`], resolveInterrupt: (state) => state },
      'legalInterrupts(state, "a")[0]',
      0,
    ],
    [
      'who acts',
      { participants: ({ hands, pile }) => (pile.length > 0 ? [] : [hands.b[0] < 'k' ? 'b' : 'a']) },
      'participants(state)[0]',
      0,
    ],
  ])('finds %s', (_, bug, path, length) => {
    const error = faultOf(cards(bug), { changeSecrets });
    expect([error.code, error.replay.turns.length]).toEqual(['leaks_secret', length]);
    expect(error.message).toContain(path);
    expect(faultOf(cards(bug), { replay: error.replay, changeSecrets }).code).toBe('leaks_secret');
  });

  it.each([
    [
      'a refusal',
      {
        legalCommands: () => [],
        sampleCommand: ({ deck }, _, random) => ({
          card: ['ace', 'king', 'ten'].filter((card) => !deck.includes(card))[0],
          bet: randomInt(random, 1, 9),
        }),
        isCommandLegal: ({ deck }, _, { card }) => typeof card === 'string' && !deck.includes(card),
      },
      /went from (acceptance to a refusal|a refusal .* to acceptance)/,
    ],
    ['the reason for one', { whyIllegal: ({ deck }) => `wait for the ${deck[0]}` }, /wait for the \w+\) to a refusal/],
  ])('finds %s that depends on a secret', (_, bug, message) => {
    const error = faultOf(cards(bug), { changeSecrets });
    expect(error).toMatchObject({ code: 'leaks_secret', message: expect.stringMatching(message) });
    expect(faultOf(cards(bug), { replay: error.replay, changeSecrets }).code).toBe('leaks_secret');
  });

  it('passes a reason that gives nothing away', () => {
    const game = cards({ whyIllegal: ({ hands }, seat) => `you hold ${hands[seat].join()}` });
    expect(checkGame(game, { games: 20, changeSecrets }).finished).toBe(20);
  });

  it('takes a new state too, and lets a finished game show all', () => {
    const reveals = cards({ observe: (state, seat) => (state.pile.length === 6 ? state.deck : observe(state, seat)) });
    const reverse = (state) => ({ ...state, deck: state.deck.toReversed() });
    expect(checkGame(reveals, { games: 20, changeSecrets: reverse }).finished).toBe(20);
    expect(faultOf(cards({ observe: ({ deck }) => deck }), { changeSecrets: reverse }).code).toBe('leaks_secret');
  });

  it('refuses a changeSecrets that could not fail, but not along a replay', () => {
    expect(() => checkGame(cards(), { games: 3, changeSecrets() {} })).toThrow('changed nothing in 36 calls');
    const { replay } = faultOf(cards(), { invariant: ({ pile }) => pile.length < 2 });
    expect(checkGame(cards(), { replay, changeSecrets() {} }).turns).toBe(2);
  });
});

describe('leaks_seed', () => {
  it.each([
    [{ observe: ({ seed }) => ({ seed }) }, 'observe(state, "a").seed holds the seed'],
    [{ observe: ({ seed }) => ({ log: ['hello', `deal #${seed}`] }) }, 'observe(state, "a").log[1] holds the seed'],
    [
      { legalCommands: ({ hands, seed }, seat) => [{ card: hands[seat][0], seed }] },
      'legalCommands(state, "a")[0].seed',
    ],
  ])('finds %o', (bug, message) => {
    const error = faultOf(cards(bug), { ignore: ['illegal_accepted'] });
    expect(error).toMatchObject({ code: 'leaks_seed', message: expect.stringContaining(message) });
    expect(faultOf(cards(bug), { replay: error.replay }).code).toBe('leaks_seed');
    expect(checkGame(cards(bug), { games: 5, ignore: ['illegal_accepted', 'leaks_seed'] }).games).toBe(5);
  });

  it('lets a finished game show its seed', () => {
    const game = cards({ observe: (state) => (state.pile.length === 6 ? canonicalJson(state) : null) });
    expect(checkGame(game, { games: 5 }).finished).toBe(5);
  });
});
