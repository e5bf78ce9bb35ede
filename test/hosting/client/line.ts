import { TurnClient } from 'quiesce';
import { afterEach, beforeEach, onTestFinished, vi } from 'vitest';
import { table } from '../host/table.js';

export function useFakeTimers() {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());
}

/** Gives this test a browser's events, and a `fetch` that reaches nothing. `listeners` shows what still listens. */
export function inPage(url = 'https://page.test/') {
  const listeners = { online: new Set(), offline: new Set() };
  const fetch = vi.fn(async () => ({ status: 204 }));
  vi.stubGlobal('location', new URL(url));
  vi.stubGlobal('fetch', fetch);
  vi.stubGlobal('addEventListener', (type, listener) => listeners[type].add(listener));
  vi.stubGlobal('removeEventListener', (type, listener) => listeners[type].delete(listener));
  onTestFinished(() => void vi.unstubAllGlobals());
  const go = (type) => [...listeners[type]].forEach((listener) => listener({ type }));
  return { fetch, go, listeners: () => [...listeners.online, ...listeners.offline] };
}

export const fail = (fields) => () => Promise.reject(Object.assign(new Error('failed'), fields));
export const dropRequest = fail({ code: 'ECONNRESET' });
export const dropReply = (send) => send().then(dropRequest);
export const pass = (send) => send();
export const hang = () => new Promise(() => {});

/** A reply that the host has given, and that arrives when the test says. */
export function heldReply() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return Object.assign((send) => send().then((reply) => released.then(() => reply)), { release });
}

/**
 * Seat "a", on a line that treats its next requests as `script` says.
 * In the default game, turns go to a and b, to a, then to both.
 */
export async function line({ game, canWait = true, ...options } = {}) {
  const kit = await table({ game, sole: true });
  const seat = kit.host.seat('s', 'a');
  const script = [];
  const sent = [];
  const request = (text, send) => (sent.push(text), (script.shift() ?? pass)(send));
  const transport = {
    participantId: 'a',
    read: (wait) => request('read', () => seat.read(canWait ? wait : undefined)),
    submit: (submission) => request(JSON.stringify(submission), () => seat.submit(submission)),
    draft: (submission) => request(JSON.stringify(submission), () => seat.draft(submission)),
    history: (range) => request('history', () => seat.history(range)),
  };
  const client = new TurnClient(transport, options);
  await client.read();
  sent.length = 0;
  const name = ({ command }) => (command.add === undefined ? command : `add ${command.add}`);
  const summary = () => sent.map((text) => (text.startsWith('{') ? name(JSON.parse(text)) : text));
  /** Another seat plays on the open turn. */
  async function play(participantId, command) {
    const other = new TurnClient(kit.host.seat('s', participantId));
    return other.submit(command, await other.read());
  }
  return { ...kit, client, transport, script, sent, summary, play };
}

export async function afterWaits(promise) {
  let isSettled = false;
  void Promise.allSettled([promise]).then(() => (isSettled = true));
  for (await vi.advanceTimersByTimeAsync(0); !isSettled; await vi.advanceTimersByTimeAsync(0)) {
    await vi.advanceTimersToNextTimerAsync();
  }
  return promise;
}

export function abortedAfter(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort('enough'), milliseconds);
  void vi.advanceTimersByTimeAsync(milliseconds);
  return controller.signal;
}
