import { checkGame, createRandom, portableMath, randomFloat, randomInt } from 'quiesce';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { commandsOf, faultOf, on, solo } from './helpers.js';

/** A game that keeps what `work` gives, each time that the hero loots. */
const keeping = (work) => solo({ play: on('loot', (state) => (state.kept = work(state))) });

const NOON = Date.UTC(2027, 0, 15, 12);
const names = () => ['zebra', 'älg'];
const units = () => ['orc', 'elf', 'imp'].map((name) => ({ name, speed: 1 }));

const unportable = [
  ['Math.pow; on an engine that gives the number above', () => 10 + Math.pow(10, 0.73)],
  ...'acos asin asinh atan atanh cbrt cos cosh exp expm1 log log1p log2 log10 sin sinh tan tanh'
    .split(' ')
    .map((name) => [`Math.${name};`, () => Math[name](0.3)]),
  ['Math.acosh;', () => Math.acosh(2)],
  ['Math.atan2;', () => Math.atan2(1, 2)],
  ['Math.sin;', () => Math.round(Math.sin(Math.PI / 6))],
  ['Math.cos;', () => [Math.round(Math.pow(1.1, 3)), Math.cos(1)]],
  ['Math.hypot;', () => Math.hypot(180, 432) < 468],
  ['sort; on an engine that compares', () => [2, 1].sort((a, b) => a > b)],
  ['toSorted;', () => units().toSorted((a, b) => (a.speed > b.speed ? 1 : -1))],
  ['sort;', () => [...Int8Array.of(2, 1).sort((a, b) => a > b)]],
  ['sort;', () => [0, 1, 2].sort((a, b) => (a === b ? 0 : (a + 1) % 3 === b ? -1 : 1))],
  ['sort;', (_, dice = createRandom(1)) => [1, 2, 3, 4].sort(() => randomFloat(dice) - 0.5)],
  ['localeCompare; where the locale is "sv"', () => names().sort((a, b) => a.localeCompare(b))],
  ['localeCompare; where the locale is "cs"', () => 'chest'.localeCompare('door', undefined, { numeric: true })],
  ['Intl.Collator; where the locale is "sv"', () => names().sort(new Intl.Collator().compare)],
  ['Intl.NumberFormat;', () => Intl.NumberFormat([]).format(0.5)],
  ['toLocaleString;', () => [1234.5].toLocaleString()],
  ['toLocaleUpperCase; where the locale is "tr"', () => 'imp'.toLocaleUpperCase()],
  ['toDateString; in the time zone America/Adak', () => new Date('2027-01-15').toDateString()],
  ['toString;', () => `${new Date(NOON)}`],
  ['getDay; in the time zone Pacific/Chatham', () => new Date(NOON).getDay()],
  ['getTimezoneOffset;', () => new Date(NOON).getTimezoneOffset()],
  ['setHours;', () => new Date(NOON).setHours(0, 0, 0, 0)],
  ['new Date;', () => new Date(2027, 0, 15).getTime()],
  ['new Date;', () => new Date('2027-01-15T00:00').getTime()],
  ['new Date;', () => new Date(2027, 2, 15) - new Date(2027, 2, 14)],
  ['Date.parse;', () => Date.parse('Jan 15, 2027')],
  ['toLocaleDateString; in the time zone', () => new Date(NOON).toLocaleDateString('en')],
  ['Intl.DateTimeFormat; in the time zone', () => new Intl.DateTimeFormat('en').format(NOON)],
];

describe('a call that another machine answers otherwise', () => {
  it.each(unportable)('is found, named and shrunk: %s %s', (call, work) => {
    const error = faultOf(keeping(work), { effort: 0.005 });
    expect(error.message).toContain(`resolveTurn calls ${call}`);
    expect(error.message).toMatch(/^not_portable .*: state\.kept\S* is .*, not .*\n.+\.\n/);
    expect(commandsOf(error)).toEqual(['loot']);
    expect(faultOf(keeping(work), { replay: error.replay }).code).toBe('not_portable');
  });

  const isInRange = () => Math.hypot(180, 432) >= 468;
  it.each([
    ['create calls Math.cos', { start: () => ({ angle: Math.cos(1) }) }],
    ['observe(state, "hero").heat is', { observe: () => ({ heat: Math.exp(0.5) }) }],
    ['legalCommands(state, "hero")[1] is', { legalCommands: () => (isInRange() ? ['rest', 'fight'] : ['rest']) }],
    ['isCommandLegal(state, "hero") is false, not true', { isCommandLegal: isInRange }],
    ['participants(state)[0] is', { participants: ({ turn }) => (turn < 3 && isInRange() ? ['hero'] : []) }],
    ['scores(state).hero is', { turns: 1, scores: () => ({ hero: Math.log(3) }) }],
    ['resolveTurn threw: out of range', { play: () => expect(isInRange(), 'out of range').toBe(true) }],
  ])('is found in any rule: %s', (message, rules) => {
    expect(faultOf(solo(rules), { effort: 0.005 })).toMatchObject({
      code: 'not_portable',
      message: expect.stringContaining(message),
    });
  });

  it('is found where it only changes the order of keys, and that shows a turn later', () => {
    const play = (state) => {
      state.first = Object.keys(state.byName ?? {})[0] ?? null;
      state.byName = Object.fromEntries(names().sort((a, b) => a.localeCompare(b)).map((name) => [name, 1])); // prettier-ignore
    };
    expect(faultOf(solo({ play }), { games: 1 }).message).toMatch(/^not_portable .* localeCompare.*state\.first/);
  });

  /** One game in 300 is cursed, and the view is so large that hardly any game but a bare one is played. */
  const view = Array.from({ length: 300 }, (_, x) => ({ x }));
  it.each([
    ['alone', (state, isCursed) => (state.gold = isCursed ? Math.pow(2, 0.3) : 0)],
    [
      'among harmless ones',
      (state, isCursed) => (state.gold += Math.floor(Math.pow(isCursed ? 1000 : 999, 1 / 3) + 1e-15)),
    ],
  ])('is found in a rare bare game, %s', (_, play) => {
    const game = solo({
      turns: 3,
      start: (seed) => ({ luck: randomInt(createRandom(seed), 1, 300) }),
      observe: ({ turn }) => (turn > 0 ? view : null),
      play: (state) => play(state, state.luck === 1 && state.turn === 2),
    });
    expect(faultOf(game, { effort: 0.02 })).toMatchObject({ code: 'not_portable', revision: 1 });
  });

  it.each([
    ['a shuffle', (dice) => () => randomFloat(dice) - 0.5],
    ['a tie-break', (dice) => (a, b) => (a % 3) - (b % 3) || randomFloat(dice) - 0.5],
  ])('is found in a comparator that rolls the dice of the state: %s', (_, comparatorOf) => {
    for (const length of [2, 52]) {
      const start = (seed) => ({ dice: createRandom(seed), deck: Array.from({ length }, (_, card) => 3 * card) });
      const play = ({ deck, dice }) => deck.sort(comparatorOf(dice));
      expect(faultOf(solo({ start, play }), { effort: 0.005 }).message).toMatch(/^not_portable .* calls sort;/);
    }
  });

  it('is blamed for the invariant that it breaks here', () => {
    const invariant = ({ kept }) => kept?.[0] !== 1;
    expect(
      faultOf(
        keeping(() => [2, 1].sort((a, b) => a > b)),
        { invariant },
      ).code,
    ).toBe('not_portable');
  });

  it('is not blamed for chance or a counter beside it', () => {
    let count = 0;
    for (const stray of [() => Math.random(), () => count++]) {
      expect(faultOf(keeping(() => Math.round(Math.pow(1.1, 3)) + stray())).code).toBe('nondeterministic');
    }
  });
});

it.each([
  ({ turn }) => Math.round(10 * Math.pow(1.1, turn)),
  ({ turn }) => [Math.pow(2, -turn), Math.pow(10, turn), Math.pow(1.1, 2), Math.pow(3, 0.5), Math.pow(0.1, 1)],
  () => [Math.sqrt(2), Math.cos(0), Math.log2(1024), Math.log10(1000), Math.cbrt(27), Math.hypot(3, 4), Math.hypot()],
  () => [Math.atan2(1, 1), Math.atan2(0, -1), Math.atan2(-2, 0), String([Math.log(0), Math.asin(2)])],
  () => Math.hypot(1, 2) === Math.hypot(2, 1),
  ({ turn }) => portableMath.pow(turn, 0.73) + portableMath.cos(turn),
  () => units().sort((a, b) => a.speed - b.speed),
  () => [
    [3, 1, 3, 2].sort((a, b) => (a > b ? 1 : -1)),
    [2, 10].toSorted(),
    `${[undefined, 2, 1].sort((a, b) => a - b)}`,
  ],
  () => ['p2', 'p10', 'p1'].sort((a, b) => a.localeCompare(b)),
  () => [names().sort((a, b) => a.localeCompare(b, 'de')), (1234.5).toLocaleString('en'), (7).toLocaleString()],
  () => [new Date('2027-01-15'), new Date('2027-01-15T08:00+01:00'), new Date('15 Jan 2027 GMT')].map(Number),
  () => [new Date(NOON).getUTCDay(), new Date(NOON).getFullYear(), new Date(NOON).toISOString()],
  () => [new Date(2027, 2, 14).toDateString(), new Date('2027-03-14T12:30').getHours(), `${new Date(NaN)}`],
  (_, date = new Date(2027, 2, 13, 9)) => (date.setDate(date.getDate() + 2), [date.getDate(), date.getHours()]),
  () => new Date(NOON).toLocaleDateString('en', { timeZone: 'UTC' }),
  () => (new Date().toLocaleTimeString(), new Intl.Collator() instanceof Intl.Collator),
])('passes a use that changes nothing, and gives it the usual answer: %s', (work) => {
  const game = keeping((state) => [state.turn, work(state)]);
  const invariant = ({ kept }) => void (kept && expect(kept[1]).toEqual(work({ turn: kept[0] })));
  expect(checkGame(game, { effort: 0.001, invariant }).finished).toBeGreaterThan(1);
});

it('passes what only a bot or a refused sender sees', () => {
  const game = solo({
    scores: ({ turn }) => ({ hero: turn < 12 ? Math.tanh(turn) : 1 }),
    whyIllegal: () => `it costs ${(1000).toLocaleString()}`,
  });
  expect(checkGame(game, { games: 3 }).finished).toBe(3);
});

it('can be ignored, and the rules then get the real answers', () => {
  const game = keeping(() => [2, 1].sort((a, b) => a > b));
  const invariant = ({ kept }) => kept === undefined || `${kept}` === `${[2, 1].sort((a, b) => a > b)}`;
  expect(checkGame(game, { games: 3, ignore: ['not_portable'], invariant }).finished).toBe(3);
});

it('plays as many turns of a game that sorts soundly as of one that does not sort', () => {
  const turnsOf = (play) => checkGame(solo({ play }), { effort: 0.003 }).turns;
  expect(turnsOf(() => units().sort((a, b) => a.speed - b.speed))).toBe(turnsOf(() => {}));
});

it('says the same in any time zone', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const dated = unportable.filter(([, work]) => `${work}`.includes('Date'));
  const messagesIn = (zone) => {
    vi.stubEnv('TZ', zone);
    return dated.map(([, work]) => faultOf(keeping(work), { games: 1, effort: 0.001 }).message);
  };
  expect(messagesIn('America/Chicago')).toEqual(messagesIn('Asia/Kathmandu'));
  expect(new Date(NOON).getMinutes()).toBe(45);
});

it('puts every built-in back, whatever is thrown', () => {
  const holders = [Math, Intl, Date, Date.prototype, Array.prototype, String.prototype, Number.prototype];
  holders.push(BigInt.prototype, Object.getPrototypeOf(Int8Array.prototype));
  const builtIns = () =>
    holders.flatMap((holder) => Object.values(Object.getOwnPropertyDescriptors(holder)).flatMap(Object.values));
  const before = builtIns();
  faultOf(keeping(() => Math.cos(1)));
  expect(() => checkGame(solo({}), { replay: null })).toThrow('replay must be an object');
  expect(builtIns().map((part, index) => part === before[index])).toEqual(before.map(() => true));
});
