import { expect } from 'vitest';

/** How far a host's clock may be from the true time. */
export const SKEW_MS = 20;

/** What the operator of one session did and was told, to hold against its replay when the game is over. */
export class Clerk {
  /** By revision: the deadline that `setDeadline` acknowledged. */
  moved = new Map();
  /** By revision: `{ at, deadline }`, the time of the commit that expired it and the deadline stored before. */
  expiries = new Map();
  /** The revisions that `onError` named. */
  failures = [];
  #deadline = null;

  /** Is shown each commit that won. */
  witness(text, turnText) {
    const turn = turnText && JSON.parse(turnText);
    if (turn?.defaulted) this.expiries.set(turn.revision, { at: Date.now(), deadline: this.#deadline });
    this.#deadline = JSON.parse(text).deadline;
  }

  check({ turns }, bids, turnMs) {
    const early = [...this.expiries].filter(([revision, { at, deadline }]) =>
      [deadline, this.moved.get(revision)].some((time) => time === null || at + SKEW_MS < time),
    );
    expect(early, 'no turn expires before its deadline, wherever that was moved').toEqual([]);

    const mistimed = turns.filter(({ interrupt, intents, defaulted }) =>
      [interrupt ?? [], intents]
        .flat()
        .some(({ participantId, timeLeftMs }) =>
          defaulted?.includes(participantId) ? timeLeftMs !== 0 : timeLeftMs <= 0 || timeLeftMs > turnMs,
        ),
    );
    expect(mistimed, 'a default has no time left, and a command has some of the turn’s').toEqual([]);

    const refused = [...bids.values()].filter(({ fate }) => fate === 'resolution_failed');
    const failed = [...refused, ...turns.filter(({ dropped, interrupt }) => dropped && !interrupt)];
    const unheard = failed.filter(({ revision }) => !this.failures.includes(revision));
    expect(unheard, 'the operator hears of every failure').toEqual([]);
  }
}
