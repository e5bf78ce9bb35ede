import { createHash } from 'node:crypto';
import { PGlite } from '@electric-sql/pglite';
import { createSubmission, httpTransport, parseTurnResult, TurnClient } from 'quiesce';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createApp } from '../../../examples/server/app.js';
import { vault } from '../../../examples/vault/game.js';
import { auction } from '../../hosting/simulation/auction.js';
import { nested } from '../../support.js';

const pglite = new PGlite();
const db = { query: vi.fn((text, values) => pglite.query(text, values)) };
const games = [vault, { ...auction, version: '2' }, auction];
let app;
// A host puts its time in each view, and asks the store about outages as time goes by.
vi.setSystemTime(0);
beforeAll(async () => void (app = await createApp({ db, games })));
afterEach(() => void vi.restoreAllMocks());
afterAll(() => pglite.close());

const fetchFrom = (app) => (path, init) => app.fetch(new Request(`http://127.0.0.1${path}`, init));

async function call(path, { token, body, through = app } = {}) {
  const response = await fetchFrom(through)(path, {
    method: path.endsWith('/turn') ? 'GET' : 'POST',
    headers: token === undefined ? {} : { Authorization: `Bearer ${token}` },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  return { status: response.status, body: await response.json(), headers: response.headers };
}

/** An auction in which a and b bid, and then a alone. */
async function table(order = [['a', 'b'], ['a']]) {
  const { body: first } = await call('/v1/sessions', { body: { game: 'auction', config: { order } } });
  const { sessionId, extensions } = first;
  const { tokens } = extensions;
  const path = `/v1/sessions/${sessionId}`;
  const bid = (seat, revision, amount, changes) => {
    const cursor = { sessionId, turnId: `${sessionId}:${revision}`, revision };
    const submission = createSubmission(cursor, seat, `${seat}-${revision}-${amount}`, { bid: amount, secret: 'hush' });
    return call(`${path}/actions`, { token: tokens[seat], body: { ...submission, ...changes } });
  };
  return { sessionId, tokens, path, bid };
}

const refusal = (status, code, error = expect.any(String)) => ({
  status,
  body: { code, error },
  headers: expect.anything(),
});

const storedSession = async (id) =>
  JSON.parse((await pglite.query('SELECT body FROM quiesce_sessions WHERE id = $1', [id])).rows[0].body).session;

describe('creating a session', () => {
  it.each([undefined, {}, '\ufeff{}\r\n\r\n'])(
    'gives the vault’s first seat its turn, for the body %j',
    async (body) => {
      const created = await call('/v1/sessions', { body });
      const { tokens, ...extensions } = parseTurnResult(created.body).extensions;
      const token = expect.stringMatching(/^[\w-]{43}$/);
      expect([created.status, created.body.kind, tokens]).toEqual([201, 'turn', { red: token, blue: token }]);
      expect(created.headers.get('Cache-Control')).toBe('no-store');
      const read = await call(`/v1/sessions/${created.body.sessionId}/turn`, { token: tokens.red });
      expect([read.status, read.body]).toEqual([200, { ...created.body, extensions }]);
    },
  );

  it('picks the seed and the id itself', async () => {
    const { body } = await call('/v1/sessions', { body: { seed: 7, sessionId: 'mine' } });
    expect(body.sessionId).not.toBe('mine');
    expect((await storedSession(body.sessionId)).seed).not.toBe(7);
  });

  it.each([
    [undefined, '2'],
    ['1', '1'],
  ])('runs version %s as %s', async (version, expected) => {
    const { body } = await call('/v1/sessions', { body: { game: 'auction', version, config: { order: [['a']] } } });
    expect((await storedSession(body.sessionId)).version).toBe(expected);
  });

  it.each([
    ['{"game":', 400, 'bad_request', 'expected object'],
    ['[]', 400, 'bad_request', 'expected object'],
    [{ version: 1 }, 400, 'bad_request', 'version'],
    [{ game: 'chess' }, 404, 'unknown_game', '{"id":"vault","version":"1"}'],
    [{ version: '9' }, 404, 'unknown_game', '{"id":"vault","version":"1"}'],
    [{ config: { level: 'moon' } }, 400, 'invalid_config', 'vault config.level must be one of'],
    ['{"config":{"level":1e999}}', 400, 'invalid_config', 'config.level'],
    [{ game: 'auction', config: { order: [['a']], deep: nested(200) } }, 400, 'invalid_config', '128'],
    [{ config: 'x'.repeat(2 ** 20) }, 413, 'too_large', '1048576 bytes'],
  ])('refuses bad body %#', async (body, status, code, message) => {
    db.query.mockClear();
    expect(await call('/v1/sessions', { body })).toEqual(refusal(status, code, expect.stringContaining(message)));
    expect(db.query).not.toHaveBeenCalled();
  });
});

describe('a token', () => {
  it('opens its own seat of its own session, and nothing else', async () => {
    const [ours, theirs] = [await table(), await table()];
    for (const route of ['turn', 'actions']) {
      expect(await call(`${ours.path}/${route}`)).toEqual(refusal(401, 'unauthorized'));
      const unknown = await call(`${ours.path}/${route}`, { token: 'unknown' });
      expect([unknown, unknown.headers.get('WWW-Authenticate')]).toEqual([refusal(401, 'unauthorized'), 'Bearer']);
      expect(await call(`${ours.path}/${route}`, { token: theirs.tokens.a })).toEqual(refusal(403, 'forbidden'));
      expect(await call(`/v1/sessions/%00%27/${route}`, { token: ours.tokens.a })).toEqual(refusal(403, 'forbidden'));
    }
    expect(await ours.bid('a', 0, 1, { participantId: 'b' })).toEqual(refusal(403, 'forbidden'));
  });

  it('is stored only as a hash, which opens nothing, and works on a server started later', async () => {
    const { sessionId, path, tokens } = await table([['__proto__']]);
    const { rows } = await pglite.query('SELECT * FROM seat_tokens WHERE session_id = $1', [sessionId]);
    expect(rows).toEqual(
      expect.arrayContaining(
        ['__proto__', 'watcher'].map((seat) => ({
          hash: createHash('sha256').update(tokens[seat]).digest('hex'),
          session_id: sessionId,
          participant_id: seat,
        })),
      ),
    );
    const through = await createApp({ db, games });
    expect((await call(`${path}/turn`, { through, token: rows[0].hash })).status).toBe(401);
    expect((await call(`${path}/turn`, { through, token: tokens.__proto__ })).status).toBe(200);
  });

  it('goes when its session is deleted', async () => {
    const { sessionId, path, tokens, bid } = await table();
    await bid('a', 0, 1);
    await pglite.query('DELETE FROM quiesce_sessions WHERE id = $1', [sessionId]);
    expect(await call(`${path}/turn`, { token: tokens.a })).toEqual(refusal(404, 'unknown_session'));
    expect(await call(`${path}/turn`, { token: tokens.b })).toEqual(refusal(401, 'unauthorized'));
  });
});

describe('submitting', () => {
  it('costs two round trips to the database, and a read one, once the token is known', async () => {
    const { path, tokens, bid } = await table();
    const readBoth = () => Promise.all(['a', 'b'].map((seat) => call(`${path}/turn`, { token: tokens[seat] })));
    await readBoth();
    for (const act of [() => bid('a', 0, 1), () => bid('b', 0, 1), readBoth]) {
      db.query.mockClear();
      await act();
      expect(db.query).toHaveBeenCalledTimes(2);
    }
  });
});

it('keeps the cause of a failure for the log', async () => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  const failure = new Error('hush');
  db.query.mockRejectedValueOnce(failure);
  expect(await call('/v1/sessions')).toEqual(refusal(500, 'internal', expect.not.stringContaining('hush')));
  expect(log.mock.calls).toEqual([[failure]]);
});

it('serves added routes, and answers an unknown one in the protocol’s form', async () => {
  const through = await createApp({
    db,
    games,
    addRoutes: (app) => void app.post('/mine', (context) => context.json(1)),
  });
  expect((await call('/mine', { through })).body).toBe(1);
  expect(await call('/v2/sessions', { through })).toEqual(refusal(404, 'not_found'));
});

it('starts and serves without the CREATE privilege once its tables exist', async () => {
  await pglite.exec('CREATE ROLE player; GRANT ALL ON ALL TABLES IN SCHEMA public TO player; SET ROLE player');
  onTestFinished(() => pglite.exec('RESET ROLE'));
  await expect(pglite.exec('CREATE TABLE mine ()')).rejects.toThrow('permission denied');
  expect((await call('/v1/sessions', { through: await createApp({ db, games }) })).status).toBe(201);
});

it('lets two TurnClients play the vault to its end', async () => {
  const { sessionId, extensions } = (await call('/v1/sessions', { body: {} })).body;
  const ends = Object.entries(extensions.tokens).map(async ([participantId, token]) => {
    const transport = httpTransport({ baseUrl: '', sessionId, participantId, token, fetch: fetchFrom(app) });
    const client = new TurnClient(transport, { pollMs: 1 });
    let view = await client.nextTurn();
    for (; !view.extensions.session.over; view = await client.nextTurn()) await client.submit({ verb: 'wait' }, view);
    return view;
  });
  const [red, blue] = await Promise.all(ends);
  expect([red.revision, blue.revision]).toEqual(Array(2).fill((await storedSession(sessionId)).revision));
  expect(red.revision).toBeGreaterThan(1);
});
