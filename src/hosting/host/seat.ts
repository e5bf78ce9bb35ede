/** What one seat may ask of a host. */
import { describeValue } from '../../base/describe.js';
import { assertKnownOptions, checkCount, MAX_DELAY_MS } from '../../base/guards.js';
import { type Signal, untilAborted } from '../../base/signal.js';
import { checkProtocol, type CommandSubmission, snapshotSubmission } from '../../protocol/submission.js';
import { checkSeat } from '../../session/admit.js';
import { SessionError } from '../../session/error.js';
import type { SessionResult } from '../../session/view.js';
import { expiryFor, GRACE_MS, loadAndExpire } from './expiry.js';
import { type Loaded, stampOf } from './formats.js';
import type { HostParts } from './parts.js';
import type { HostedSeat, ReadOptions } from './types.js';

const AS_TEXT = /* @__PURE__ */ Symbol('readAsText');

interface OwnSeat extends HostedSeat {
  readonly [AS_TEXT]?: { of: HostedSeat['read']; read(options?: ReadOptions): Promise<string> };
}

/** The JSON of `seat.read(options)`. The reads of one seat share most of it, unless a wrapper has replaced `read`. */
export function readAsText(seat: HostedSeat, options?: ReadOptions): Promise<string> {
  const own = (seat as OwnSeat)[AS_TEXT];
  return own?.of === seat.read ? own.read(options) : seat.read(options).then((view) => JSON.stringify(view));
}

export function createSeat(parts: HostParts, sessionId: string, seat: string): OwnSeat {
  const { views, history, drafts, clocks } = parts;
  const read: HostedSeat['read'] = async (options = {}) =>
    views.show(await load(parts, sessionId, seat, options), seat, Boolean(options.waitMs));
  const readText = async (options: ReadOptions = {}): Promise<string> =>
    views.showAsText(await load(parts, sessionId, seat, options), seat);
  return {
    participantId: seat,
    read,
    submit: (submission) => submit(parts, sessionId, seat, submission),
    draft: async (sent) =>
      views.show(await drafts.store(sessionId, receive(seat, sent), seat, clocks.now()), seat, false),
    history: (options) => history.page(sessionId, seat, options),
    [AS_TEXT]: { of: read, read: readText },
  };
}

/** The session that a read is to show. */
async function load(parts: HostParts, sessionId: string, seat: string, options: ReadOptions): Promise<Loaded> {
  assertKnownOptions(options, 'read', ['after', 'waitMs', 'signal']);
  const { after = 0, waitMs = 0, signal } = options;
  checkCount(after, 'after');
  checkCount(waitMs, 'waitMs', 0, MAX_DELAY_MS);
  signal?.throwIfAborted();
  const { repository, watchers, pulse, clocks } = parts;
  const watcher = waitMs > 0 ? watchers.open(sessionId, waitMs, signal) : undefined;
  try {
    // A wait asks the store soon enough, so one that starts from what this host last saw needs no load.
    const recent = watcher && repository.cache.get(sessionId);
    let loaded = recent && stampOf(recent, seat) === after ? recent : await repository.load(sessionId);
    checkSeat(loaded.record.session, seat);
    loaded = await enforce(parts, loaded, signal);
    if (watcher === undefined) return loaded;
    // An outage moves the deadline and not the stamp, and a page that counts down must hear of it.
    const first = loaded.record;
    const firstDeadline = clocks.deadlineOf(first);
    const hasMoved = (): boolean => clocks.deadlineOf(first) !== firstDeadline;
    for (let leftMs = waitMs; stampOf(loaded, seat) <= after && leftMs > 0;) {
      const { version, record } = loaded;
      const deadline = clocks.deadlineOf(record);
      // It spends the grace here, where it still hears of other hosts' commits.
      const spanMs =
        deadline === null || pulse.isFailing
          ? leftMs
          : Math.min(leftMs, Math.max(0, deadline + GRACE_MS - clocks.now()));
      const isLastSpan = spanMs === leftMs;
      let next = await watchers.next(watcher, version, spanMs, hasMoved);
      leftMs = watcher.endsAt - performance.now();
      if (next === undefined && (isLastSpan || hasMoved())) {
        leftMs = 0;
        const isCurrent = watcher.confirmed === version && (deadline === null || pulse.isFresh());
        if (!isCurrent) next = await repository.load(sessionId);
      }
      loaded = await enforce(parts, next ?? loaded, signal);
      if (hasMoved()) break;
    }
    return loaded;
  } finally {
    if (watcher !== undefined) watchers.close(watcher);
  }
}

/** Most reads change nothing, and need not wait behind the session's commits. A host that cannot write expires nothing. */
function enforce(parts: HostParts, loaded: Loaded, signal: Signal | undefined): Loaded | Promise<Loaded> {
  if (parts.clocks.overdueMs(loaded.record, parts.clocks.now()) < 0 || parts.pulse.isFailing) return loaded;
  return untilAborted(loadAndExpire(parts, loaded.record.session.sessionId), signal);
}

async function submit(
  parts: HostParts,
  sessionId: string,
  seat: string,
  sent: CommandSubmission,
): Promise<SessionResult> {
  const { repository, clocks, changes, views } = parts;
  const arrival = clocks.now();
  const submission = receive(seat, sent);
  return await repository.update(sessionId, {
    seat,
    prelude: expiryFor(parts, arrival),
    decide(loaded) {
      const change = changes.submit(loaded.record, submission, arrival);
      views.stamp(change.reply, change.record ? { record: change.record, version: loaded.version + 1 } : loaded, seat);
      return change;
    },
  });
}

function receive(seat: string, sent: CommandSubmission): CommandSubmission {
  checkProtocol(sent);
  const submission = snapshotSubmission(sent);
  if (typeof submission.participantId !== 'string' || submission.participantId === seat) return submission;
  const message = `seat ${describeValue(seat)} cannot submit for ${describeValue(submission.participantId)}`;
  throw new SessionError('forbidden', message);
}
