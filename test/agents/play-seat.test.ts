import { createHandler, createHost, GameRegistry, httpTransport, playSeat } from 'quiesce';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { table } from '../hosting/host/table.js';
import { byToken, wire } from '../hosting/socket/wire.js';
import { attemptLog, hang, rejection, scripted, stakes } from './helpers.js';

/** Each gives session "s", and `connect(seat)`. */
const carriers = {
  async 'a host'(options) {
    const kit = await table(options);
    return { ...kit, connect: (seat) => kit.host.seat('s', seat) };
  },
  async HTTP(options) {
    const kit = await table(options);
    const handler = createHandler(kit.host, { authenticate: byToken });
    const fetch = (url, init) => handler(new Request(url, init));
    const connect = (seat) =>
      httpTransport({ baseUrl: 'http://games.test', sessionId: 's', participantId: seat, token: seat, fetch });
    return { ...kit, connect };
  },
  async sockets(options) {
    const kit = await wire(options);
    return { ...kit, connect: kit.seat };
  },
};

const asked = (agent, times) =>
  vi.waitFor(() => expect(agent.views).toHaveLength(times), { timeout: 20_000, interval: 2 });

describe.each(Object.keys(carriers))('over %s', (carrier) => {
  const open = (change, options) => carriers[carrier]({ game: stakes(change), ...options });

  it('plays a game, asking each seat once a revision', async () => {
    const { connect } = await open({ rounds: 3 });
    const [a, b] = [scripted(1), scripted(async () => 3)];
    const ends = await Promise.all([playSeat(connect('a'), a), playSeat(connect('b'), b)]);
    expect(ends.map(({ turn, extensions }) => [turn.own.staked, extensions.session.over])).toEqual([
      [3, true],
      [9, true],
    ]);
    expect([a, b].map(({ views }) => views.map(({ revision }) => revision).join())).toEqual(['0,1,2', '0,1,2']);
    expect(await playSeat(connect('a'), hang)).toMatchObject({ revision: 3 });
  });

  it.each([
    ['a deadline', ({ host, clock }) => ((clock.time += 60_000), host.expire('s'))],
    ['an amendment', ({ host }) => host.amend('s', { state: (state) => ({ ...state, waves: 5 }) })],
    ['another seat’s interrupt', ({ send }) => send('b', 'wave')],
  ])('starts a new decision after %s, and never plays the old answer', async (_, overtake) => {
    const kit = await open({ rounds: 2, timeoutMs: () => 50_000 });
    const agent = scripted(({ signal }) => new Promise((resolve) => (signal.onabort = () => resolve(3))), 'end');
    const { told, onAttempt } = attemptLog();
    const playing = playSeat(kit.connect('a'), agent, { onAttempt });
    await asked(agent, 1);
    await overtake(kit);
    expect((await playing).revision).toBe(2);
    expect(told()).toEqual(['a 0 overtaken', 'a 1 played']);
    expect(agent.views[1].history).toEqual([agent.views[0].observation]);
  });

  it('is overtaken by a move that it has not yet heard of', async () => {
    const { connect, send } = await open();
    const seat = connect('a');
    let hasCrossed = false;
    const submit = async (...all) => (
      hasCrossed || ((hasCrossed = true), await send('b', 'wave')),
      seat.submit(...all)
    );
    const { told, onAttempt } = attemptLog();
    await playSeat({ ...seat, submit }, scripted(3, 'end'), { onAttempt });
    expect(told()).toEqual(['a 0 overtaken', 'a 1 played']);
  });

  it('goes on where the game is after it was killed, with the whole history', async () => {
    const { connect } = await open({ seats: ['a'], rounds: 3 });
    const controller = new AbortController();
    const first = scripted(1, 2, () => controller.abort());
    await rejection(playSeat(connect('a'), first, { signal: controller.signal }));
    const second = scripted(3);
    expect((await playSeat(connect('a'), second)).turn.own.staked).toBe(6);
    expect(second.views.map(({ history }) => history.map(({ own }) => own.staked))).toEqual([[0, 1]]);
  });

  it('is asked again for a command that was dropped, and is told of one that jams the turn', async () => {
    const { connect, send } = await open();
    const agent = scripted(13, 13, 2);
    const { told, onAttempt } = attemptLog();
    const playing = playSeat(connect('a'), agent, { onAttempt });
    await vi.waitFor(() => expect(told()).toHaveLength(1), { timeout: 20_000, interval: 2 });
    await send('b', 1);
    expect((await playing).turn.own.staked).toBe(2);
    expect(told()).toEqual(['a 0 played', 'a 1 refused', 'a 1 played']);
    expect(agent.views[2].refusals).toEqual([
      { command: 13, reason: expect.stringContaining('failed to resolve turn 1') },
    ]);
  });

  it('takes an answer that is too large to send as a refusal', async () => {
    const { connect } = await open({ seats: ['a'] });
    const agent = scripted('€'.repeat(500_000), 2);
    expect((await playSeat(connect('a'), agent)).turn.own.staked).toBe(2);
    expect(agent.views[1].refusals).toHaveLength(1);
  });

  it('rejects for a seat that the game lacks', async () => {
    const { connect } = await open();
    await expect(playSeat(connect('z'), hang)).rejects.toMatchObject({ code: 'unknown_participant' });
  });
});

it('stops thinking once another device has played for the seat', async () => {
  const { host, send } = await table({ game: stakes() });
  const agent = scripted(hang);
  const playing = playSeat(host.seat('s', 'a'), agent);
  await asked(agent, 1);
  await send('a', 2);
  await vi.waitFor(() => expect(agent.views[0].signal.aborted).toBe(true), { timeout: 20_000, interval: 2 });
  await send('b', 2);
  expect((await playing).turn.own.staked).toBe(2);
});

it('does not blame the agent for a refusal of its seat', async () => {
  const { host } = await table({ game: stakes() });
  const revoked = Object.assign(new Error('the token is revoked'), { code: 'forbidden' });
  const agent = scripted(1);
  expect(await rejection(playSeat({ ...host.seat('s', 'a'), submit: () => Promise.reject(revoked) }, agent))).toBe(
    revoked,
  );
  expect(agent.views).toHaveLength(1);
});

it('outlasts a host that lacks the game’s version, without asking again', async () => {
  const { host, store } = await table({ game: stakes({ seats: ['a'] }) });
  const behind = createHost({ registry: new GameRegistry(), store }).seat('s', 'a');
  const seat = host.seat('s', 'a');
  const submit = vi.fn(seat.submit).mockImplementationOnce(behind.submit);
  const agent = scripted(2);
  expect((await playSeat({ ...seat, submit }, agent)).turn.own.staked).toBe(2);
  expect([submit.mock.calls.length, agent.views.length]).toEqual([2, 1]);
});

it('tells onConnection of a host that it cannot reach, and of its return', async () => {
  const { host } = await table({ game: stakes({ seats: ['a'] }) });
  const seat = host.seat('s', 'a');
  const down = new Error('connection refused');
  const onConnection = vi.fn();
  await playSeat({ ...seat, read: vi.fn(seat.read).mockRejectedValueOnce(down) }, scripted(2), { onConnection });
  expect(onConnection.mock.calls).toEqual([
    [false, down],
    [true, undefined],
  ]);
});

it('thinks on when a new view of the same revision comes', async () => {
  const { host, send } = await table({ game: stakes() });
  const seat = host.seat('s', 'a');
  const read = vi.fn(seat.read);
  const agent = scripted(async () => {
    await send('b', 1);
    await vi.waitFor(() => expect(read).toHaveBeenCalledTimes(3), { timeout: 20_000, interval: 2 });
    return 2;
  });
  const { told, onAttempt } = attemptLog();
  await playSeat({ ...seat, read }, agent, { onAttempt, signal: AbortSignal.timeout(20_000) });
  expect(told()).toEqual(['a 0 played']);
});

it('is overtaken by another device’s move that it has not yet heard of', async () => {
  const { host, send } = await table({ game: stakes() });
  const seat = host.seat('s', 'a');
  const submit = async (submission) => (await send('a', 1), seat.submit(submission).finally(() => send('b', 1)));
  const { told, onAttempt } = attemptLog();
  const last = await playSeat({ ...seat, submit }, scripted(3), { onAttempt });
  expect([told(), last.turn.own.staked]).toEqual([['a 0 overtaken'], 1]);
});

it('sends an answer again for as long as its replies are lost', async () => {
  const { host } = await table({ game: stakes({ seats: ['a'] }) });
  const seat = host.seat('s', 'a');
  let losses = 0;
  const submit = (submission) => (++losses <= 20 ? Promise.reject(new Error('lost')) : seat.submit(submission));
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const playing = playSeat({ ...seat, submit }, scripted(2));
  const [last] = await Promise.all([playing, vi.advanceTimersByTimeAsync(120_000)]);
  expect(last.turn.own.staked).toBe(2);
});

it('ends with its signal while an answer is on its way', async () => {
  const { host } = await table({ game: stakes() });
  const controller = new AbortController();
  const submit = () => (setTimeout(() => controller.abort('enough')), hang());
  const playing = playSeat({ ...host.seat('s', 'a'), submit }, scripted(2), { signal: controller.signal });
  expect(await rejection(playing)).toBe('enough');
});

it('refuses a host that does not say whose turn it is', async () => {
  const { host } = await table({ game: stakes() });
  const seat = host.seat('s', 'a');
  const read = async () => ({ ...(await seat.read()), extensions: undefined });
  await expect(playSeat({ ...seat, read }, hang)).rejects.toThrow('playSeat needs extensions.session');
});
