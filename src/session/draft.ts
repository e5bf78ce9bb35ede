/** A draft is refused like an intent, but replaces its seat's earlier one and leaves the seat awaited. */
import { isCount, mustBe } from '../base/guards.js';
import { IntentCollectionError } from '../protocol/errors.js';
import type { AnyGame } from '../protocol/game.js';
import { type CommandSubmission, isSameIntent } from '../protocol/submission.js';
import { admit, checkPlayable } from './admit.js';
import { draftOf, withEntry } from './receipts.js';
import { illegalCommand, isInterrupt } from './rules.js';
import { AMENDMENTS_FORMAT, changeSession, type DraftCall, type Session } from './session.js';
import { viewOf } from './view.js';

const MAX_CLIENT_LENGTH = 128;
/** More tabs and devices than one player has calls in flight from. */
const CLIENTS_REMEMBERED = 8;

/** The session is the very one that was given if this is a retry, or a later call of its client came first. */
export function acceptDraft(game: AnyGame, session: Session, submission: CommandSubmission): Session {
  const admitted = admit(game, session, submission, 'draft');
  if (admitted === undefined) return session;
  const seat = submission.participantId;
  const { receipt, copy } = admitted;
  const call = readCall(submission);
  if (isInterrupt(game, copy, receipt)) throw illegalCommand(seat, 'an interrupt cannot be a draft; submit it');
  checkPlayable(game, session, admitted);

  const earlier = draftOf(session, seat);
  const calls = earlier?.calls ?? [];
  const isOldNews = call
    ? calls.some(({ client, n }) => client === call.client && n >= call.n)
    : earlier !== undefined && isSameIntent(earlier, receipt);
  if (isOldNews) return session;
  const latest = call ? [...calls.filter(({ client }) => client !== call.client), call] : calls;
  const drafts = withEntry(session.drafts ?? [], { ...receipt, calls: latest.slice(-CLIENTS_REMEMBERED) });
  const drafted = changeSession(session, { format: AMENDMENTS_FORMAT, drafts });
  if (viewOf(game, drafted, seat, copy).extensions.session.draft !== undefined) return drafted;
  throw new IntentCollectionError('invalid_submission', 'command is too large or too deep to be shown as a draft');
}

function readCall({ extensions }: CommandSubmission): DraftCall | undefined {
  if (extensions?.draft === undefined) return undefined;
  const { client, n } = (extensions.draft ?? {}) as Partial<DraftCall>;
  if (typeof client === 'string' && client.length <= MAX_CLIENT_LENGTH && isCount(n)) return { client, n };
  const problem = isCount(n)
    ? mustBe('extensions.draft.client', `a string of at most ${MAX_CLIENT_LENGTH} characters`, client)
    : mustBe('extensions.draft.n', 'a safe integer from 0', n);
  throw new IntentCollectionError('invalid_submission', problem);
}
