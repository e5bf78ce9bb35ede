/** `host.amend`: finds the state and the rules to start from, and commits what the operator makes of them. */
import { describeValue } from '../../base/describe.js';
import {
  assertFunction,
  assertKnownOptions,
  assertText,
  checkCount,
  dismissPromise,
  mustBe,
} from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { assertRevision } from '../../protocol/cursor.js';
import { IntentCollectionError } from '../../protocol/errors.js';
import { type Session, versionAt } from '../../session/session.js';
import { gameOf } from './games.js';
import type { HostParts } from './parts.js';
import type { AmendOptions } from './types.js';

export async function amendHosted(parts: HostParts, sessionId: string, options: AmendOptions): Promise<number> {
  assertKnownOptions(options, 'host.amend', ['version', 'rewindTo', 'state', 'revision']);
  const { version, rewindTo, revision, state: edit = (copy) => copy } = options;
  if (version !== undefined) assertText(version, 'version');
  if (revision !== undefined) assertRevision(revision, 'revision');
  assertFunction(edit, 'state', 'it is given a copy of the state, and returns the new one');
  const { registry, repository, changes, history } = parts;

  // Outside the session's queue, and once: the past never changes.
  let past: unknown;
  if (rewindTo !== undefined) {
    const loaded = await repository.load(sessionId);
    const { session } = loaded.record;
    checkLatest(session, revision);
    past = await history.stateAt(loaded, checkCount(rewindTo, 'rewindTo', 0, session.revision));
  }
  return repository.update(sessionId, {
    decide({ record }) {
      const { session } = record;
      checkLatest(session, revision);
      if (version === undefined && rewindTo !== undefined) checkSameVersion(session, rewindTo);
      const game = gameOf(registry, session.game, version ?? session.version);
      const state = edit(cloneJson(rewindTo === undefined ? session.state : past));
      if (state === undefined || dismissPromise(state)) {
        throw new TypeError(mustBe('what state() returns', 'the new state', state));
      }
      return changes.amend(game, record, state, rewindTo);
    },
  });
}

function checkLatest(session: Session, revision: number | undefined): void {
  if (revision === undefined || revision === session.revision) return;
  const message = `the amendment is for revision ${revision}, but the session is at ${session.revision}`;
  throw new IntentCollectionError('stale_turn', message);
}

/** Either guess is harmful: the old rules bring back what was fixed, and the new ones may not fit the old state. */
function checkSameVersion(session: Session, rewindTo: number): void {
  const then = versionAt(session, rewindTo);
  if (then === session.version) return;
  throw new TypeError(
    `revision ${rewindTo} was played under version ${describeValue(then)}, but the session is now at ${describeValue(session.version)}; give the version to go on under`,
  );
}
