import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { checkGame, compareAgents, compareBots, PlayError, randomBot, randomPick, verifyReplay } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { highCard } from '../games/high-card.js';
import { pig } from '../games/pig.js';
import { throughJson } from '../support.js';
import { attemptLog, hang, rejection, scripted, stakes } from './helpers.js';

/** The same agent, after a number of microtasks that the seed has no say in. */
const dawdling = (agent, delays) => async (view) => {
  for (let left = delays.next().value; left > 0; left--) await null;
  return agent(view);
};
const delays = fc.infiniteStream(fc.nat(40));
const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

async function recorded(game, options) {
  const records = [];
  const standings = await compareAgents(game, { ...options, onGame: (record) => records.push(record) });
  return { standings, records: records.sort((a, b) => a.index - b.index) };
}

it('gives the standings of compareBots, at any concurrency', async () => {
  const seats = fc.subarray(['d', 'a', 'c', 'b'], { minLength: 1 });
  const setups = fc.oneof(
    fc.constant([pig, { goal: 8 }]),
    seats.map((seats) => [highCard, { seats, handSize: 3 }]),
  );
  const all = { random: randomBot(), first: ({ legalCommands }) => legalCommands[0], again: randomBot() };
  const options = fc.record({
    games: fc.integer({ min: 1, max: 14 }),
    seed: fc.nat(),
    maxTurns: fc.constantFrom(2, 40),
  });
  const law = async ([game, config], entries, options, concurrency, delays) => {
    const bots = Object.fromEntries(entries);
    const agents = mapValues(bots, (bot) => dawdling(bot, delays));
    expect(await compareAgents(game, { config, agents, concurrency, ...options })).toMatchObject(
      compareBots(game, { config, bots, ...options }),
    );
  };
  const entries = fc.shuffledSubarray(Object.entries(all), { minLength: 1 });
  await fc.assert(fc.asyncProperty(setups, entries, options, fc.constantFrom(1, 3, 1e9), delays, law), { numRuns: 60 });
});

it('plays the same games whoever answers first, with interrupts and refusals, and each replay verifies', async () => {
  const game = stakes({ seats: ['a', 'b', 'c'], rounds: 3 });
  const erratic = ({ random }) => randomPick(random, [1, 2, 3, 1, 2, 3, 7, 7, undefined, 'wave', 'wave', 'end']);
  const law = async (seed, delays) => {
    const play = (agent, concurrency) =>
      recorded(game, { agents: { one: agent, two: agent }, games: 4, seed, concurrency });
    const [{ records }, other] = [await play(erratic, 1), await play(dawdling(erratic, delays), 4)];
    expect(other.records.map(({ replay }) => replay)).toEqual(records.map(({ replay }) => replay));
    expect(throughJson(records)).toStrictEqual(records);
    for (const { replay, scores } of records)
      expect(verifyReplay(game, replay)).toMatchObject({ ok: true, over: true, scores });
  };
  await fc.assert(fc.asyncProperty(fc.nat(), delays, law), { numRuns: 60 });
});

it('counts each fault against the agent that made it', async () => {
  const faulty = scripted(7, hang, () => Promise.reject(new Error('down')), 7, 3);
  const options = { agents: { faulty, sound: () => 2 }, games: 4, timeMs: 200, fallback: () => 1 };
  const { standings, records } = await recorded(stakes(), options);
  const none = { refused: 0, late: 0, threw: 0, fallbacks: 0 };
  expect(standings).toMatchObject({
    faulty: { mean: 2.5, wins: 3, decisions: 4, refused: 2, late: 1, threw: 1, fallbacks: 1 },
    sound: { mean: 2, wins: 1, decisions: 4, ...none },
  });
  const [{ participantId: seat, sessionId }] = faulty.views;
  expect(records[0]).toMatchObject({
    index: 0,
    sessionId,
    seating: { [seat]: 'faulty' },
    scores: { [seat]: 1 },
    over: true,
  });
});

it('asks the seats of a turn together, in as many games as concurrency allows', async () => {
  let [thinking, most] = [0, 0];
  const agent = () => ((most = Math.max(most, ++thinking)), sleep(5).then(() => (thinking--, 1)));
  const { signal } = new AbortController();
  await compareAgents(stakes(), { agents: { agent }, games: 20, concurrency: 12, signal });
  expect(most).toBe(24);
});

it('stops waiting for a seat that an interrupt has overtaken', async () => {
  const { told, onAttempt } = attemptLog();
  const agent = scripted(({ participantId }) => ({ a: 1, b: 'end', c: hang() })[participantId]);
  await compareAgents(stakes({ seats: ['a', 'b', 'c'] }), { agents: { agent }, games: 1, onAttempt });
  expect(told().slice(0, 3).sort()).toEqual(['a 0 played', 'b 0 played', 'c 0 overtaken']);
  expect(agent.views[2].signal.aborted).toBe(true);
});

it('counts revisions towards maxTurns', async () => {
  const agent = ({ legalInterrupts }) => (legalInterrupts.includes('wave') ? 'wave' : 3);
  const { standings, records } = await recorded(stakes({ seats: ['a'], rounds: 9 }), {
    agents: { agent },
    games: 2,
    maxTurns: 5,
  });
  expect(standings.agent).toMatchObject({ mean: 6, unfinished: 2 });
  expect(verifyReplay(stakes({ seats: ['a'], rounds: 9 }), records[0].replay)).toMatchObject({ turns: 5, over: false });
});

it.each([0, 10_000])('lets timers run, though no agent waits, with maxTurns %i', async (maxTurns) => {
  const options = {
    agents: { agent: () => 1 },
    games: 20_000,
    concurrency: 4,
    maxTurns,
    signal: AbortSignal.timeout(1),
  };
  await expect(compareAgents(stakes(), options)).rejects.toMatchObject({ name: 'TimeoutError' });
});

it('lets timers run again and again', async () => {
  const controller = new AbortController();
  const later = (count) => (count === 0 ? controller.abort('enough') : setTimeout(later, 1, count - 1));
  later(5);
  const options = { agents: { agent: () => 1 }, games: 20_000, signal: controller.signal };
  expect(await rejection(compareAgents(stakes(), options))).toBe('enough');
});

it('records a score of -0 as JSON gives it back', async () => {
  const { records } = await recorded(stakes({ scores: () => ({ a: -0, b: 0 }) }), {
    agents: { one: () => 1 },
    games: 1,
  });
  expect(records[0].scores).toEqual({ a: 0, b: 0 });
});

describe('resuming', () => {
  const options = { config: { goal: 8 }, agents: { one: randomBot(), two: randomBot() }, games: 8, seed: 5 };

  it('plays only the missing games, given any records in any order', async () => {
    const whole = await recorded(pig, options);
    const { records } = throughJson(await recorded(pig, { ...options, games: 12 }));
    const law = async (played) => {
      const resumed = await recorded(pig, { ...options, played, concurrency: 3 });
      expect(resumed.standings).toEqual(whole.standings);
      expect(resumed.records).toEqual(whole.records.filter(({ index }) => played.every((old) => old.index !== index)));
    };
    await fc.assert(fc.asyncProperty(fc.array(fc.constantFrom(...records), { maxLength: 30, size: 'max' }), law), {
      numRuns: 40,
    });
  });

  it.each([
    [{ seed: 6 }],
    [{ config: { goal: 9 } }],
    [{ maxTurns: 50 }],
    [{ tries: 1 }],
    [{ timeMs: 50 }],
    [{ agents: { one: randomBot(), three: randomBot() } }],
    [{}, { version: '2' }],
  ])('refuses the records of another comparison: %j', async (change, rules = {}) => {
    const { records: played } = await recorded(pig, options);
    await expect(compareAgents({ ...pig, ...rules }, { ...options, played, ...change })).rejects.toThrow(
      'compareAgents played[0] is of another comparison',
    );
  });

  it.each([
    [{ comparison: undefined }, 'played[0].comparison must be a non-blank string'],
    [{ index: -1 }, 'played[0].index must be'],
    [{ over: 1 }, 'played[0].over must be a boolean'],
    [{ scores: { a: 1, b: null } }, 'played[0].scores.b must be a finite number, but is null'],
    [{ counts: {} }, '.decisions must be a safe integer'],
    [{ index: 1 }, 'the record of game 1 in compareAgents played has another seating'],
  ])('refuses a record with %j', async (damage, message) => {
    const { records } = await recorded(pig, options);
    await expect(compareAgents(pig, { ...options, played: [{ ...records[0], ...damage }] })).rejects.toThrow(message);
  });

  it.each([
    ['scores', (state) => mapValues(pig.scores(state), (score) => score + 100), 'they now score it'],
    ['scores', (state) => ({ ...pig.scores(state), b: 100 }), 'they now score it'],
    ['create', (config, seed) => pig.create(config, seed + 1), 'does not verify under the present rules'],
  ])('refuses the records from before %s was edited', async (rule, edited, message) => {
    const { records: played } = await recorded(pig, options);
    await expect(compareAgents({ ...pig, [rule]: edited }, { ...options, played })).rejects.toThrow(message);
  });

  it('rejects with what an async onAttempt threw', async () => {
    const onAttempt = () => Promise.reject(new Error('the disk is full'));
    await expect(compareAgents(pig, { ...options, onAttempt })).rejects.toThrow('the disk is full');
  });

  it('saves every finished game, one at a time, before it rejects, and stops the others', async () => {
    const saved = [];
    const onGame = async ({ index }) => (saved.push(`begin ${index}`), await sleep(30), saved.push(`end ${index}`));
    const down = () => sleep(1).then(() => Promise.reject(new Error('down')));
    const agent = scripted(1, 1, hang, down);
    const error = await rejection(
      compareAgents(stakes({ seats: ['a'] }), { agents: { agent }, games: 4, concurrency: 4, onGame }),
    );
    expect(error.message).toBe('agent "agent" for seat "a" failed in "game-3", revision 0: down');
    expect(saved).toEqual(['begin 0', 'end 0', 'begin 1', 'end 1']);
    expect(agent.views[2].signal.aborted).toBe(true);
  });
});

describe('errors', () => {
  const boom = () => {
    throw new Error('boom');
  };

  it.each([
    ['resolveTurn', {}, 13],
    ['resolveInterrupt', { resolveInterrupt: boom }, 'wave'],
    ['observe for seat "a"', { observe: ({ round }) => round === 0 || boom() }, 1],
  ])('makes a failure of %s a PlayError, whose replay leads checkGame to it', async (rule, change, answer) => {
    const game = stakes(change);
    const error = await rejection(compareAgents(game, { agents: { agent: () => answer }, games: 2 }));
    expect(error).toBeInstanceOf(PlayError);
    expect(error.message).toContain(`${rule} failed in "stakes", seed 1, turn 0: `);
    expect(() => checkGame(game, { replay: error.replay })).toThrow(error.cause.message);
  });

  it('blames resolveTurn, and names the turn, for a batch that fails once an interrupt has made it whole', async () => {
    const game = stakes({ participants: ({ round, waves }) => (round > 1 ? [] : waves > 0 ? ['a'] : ['a', 'b']) });
    const agent = ({ revision, participantId }) => (revision === 0 ? 1 : participantId === 'a' ? 13 : 'wave');
    await expect(compareAgents(game, { agents: { agent }, games: 1 })).rejects.toThrow(
      'resolveTurn failed in "stakes", seed 1, turn 1: jammed',
    );
  });

  it.each([
    [{}, { agents: {} }, 'compareAgents agents is empty'],
    [{}, { agents: { one: 1 } }, 'compareAgents agents.one must be a function'],
    [{}, { concurrency: 0 }, 'compareAgents concurrency must be a safe integer from 1'],
    [{}, { played: '{}' }, 'compareAgents played must be an array'],
    [{}, { played: ['{}'] }, 'compareAgents played[0] must be an object'],
    [{ scores: () => ({ a: 0 }) }, {}, 'seat "b" must act, but has no agent'],
    [{ scores: () => ({ a: 0, b: NaN }) }, {}, 'scores.b must be a finite number'],
  ])('names what is wrong: %#', async (change, options, message) => {
    await expect(compareAgents(stakes(change), { agents: { one: () => 1 }, games: 2, ...options })).rejects.toThrow(
      message,
    );
  });
});

it('keeps each past observation as it was, in the order of its keys, and shares what did not change', async () => {
  async function historyOf(views) {
    const game = {
      id: 'slides',
      version: '1',
      create: () => 0,
      participants: (turn) => (turn <= views.length ? ['a'] : []),
      observe: (turn) => views[turn] ?? null,
      legalCommands: () => [0],
      isCommandLegal: () => true,
      resolveTurn: (turn) => turn + 1,
      scores: () => ({ a: 0 }),
    };
    let seen;
    await compareAgents(game, { agents: { agent: ({ history }) => ((seen = history), 0) }, games: 1 });
    return seen;
  }
  const { view } = fc.letrec((tie) => ({
    view: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 1, 'a'),
      fc.array(tie('view'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('0', 'a', 'length', '__proto__'), tie('view'), { maxKeys: 2 }),
    ),
  }));
  const law = async (views) => void expect(JSON.stringify(await historyOf(views))).toBe(JSON.stringify(views));
  await fc.assert(fc.asyncProperty(fc.array(view), law), {
    examples: [
      [
        [
          { a: 1, b: 1 },
          { b: 1, a: 1 },
        ],
      ],
    ],
  });
  const [first, second] = await historyOf([{ log: [{ said: 1 }] }, { log: [{ said: 1 }, { said: 2 }] }]);
  expect(second.log[0]).toBe(first.log[0]);
});
