import fc from 'fast-check';
import { amendSession, createHost, createSubmission, GameRegistry, startSession, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { throughJson } from '../support.js';
import { council, POISON, SEATS, sit } from './council.js';

const intent = (participantId, command) => ({ participantId, submissionId: 'any', command });
const batch = (...bids) => bids.map((bid, place) => intent(SEATS[place], bid));
const replayOf = (...turns) => ({
  format: 3,
  game: 'council',
  version: '1',
  seed: 1,
  turns: turns.map((turn, revision) => ({ revision, intents: [], ...turn })),
});
const timed = { ...council, defaultCommand: () => 0 };
const ended = [{ interrupt: intent('a', 'resign') }, { interrupt: intent('b', 'resign') }];
const amended = { version: '1', state: council.create() };

describe('the verdict', () => {
  const scored = {
    ...council,
    scores: ({ playing }) => Object.fromEntries(playing.map((seat) => [seat, 1])),
  };

  it('says whether the game ended, and has scores only then', () => {
    const state = { playing: ['c'], cap: 9, log: ['a resign', 'b resign'] };
    const verdict = { ok: true, turns: 2, state, over: true };
    expect(verifyReplay(council, replayOf(...ended))).toStrictEqual(verdict);
    expect(verifyReplay(scored, replayOf(...ended))).toStrictEqual({ ...verdict, scores: { c: 1 } });
    expect(verifyReplay(scored, replayOf(ended[0]))).toStrictEqual({
      ok: true,
      turns: 1,
      state: expect.anything(),
      over: false,
    });
  });

  it('asks the rules nothing for a record that leaves the state alone', () => {
    let asked = 0;
    const counting = { ...council, observe: () => ++asked };
    expect(verifyReplay(counting, replayOf({ voided: true }, { dropped: ['a'] }, { voided: true })).turns).toBe(3);
    expect(asked).toBe(SEATS.length);
  });

  it('hands out no score that cannot be ranked', () => {
    const { reason } = verifyReplay({ ...council, scores: () => ({ c: NaN }) }, replayOf(...ended));
    expect(reason).toBe('scores.c must be a finite number, but is NaN');
  });

  it('refuses an amendment unless told, and says how to tell', () => {
    const table = sit();
    table.amend({ playing: ['a'] });
    const reasonWith = (options) => verifyReplay(council, table.replay(), options).reason;
    expect(reasonWith()).toContain('pass { amendments: true }');
    expect(reasonWith({ amendments: 'false' })).toContain('pass { amendments: true }');
    expect(reasonWith({ amendment: true })).toContain('verifyReplay has no option "amendment"');
    expect(reasonWith({ amendments: true })).toBeUndefined();
  });

  it("names the seed when another game's first command is illegal", () => {
    const dealt = { ...council, create: (_, seed) => ({ ...council.create(), cap: seed }) };
    const replay = replayOf({ intents: batch(2, 2, 2) });
    expect(verifyReplay(dealt, { ...replay, seed: 2 }).ok).toBe(true);
    expect(verifyReplay(dealt, replay).reason).toMatch(/not legal .* the seed/);
  });
});

it.each([
  [council, [{ intents: batch(99, 1, 1), defaulted: ['a'] }], 'the game has no defaultCommand'],
  [timed, [{ intents: batch(99, 1, 1), defaulted: ['a'] }], 'defaulted to 99, but defaultCommand gives 0'],
  [timed, [{ intents: batch(0, 1, 1), defaulted: ['a', 'z'] }], 'defaulted must list some of ["a","b","c"]'],
  [council, [{ dropped: ['z'] }], 'dropped must list some of ["a","b","c"]'],
  [council, [{ dropped: SEATS }], 'only a deadline drops a whole batch'],
  [council, [{ amended, firstDigest: 'other' }], "the state's digest is"],
  [council, [{ voided: true, firstDigest: 'any' }], 'only a first record that is an amendment has firstDigest'],
  [council, [{ voided: true, digest: 'other' }], "the state's digest is"],
  [council, [{}], 'the record holds nothing'],
  [council, [{ voided: true, intents: batch(1, 1, 1) }], 'both voided and intents'],
  [council, [{ voided: 1, intents: batch(1, 1, 1) }], 'voided must be true or absent'],
  [council, [...ended, { voided: true }], 'the game is over'],
  [council, [...ended, { dropped: ['c'] }], 'the game is over'],
  [council, [{ interrupt: intent('a', 'wave') }, { amended }, { interrupt: intent('a', 'wave') }], 'not offered'],
  [council, [{ amended: { ...amended, rewindTo: 1 } }], 'amended.rewindTo must be an integer from 0 to 0'],
  [{ ...council, isCommandLegal: () => true }, [{ intents: batch('resign', 1, 1) }], '"resign", which is an interrupt'],
  [{ ...council, observe: ({ log }) => log[0] && NaN }, [], 'observation is undefined'],
  [{ ...council, observe: ({ log }) => (log[0] ? NaN : 0) }, [{ intents: batch(1, 1, 1) }], 'observation is NaN'],
])('refuses what no session makes, in case %#', (game, turns, reason) => {
  expect(verifyReplay(game, replayOf(...turns), { amendments: true })).toEqual({
    ok: false,
    revision: Math.max(0, turns.length - 1),
    reason: expect.stringContaining(reason),
  });
});

/** The council for three turns. Once somebody has waved, a bid of 2 is an interrupt. */
const fickle = {
  ...council,
  create: () => ({ ...council.create(), turns: 0 }),
  participants: (state) => (state.turns < 3 ? council.participants(state) : []),
  legalInterrupts: (state, seat) => [
    ...council.legalInterrupts(state, seat),
    ...(state.log.at(-1)?.endsWith('wave') ? [2] : []),
  ],
  resolveTurn: (state, intents) => ({ ...council.resolveTurn(state, intents), turns: state.turns + 1 }),
};
describe('an intent that was carried over', () => {
  const wave = { interrupt: intent('a', 'wave') };
  const lower = { interrupt: intent('a', 'lower') };
  const putting = (fields) => ({ amended: { version: '1', state: { ...fickle.create(), ...fields } } });
  const pair = putting({ playing: ['a', 'b'] });

  it.each([
    ['was sent before it became an interrupt', [wave, { intents: batch(2, 1, 1) }], true],
    ['was dropped since', [{ ...wave, dropped: ['a'] }, { intents: batch(2, 1, 1) }], false],
    ['was voided since', [wave, { voided: true }, { intents: batch(2, 1, 1) }], false],
    ['is of a seat that did not act', [pair, putting({ log: ['wave'] }), { intents: batch(1, 1, 2) }], false],
    ['was legal before the state changed', [lower, { ...pair, intents: batch(1, 1) }], true],
    ['was not', [lower, { ...pair, intents: batch(2, 1) }], false],
    ['would have completed the batch', [wave, { intents: batch(2, 2, 2) }], false],
    ['may have been a draft', [wave, { intents: batch(2, 2, 2) }], true, { defaultCommand: () => 1 }],
  ])('%s', (_, turns, ok, rules) => {
    const verdict = verifyReplay({ ...fickle, ...rules }, replayOf(...turns), { amendments: true });
    expect(verdict).toMatchObject(ok ? { ok } : { reason: expect.stringContaining('has the intent 2') });
  });
});

const COMMANDS = [0, 1, 2, POISON, 10, 'wave', 'lower', 'resign'];

/** What a host records, when seats and its operator do these things. */
async function record(game, actions) {
  const registry = new GameRegistry();
  registry.register(game);
  let now = 0;
  const host = createHost({ registry, now: () => now, onError() {} });
  const clock = game.defaultCommand && { turnTimeoutMs: 10 };
  await host.create({ game: game.id, version: '1', sessionId: 's', seed: 1, ...clock });
  for (const [index, [kind, seat, command]] of actions.entries()) {
    const view = await host.seat('s', seat).read();
    if (kind === 'void') await host.voidTurn('s', view.revision);
    else if (kind === 'wait') now += 60_000;
    else if (kind === 'rewind') await host.amend('s', { rewindTo: view.revision >> 1 });
    else if (kind === 'unseat') {
      await host.amend('s', { state: (state) => ({ ...state, playing: SEATS.filter((other) => other !== seat) }) });
    } else {
      const sending = host.seat('s', seat)[kind](createSubmission(view, seat, `${index}`, command));
      await sending.catch((error) => expect(error.code).toBeDefined());
    }
  }
  return throughJson(await host.replay('s'));
}

/**
 * Whether a session could have made these records, which gain the digests that it would give. It keeps every set of
 * intents and drafts that could be waiting. Why an intent was dropped is not recorded, so any that waits may be.
 */
function couldBeMade(game, turns) {
  let state = game.create();
  let sent = [];
  let worlds = [{}];
  const acting = () => game.participants(state);
  const isOffered = (seat, command) => game.legalInterrupts(state, seat).includes(command);
  const holds = (seat, command) => acting().includes(seat) && game.isCommandLegal(state, seat, command);
  const finals = (world) => Object.keys(world).filter((seat) => world[seat].isFinal);
  const without = (world, seats) => Object.fromEntries(Object.entries(world).filter(([seat]) => !seats.includes(seat)));
  const isList = (seats) =>
    seats === undefined || (seats.length > 0 && `${seats}` === `${SEATS.filter((seat) => seats.includes(seat))}`);
  const unique = (all) => [
    ...new Map(all.map((world) => [JSON.stringify(SEATS.map((seat) => world[seat])), world])).values(),
  ];

  return turns.every((turn, revision) => {
    const { voided, amended, interrupt, intents, defaulted, dropped } = turn;
    const [lost, late, cause] = [dropped ?? [], defaulted ?? [], amended ?? interrupt];
    if (!isList(dropped) || !isList(defaulted) || (!amended && acting().length === 0)) return false;
    // Only what the next batch holds matters, and one command that is never an interrupt.
    const next = turns.slice(revision).find((later) => later.intents.length > 0)?.intents ?? [];
    for (const seat of acting()) {
      const commands = [1, ...next.filter((one) => one.participantId === seat).map((one) => one.command)];
      const sendable = commands.filter((command) => holds(seat, command) && !isOffered(seat, command));
      const entries = sendable.flatMap((command) => [true, false].map((isFinal) => ({ command, isFinal })));
      const more = (world) => (world[seat]?.isFinal ? [] : entries.map((entry) => ({ ...world, [seat]: entry })));
      worlds = unique(worlds.flatMap((world) => [world, ...more(world)]));
    }
    if (cause || intents.length === 0) {
      const canLose = (world) => lost.every((seat) => world[seat]?.isFinal);
      worlds = worlds.filter((world) => finals(world).length < Math.max(1, acting().length) && canLose(world));
      worlds = worlds.map((world) => without(world, lost));
      if (defaulted || (amended && interrupt) || (!cause && !voided && !dropped)) return false;
    } else if (!lost.every((seat) => late.includes(seat))) return false;
    if (voided || amended?.rewindTo !== undefined) {
      if (intents.length > 0 || (voided && (cause || dropped)) || amended?.rewindTo > revision) return false;
      if (amended) sent = [];
      worlds = worlds.map(() => ({}));
    }
    if (amended) state = structuredClone(amended.state);
    if (interrupt) {
      const { participantId: seat, command } = interrupt;
      if (!SEATS.includes(seat) || !isOffered(seat, command) || sent.includes(seat + command)) return false;
      sent.push(seat + command);
      state = game.resolveInterrupt(state, interrupt);
    }
    worlds = worlds.map((world) =>
      without(
        world,
        SEATS.filter((seat) => !holds(seat, world[seat]?.command)),
      ),
    );
    if (intents.length > 0) {
      const seats = intents.map(({ participantId }) => participantId);
      if (`${seats}` !== `${acting()}` || !late.every((seat) => seats.includes(seat))) return false;
      const takesDrafts = !cause && game.defaultCommand;
      const plays = (world, { participantId: seat, command }) =>
        late.includes(seat)
          ? command === game.defaultCommand?.()
          : world[seat]?.command === command && (world[seat].isFinal || takesDrafts);
      const isLastSentNow = cause || takesDrafts || intents.some((one) => !isOffered(one.participantId, one.command));
      if (!isLastSentNow || !worlds.some((world) => intents.every((one) => plays(world, one)))) return false;
      if (intents.some(({ command }) => command === POISON)) return false;
      [state, sent, worlds] = [game.resolveTurn(state, intents), [], [{}]];
    }
    turn.digest = amendSession(game, startSession(game, { sessionId: 's', seed: 1 }), state).turn.digest;
    return worlds.length > 0;
  });
}

const seat = fc.constantFrom(...SEATS, 'z');
const command = fc.constantFrom(...COMMANDS);
const anyIntent = fc.tuple(seat, command).map((pair) => intent(...pair));
const orAbsent = (value) => fc.option(value, { nil: undefined });
const setting = (field, values) => values.map((value) => (turns, at) => (turns[at][field] = value));
const change = fc.oneof(
  setting('voided', orAbsent(fc.constant(true))),
  setting('defaulted', orAbsent(fc.subarray([...SEATS, 'z']))),
  setting('dropped', orAbsent(fc.subarray([...SEATS, 'z']))),
  setting('interrupt', orAbsent(anyIntent)),
  setting(
    'amended',
    orAbsent(
      fc.record({ version: fc.constant('1'), state: fc.constant(fickle.create()), rewindTo: orAbsent(fc.nat(3)) }),
    ),
  ),
  setting(
    'intents',
    fc.tuple(fc.subarray(SEATS), fc.constantFrom(1, 2)).map(([seats, bid]) => seats.map((one) => intent(one, bid))),
  ),
  fc.tuple(fc.nat(2), command).map(
    ([place, to]) =>
      (turns, at) =>
        turns[at].intents[place] && (turns[at].intents[place].command = to),
  ),
  fc.constant((turns, at) => turns.splice(at, 1)),
  fc.constant((turns, at) => turns.splice(at, 0, structuredClone(turns[at]))),
  fc.constant((turns, at) => turns.push(...turns.splice(at, 1))),
);
const action = fc.tuple(
  fc.constantFrom(...Array(12).fill('submit'), 'draft', 'draft', 'wait', 'void', 'rewind', 'unseat'),
  fc.constantFrom(...SEATS),
  fc.constantFrom(1, 1, 2, 2, 2, 'wave', ...COMMANDS),
);

it.each([fickle, { ...fickle, defaultCommand: () => 10 }])(
  'verifies what a host made, and a changed replay just if a session could have made it: %#',
  async (game) => {
    const actions = fc.array(action, { minLength: 5, maxLength: 25, size: 'max' });
    const changes = fc.array(fc.tuple(fc.nat(), change), { minLength: 20, maxLength: 20 });
    const verdicts = { true: 0, false: 0 };
    const property = fc.asyncProperty(actions, changes, async (actions, changes) => {
      const honest = await record(game, actions);
      expect(verifyReplay(game, honest, { amendments: true }).reason).toBeUndefined();
      for (const [at, change] of honest.turns.length > 0 ? changes : []) {
        const changed = structuredClone(honest.turns);
        change(changed, at % changed.length);
        const turns = throughJson(
          changed.map((turn, revision) => ({ ...turn, revision, digest: undefined, firstDigest: undefined })),
        );
        const expected = couldBeMade(game, turns);
        const { ok, reason } = verifyReplay(game, { ...honest, turns }, { amendments: true });
        expect(ok, `${reason} in ${JSON.stringify(turns)}`).toBe(expected);
        verdicts[ok]++;
      }
    });
    await fc.assert(property, { numRuns: 60 });
    expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(100);
  },
);
