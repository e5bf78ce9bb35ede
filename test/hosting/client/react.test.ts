// @vitest-environment jsdom
/** The manual's hook, mounted under StrictMode. */
import { socketTransport } from 'quiesce';
import { act, createElement, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { renderToString } from 'react-dom/server';
import { expect, it, onTestFinished, vi } from 'vitest';
import { importSample } from '../../docs/pages.js';
import { at } from '../../session/tally.js';
import { dropRequest, fail, hang, heldReply, line, useFakeTimers } from './line.js';

const { useSeat } = await importSample('docs/client.md', 'use-seat.ts');
globalThis.IS_REACT_ACT_ENVIRONMENT = true;
useFakeTimers();

const pass = (milliseconds = 0) => act(() => vi.advanceTimersByTimeAsync(milliseconds));

function describeSeat({ view, pending, isOffline, error }) {
  const turn = view ? `${view.extensions.session.yourTurn ? 'play' : 'wait'} ${view.revision}` : 'loading';
  return [turn, pending && `sending ${pending.add}`, isOffline && 'offline', error?.code].filter(Boolean).join(', ');
}

async function mounted(...faults) {
  const kit = await line();
  kit.script.push(...faults);
  const complaints = vi.spyOn(console, 'error');
  const root = createRoot(document.createElement('div'));
  const shown = [];
  const seen = new Set();
  let seat;
  function Page({ transport }) {
    seat = useSeat(transport);
    if (seat.view) seen.add(`${transport.participantId} ${seat.view.extensions.session.yourTurn ? 'plays' : 'waits'}`);
    if (describeSeat(seat) !== shown.at(-1)) shown.push(describeSeat(seat));
  }
  const render = (transport) =>
    act(() => root.render(createElement(StrictMode, null, createElement(Page, { transport }))));
  const unmount = () => act(() => root.unmount());
  onTestFinished(() => {
    unmount();
    expect(complaints).not.toHaveBeenCalled();
  });
  render(kit.transport);
  await pass();
  const click = (add) => (act(() => void seat.play({ add })), pass());
  return { ...kit, shown, seen, click, render, unmount };
}

it('loads, shows the pending command, and never offers a turn that it has played', async () => {
  const { shown, click, script, submit, summary } = await mounted();
  await click(1);
  await submit(at(0, 'b'));
  await pass();
  const slow = heldReply();
  script.push(slow);
  await click(2);
  slow.release();
  await pass();
  expect(shown).toEqual([
    'loading',
    'play 0',
    'play 0, sending 1',
    'wait 0',
    'play 1',
    'play 1, sending 2',
    'play 2, sending 2',
    'play 2',
  ]);
  expect(summary().filter((request) => request !== 'read')).toEqual(['add 1', 'add 2']);
});

it('shows a refusal until the next command', async () => {
  const { shown, click } = await mounted();
  await click(9);
  await click(1);
  expect(shown.slice(2)).toEqual(['play 0, sending 9', 'play 0, illegal_command', 'play 0, sending 1', 'wait 0']);
});

it('shows that it is offline, and then that it is back', async () => {
  const { shown, click, script } = await mounted();
  script.push(dropRequest);
  await click(1);
  await pass(1000);
  expect(shown.slice(3)).toEqual(['play 0, sending 1, offline', 'wait 0']);
});

it('shows why a seat cannot be watched', async () => {
  const { shown } = await mounted(hang, fail({ code: 'unknown_session' }));
  expect(shown).toEqual(['loading', 'loading, unknown_session']);
});

it('renders on a server, which has no page and no WebSocket', () => {
  for (const name of ['location', 'WebSocket']) vi.stubGlobal(name, undefined);
  onTestFinished(() => void vi.unstubAllGlobals());
  const Page = () => describeSeat(useSeat(socketTransport({ baseUrl: '', sessionId: 's', participantId: 'a' })));
  expect(renderToString(createElement(Page))).toBe('loading');
});

it('starts again for another seat, and in no render shows the old one’s view', async () => {
  const { shown, seen, render, host } = await mounted();
  render(host.seat('s', 'watcher'));
  await pass();
  expect(shown).toEqual(['loading', 'play 0', 'loading', 'wait 0']);
  expect([...seen]).toEqual(['a plays', 'watcher waits']);
});

it('sends nothing and holds no timer once unmounted', async () => {
  const { click, script, sent, unmount, read } = await mounted();
  script.push(dropRequest);
  await click(1);
  unmount();
  const before = sent.length;
  await pass();
  expect(vi.getTimerCount()).toBe(0);
  await pass(60_000);
  expect([sent.length, (await read('a')).kind]).toEqual([before, 'turn']);
});
