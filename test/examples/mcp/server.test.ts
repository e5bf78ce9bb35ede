import { once } from 'node:events';
import { createAdaptorServer } from '@hono/node-server';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execa } from 'execa';
import { createHandler, createHost, GameRegistry, TurnClient } from 'quiesce';
import { expect, it, onTestFinished } from 'vitest';
import { duel } from '../../../examples/duel/game.js';
import { byToken } from '../../hosting/socket/wire.js';

const START = ['--prefix', process.cwd(), 'run', '--silent', 'mcp'];

/** The SDK's own client, on the README's command. The test fails if anything but the protocol is printed. */
async function connect(...link) {
  const client = new Client({ name: 'test', version: '1' });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({ command: 'npm', args: [...START, ...link], cwd: import.meta.dirname }),
  );
  onTestFinished(async () => (await client.close(), expect(errors).toEqual([])));
  async function call(name, values = {}) {
    const { isError, content } = await client.callTool({ name, arguments: values });
    const [{ text }] = content;
    return isError ? { error: text } : name === 'read_rules' ? text : JSON.parse(text);
  }
  return { client, call };
}

it('plays a whole game against the bot', async () => {
  const { client, call } = await connect();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['read_rules', 'see_view', 'play', 'wait_for_turn']);
  expect(await call('read_rules')).toMatch(/^## The rules[^]*\| witch .*\s+Call wait_for_turn/);
  expect(await call('play', { revision: 0, command: { target: 1 } })).toEqual({
    error: 'the command is not legal for seat "north" now',
  });
  expect((await call('play', { revision: 0, command: 'flag' })).error).toContain('give one of legalCommands');

  let view = await call('wait_for_turn');
  for (; !view.over; view = await call('wait_for_turn')) {
    expect(view).not.toHaveProperty('msLeft');
    const after = await call('play', { revision: view.revision, command: view.legalCommands[0] });
    expect(after.revision).toBeGreaterThan(view.revision);
  }
  const { north, south } = view.board.sides;
  expect(view.winner).toBe(['south', 'nobody', 'north'][Math.sign(north.life - south.life) + 1]);
  expect(view.board.forfeited).toBeNull();
});

it('takes the seat of a link, shows it only its own view, and plays nothing on a later revision', async () => {
  const registry = new GameRegistry();
  registry.register(duel);
  const host = createHost({ registry });
  await host.create({ game: duel.id, version: duel.version, sessionId: 's', seed: 1 });
  const server = createAdaptorServer({ fetch: createHandler(host, { authenticate: byToken }) });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { call } = await connect(`http://127.0.0.1:${server.address().port}/#s/south/south`);

  const { turn } = await host.seat('s', 'south').read();
  const waiting = { revision: 0, over: false, yourTurn: false, legalInterrupts: ['resign'], ...turn };
  expect(await call('see_view')).toEqual(waiting);
  expect(await call('wait_for_turn', { seconds: 1 })).toEqual(waiting);

  const north = new TurnClient(host.seat('s', 'north'));
  const [view] = await Promise.all([call('wait_for_turn'), north.submit('pass', await north.read())]);
  expect(view).toMatchObject({ revision: 1, yourTurn: true });
  expect((await call('play', { revision: 0, command: 'pass' })).error).toContain('the game is at revision 1, not 0');
  expect((await call('play', { revision: 1, command: 'pass' })).msLeft).toBeGreaterThan(0);
  expect(await call('play', { revision: 2, command: 'resign' })).toMatchObject({ over: true, winner: 'north' });
});

it('ends when its client leaves, and says what is wrong with a link', async () => {
  expect(await execa('npm', START, { input: '', timeout: 60_000 })).toMatchObject({ exitCode: 0, stdout: '' });
  const { exitCode, stderr } = await execa('npm', [...START, 'south'], { reject: false });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('must be a link from the duel’s page')]);
});
