/** Tabs of one Chromium profile, which share its connections, cache and cookies; and one of Firefox. */
import { once } from 'node:events';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { at } from '../session/tally.js';
import { serveTable } from './socket-support.js';
import { openInFirefox } from './support/firefox.js';
import { findChromium } from './support/playground.js';

const { outputFiles } = await build({
  stdin: { contents: "export { httpTransport, socketTransport, TurnClient } from './src/index.ts';", resolveDir: '.' },
  bundle: true,
  globalName: 'quiesce',
  write: false,
});
const page = ({ url }) =>
  url.includes('/v1/') ? undefined : new Response('', { headers: { 'content-type': 'text/html' } });
const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });

let browser;
beforeAll(async () => void (browser = await chromium.launch({ executablePath: findChromium() })));
afterAll(() => browser?.close());

async function newProfile() {
  const profile = await browser.newContext();
  onTestFinished(() => profile.close());
  return profile;
}

/** A tab that watches a seat, and writes what it hears to `heard`. */
async function watchIn(profile, url, transport, seat) {
  const tab = await profile.newPage();
  await tab.goto(url);
  return watchOn(tab, transport, seat);
}

async function watchOn(tab, transport, seat) {
  await tab.evaluate(`${outputFiles[0].text}; window.quiesce = quiesce; undefined`);
  await tab.evaluate(
    ([transport, seat]) => {
      const heard = (window.heard = []);
      const onConnection = (isUp) => heard.push(isUp ? 'online' : 'offline');
      window.client = new window.quiesce.TurnClient(
        window.quiesce[transport]({ baseUrl: '', sessionId: 's', ...seat }),
        { onConnection },
      );
      (async () => {
        for await (window.view of window.client.watch())
          heard.push(`${window.view.revision}: ${window.view.extensions.session.awaiting}`);
      })().catch((error) => heard.push(error.code));
    },
    [transport, seat],
  );
  await tab.waitForFunction('heard.length > 0');
  return tab;
}

const asSeat = (participantId) => ({ participantId, token: participantId });
const heardIn = (tabs) => Promise.all(tabs.map((tab) => tab.evaluate('heard')));

it('plays with ten tabs waiting at once, each of which finds its way back after a cut', async () => {
  const { baseUrl, sockets, cutSockets } = await serveTable({ page });
  const profile = await newProfile();
  const tabs = [];
  for (const seat of ['a', 'b', ...Array(8).fill('watcher')])
    tabs.push(await watchIn(profile, baseUrl, 'socketTransport', asSeat(seat)));
  expect(sockets.clients.size).toBe(10);

  const heard = ['0: a,b'];
  const allHear = (...more) => (
    heard.push(...more),
    eventually(async () => expect(await heardIn(tabs)).toEqual(Array(10).fill(heard)))
  );
  await tabs[1].evaluate('client.submit({ add: 1 }, view)');
  await allHear('0: a');
  cutSockets();
  await allHear('offline', 'online');
  await tabs[0].evaluate('client.submit({ add: 1 }, view)');
  await allHear('1: a');
});

it('lets cookies open a seat from its own origin only, and picks up a renewed one', async () => {
  let valid = 'first';
  const authenticate = ({ headers }) => (headers.get('cookie') === `key=${valid}` ? 'a' : undefined);
  const [{ baseUrl, submit }, other] = [await serveTable({ page, authenticate }), await serveTable({ page })];
  const profile = await newProfile();
  const signIn = (value) => profile.addCookies([{ name: 'key', value, url: baseUrl }]);
  await signIn('first');
  const tabs = [];
  for (const url of [baseUrl, other.baseUrl])
    tabs.push(await watchIn(profile, url, 'socketTransport', { baseUrl, participantId: 'a' }));
  await signIn('renewed');
  valid = 'renewed';
  await submit(at(0, 'b'));
  await tabs[0].waitForFunction('heard.length > 1');
  await tabs[0].evaluate('client.submit({ add: 1 }, view)');
  await eventually(async () => expect(await heardIn(tabs)).toEqual([['0: a,b', '0: a', '1: a'], ['forbidden']]));
});

it('holds the waiting reads of two tabs at once over HTTP, although they have one URL', async () => {
  const waits = [];
  const authenticate = ({ url, headers }) => {
    const seat = headers.get('authorization').slice('Bearer '.length);
    // Never answered, so that a read that the browser holds back stays away until its timeout.
    return url.includes('waitMs') ? new Promise(() => waits.push(seat)) : seat;
  };
  const { baseUrl } = await serveTable({ page, authenticate });
  const profile = await newProfile();
  for (const seat of ['a', 'b']) await watchIn(profile, baseUrl, 'httpTransport', asSeat(seat));
  // The cache would let the second go after twenty seconds.
  await vi.waitFor(() => expect(waits).toEqual(['a', 'b']), { timeout: 15_000 });
});

it.each(['socketTransport', 'httpTransport'])('follows the browser offline and back, with %s', async (transport) => {
  const { baseUrl, submit } = await serveTable({ page });
  const profile = await newProfile();
  // So long that only the browser's events can explain what is heard.
  const tab = await watchIn(profile, baseUrl, transport, { ...asSeat('a'), timeoutMs: 600_000 });
  await profile.setOffline(true);
  await tab.waitForFunction('heard.includes("offline")', undefined, { timeout: 20_000 });
  await submit(at(0, 'b'));
  await profile.setOffline(false);
  await eventually(async () =>
    expect((await tab.evaluate('heard')).slice(1).sort()).toEqual(['0: a', 'offline', 'online']),
  );
});

it('lets one socket fail while the server is down, since Firefox delays the next after each failure', async () => {
  const { baseUrl, server, cutSockets } = await serveTable({ page });
  const tab = await openInFirefox(baseUrl);
  await tab.evaluate(`
    window.made = { sockets: 0, probes: 0, answers: 0 };
    window.WebSocket = class extends WebSocket { constructor(url) { super(url); made.sockets++; } };
    const send = fetch;
    window.fetch = (...request) => (made.probes++, send(...request).finally(() => made.answers++));
    undefined`);
  await watchOn(tab, 'socketTransport', asSeat('a'));
  await tab.waitForFunction('made.answers === 1');
  const { port } = server.address();
  server.close().closeAllConnections();
  cutSockets();
  await tab.waitForFunction('made.probes > 3');
  await once(server.listen(port, '127.0.0.1'), 'listening');
  await tab.waitForFunction('heard.includes("online")');
  expect(await tab.evaluate('[heard, made.sockets]')).toEqual([['0: a,b', 'offline', 'online'], 3]);
});
