import { expect } from 'vitest';

/** What the operator of one session did and was told, to hold against its replay when the game is over. */
export class Clerk {
  /** By revision: the deadline that `setDeadline` acknowledged. */
  moved = new Map();
  /** The revisions whose deadline the operator tried to move. */
  tried = [];
  /** The revisions that `onError` named. */
  failures = [];
  /** `{ revision, version, deadline }` for each commit. */
  commits = [];
  isOver = false;
  /** How many commits changed nothing but drafts. */
  #draftCommits = 0;
  #last;
  /** By revision: `{ at, deadline, since }`, the time of the commit that ended it, and the clock stored before. */
  #endings = new Map();
  #clock = { deadline: null };

  /** Is shown each commit that won. */
  witness(text, turnText) {
    const { deadline, session } = JSON.parse(text);
    const [drafts, rest] = [session.drafts, [session.revision, session.receipts]].map((part) => JSON.stringify(part));
    if (rest === this.#last?.rest && drafts !== this.#last.drafts) this.#draftCommits++;
    this.#last = { drafts, rest };
    if (turnText) this.#endings.set(session.revision - 1, { at: Date.now(), ...this.#clock });
    if (deadline !== this.#clock.deadline) this.#clock = { deadline, since: Date.now() };
    this.commits.push({ revision: session.revision, version: session.version, deadline });
    this.isOver = session.participants.length === 0;
  }

  /** `stamp` is the last that a seat saw which never drafts. */
  checkStamp(stamp) {
    expect(stamp, 'a draft leaves no sign for another seat').toBe(this.commits.length - this.#draftCommits);
  }

  /** A host's clock may be `skewMs` from the true time. */
  check({ turns }, bids, { turnMs, skewMs, outages }) {
    const isDraft = ({ command }) => bids.get(command.secret)?.draft !== undefined;
    const expiries = turns
      .filter(({ defaulted, intents }) => defaulted || intents.some(isDraft))
      .map(({ revision }) => ({ revision, ...this.#endings.get(revision) }));
    const early = expiries.filter(({ revision, at, deadline }) =>
      [deadline, this.moved.get(revision)].some((time) => time === null || at + skewMs < time),
    );
    expect(early, 'no turn expires before its deadline, wherever that was moved').toEqual([]);

    // The turn's start, each end of the outage and the expiry may all be read from different clocks.
    const robbed = expiries.filter(({ at, deadline, since }) =>
      outages.some(({ from, to }) => at + 4 * skewMs < deadline + Math.min(to, at) - Math.max(from, since)),
    );
    expect(robbed, 'an outage counts against nobody').toEqual([]);

    let opening = 0;
    const mistimed = turns.filter(({ revision, interrupt, intents, defaulted }) => {
      const wasMoved = this.tried.some((tried) => tried >= opening && tried <= revision);
      if (intents.length > 0) opening = revision + 1;
      return [interrupt ?? [], intents].flat().some((intent) => {
        if (defaulted?.includes(intent.participantId) || isDraft(intent)) return intent.timeLeftMs !== 0;
        return !wasMoved && (intent.timeLeftMs <= 0 || intent.timeLeftMs > turnMs);
      });
    });
    expect(mistimed, 'a default has no time left, and a command has some of the turn’s').toEqual([]);

    const refused = [...bids.values()].filter(({ fate }) => fate === 'resolution_failed');
    const failed = [
      ...refused,
      ...turns.filter(({ dropped, interrupt, amended }) => dropped && !interrupt && !amended),
    ];
    const unheard = failed.filter(({ revision }) => !this.failures.includes(revision));
    expect(unheard, 'the operator hears of every failure').toEqual([]);
  }
}
