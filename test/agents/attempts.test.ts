/** The loop of attempts, through both calls that use it. Each plays seat "a" of a game for one. */
import { setTimeout as sleep } from 'node:timers/promises';
import { compareAgents, PlayError, playSeat, randomInt } from 'quiesce';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { table } from '../hosting/host/table.js';
import { attemptLog, hang, rejection, scripted, stakes } from './helpers.js';

const callers = {
  async playSeat(game, agent, options) {
    const { host } = await table({ game });
    return (await playSeat(host.seat('s', 'a'), agent, options)).turn.own.staked;
  },
  /** It stops after the first game. */
  compareAgents: (game, agent, options) =>
    compareAgents(game, {
      agents: { agent },
      games: 1,
      onGame: (record) => Promise.reject({ record }),
      ...options,
    }).catch((error) => (error.record ? error.record.scores.a : Promise.reject(error))),
};

describe.each(Object.keys(callers))('%s', (caller) => {
  const play = (agent, options, change) => callers[caller](stakes({ seats: ['a'], ...change }), agent, options);
  const outage = new Error('the provider is down');
  const down = () => Promise.reject(outage);

  it('tells an agent why its answers were refused, for that decision only', async () => {
    const agent = scripted(7, NaN, 2, 3);
    const { attempts, told, onAttempt } = attemptLog();
    expect(await play(agent, { onAttempt }, { rounds: 2 })).toBe(5);
    const illegal = { command: 7, reason: 'the command is not legal for seat "a" now: stake 1 to 3' };
    const notJson = { command: undefined, reason: expect.stringMatching(/^command .*NaN/) };
    expect(agent.views.map(({ refusals }) => refusals)).toEqual([[], [illegal], [illegal, notJson], []]);
    expect(told()).toEqual(['a 0 refused', 'a 0 refused', 'a 0 played', 'a 1 played']);
    const { sessionId } = agent.views[0];
    expect(attempts[0]).toStrictEqual({
      sessionId,
      participantId: 'a',
      revision: 0,
      outcome: 'refused',
      ...illegal,
      ms: expect.any(Number),
    });
  });

  it('asks the fallback once, untimed, when the tries are used up', async () => {
    const fallback = scripted(() => sleep(60, 3));
    const { told, onAttempt } = attemptLog();
    expect(await play(scripted(hang, hang), { tries: 2, timeMs: 20, fallback, onAttempt })).toBe(3);
    expect(told()).toEqual(['a 0 late', 'a 0 late', 'a 0 fallback']);
  });

  it('tells how long it waited for an attempt', async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    vi.advanceTimersByTime(1000);
    const { attempts, onAttempt } = attemptLog();
    const agent = () => new Promise((resolve) => setTimeout(resolve, 70, 2));
    await Promise.all([play(agent, { onAttempt }), vi.advanceTimersByTimeAsync(500)]);
    expect(attempts.map(({ ms }) => ms)).toEqual([70]);
  });

  it('falls back on a listed command that is no interrupt, after three tries', async () => {
    const agent = scripted(7);
    expect(await play(agent, {}, { legalCommands: () => ['end', 2, 'wave'], rounds: 5 })).toBe(10);
    expect(agent.views).toHaveLength(15);
  });

  it.each([
    [() => 8, 'stake 1 to 3'],
    [down, 'the provider is down'],
  ])('rejects if the fallback fails: %#', async (fallback, message) => {
    const error = await rejection(play(() => 7, { fallback }));
    expect(error).toBeInstanceOf(PlayError);
    expect(error.message).toMatch(
      new RegExp(`^the fallback of .* for seat "a" failed in .*, revision 0: .*${message}$`),
    );
  });

  it('spends no try on a throw', async () => {
    const { attempts, told, onAttempt } = attemptLog();
    const atOnce = () => {
      throw outage;
    };
    expect(await play(scripted(down, 7, atOnce, 7, 2), { onAttempt })).toBe(2);
    expect(told()).toEqual(['a 0 threw', 'a 0 refused', 'a 0 threw', 'a 0 refused', 'a 0 played']);
    expect(attempts[0].error).toBe(outage);
  });

  it('never lets an outage pass for weak play', async () => {
    const [agent, fallback] = [scripted(down, 7, down), scripted(1)];
    const error = await rejection(play(agent, { fallback }));
    expect(error.cause).toBe(outage);
    expect([agent.views.length, fallback.views.length]).toEqual([4, 0]);
  });

  it('aborts a late attempt, and takes neither its answer nor its draws', async () => {
    const draws = [];
    const draw = ({ random }) => draws.push(randomInt(random, 0, 1e9));
    const slow = (view) => (draw(view), new Promise((resolve) => (view.signal.onabort = () => resolve(3))));
    const agent = scripted(
      slow,
      (view) => (draw(view), 7),
      (view) => (draw(view), 1),
    );
    expect(await play(agent, { timeMs: 200 })).toBe(1);
    expect(agent.views.map(({ signal }) => signal.aborted)).toEqual([true, false, false]);
    expect(draws[1]).toBe(draws[0]);
    expect(draws[2]).not.toBe(draws[0]);
  });

  it('counts synchronous work that outlasts the time as late, and an abort that it throws too', async () => {
    const busy = () => (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30), 3);
    const { told, onAttempt } = attemptLog();
    const agent = scripted(busy, ({ signal }) => sleep(60_000, 3, { signal }));
    expect(await play(agent, { timeMs: 10, tries: 2, fallback: () => 1, onAttempt })).toBe(1);
    expect(told()).toEqual(['a 0 late', 'a 0 late', 'a 0 fallback']);
  });

  it('shows a frozen history, which what the agent does to its view cannot change', async () => {
    const vandal = ({ observation, legalCommands }) => ((observation.own.staked = -1), legalCommands.pop());
    const agent = scripted(vandal, 'wave', vandal);
    await play(agent, {}, { rounds: 3 });
    const past = [
      { round: 0, waves: 0, own: { staked: 0 } },
      { round: 1, waves: 0, own: { staked: 3 } },
      { round: 1, waves: 1, own: { staked: 3 } },
    ];
    expect(agent.views.map(({ history }) => history)).toEqual([0, 1, 2, 3].map((length) => past.slice(0, length)));
    const { history } = agent.views[3];
    expect([history, history[0], history[0].own].map(Object.isFrozen)).toEqual([true, true, true]);
    expect(history[0]).toBe(agent.views[1].history[0]);
  });

  it('takes each interrupt once in a turn', async () => {
    const agent = scripted('wave', 'wave', 2);
    expect(await play(agent)).toBe(2);
    expect(agent.views.map(({ revision, legalInterrupts }) => [revision, ...legalInterrupts])).toEqual([
      [0, 'wave', 'end'],
      [1, 'end'],
      [1, 'end'],
    ]);
    expect(agent.views[2].refusals[0].reason).toContain('already sent this interrupt');
  });

  it('ends with its signal, and tells the agent', async () => {
    const controller = new AbortController();
    const agent = scripted(() => (setTimeout(() => controller.abort('enough')), hang()));
    expect(await rejection(play(agent, { signal: controller.signal }))).toBe('enough');
    expect(await rejection(play(agent, { signal: controller.signal }))).toBe('enough');
    expect(agent.views.map(({ signal }) => signal.aborted)).toEqual([true]);
  });

  it('rejects with what onAttempt throws, also about the last move', async () => {
    const onAttempt = () => {
      throw outage;
    };
    expect(await rejection(play(() => 1, { onAttempt }))).toBe(outage);
  });

  it.each([
    [{ timeout: 5 }, 'has no option "timeout"'],
    [{ tries: 0 }, 'tries must be a safe integer from 1, but is 0'],
    [{ timeMs: 0 }, 'timeMs must be a number above 0'],
    [{ timeMs: 2 ** 31 }, 'timeMs must be a number above 0, up to 2147483647'],
    [{ fallback: 1 }, 'fallback must be a function'],
    [{ onAttempt: 1 }, 'onAttempt must be a function'],
    [{ signal: new AbortController() }, 'signal must be an AbortSignal'],
  ])('refuses %j', async (options, message) => {
    await expect(play(() => 1, options)).rejects.toThrow(`${caller} ${message}`);
  });
});
