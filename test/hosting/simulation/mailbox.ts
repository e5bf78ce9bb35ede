import { expect } from 'vitest';

/** What `onChange` was told, by every host together. */
export class Mailbox {
  heard = [];
  /** The causes that reached a run's `onError`. */
  failures = [];

  hear(summary) {
    this.heard.push(summary);
  }

  hasHeardTheEndOf(id) {
    return this.heard.some(({ sessionId, over }) => sessionId === id && over);
  }

  /** `commits` are a finished session's, as a clerk witnessed them. */
  check(id, commits) {
    const heard = this.heard.filter(({ sessionId }) => sessionId === id);
    expect(Math.max(...heard.map(({ stamp }) => stamp)), 'the last change is noticed').toBe(commits.length);
    const told = heard.map(({ stamp, revision, version, deadline }) => ({ stamp, revision, version, deadline }));
    const truth = heard.map(({ stamp, deadline }) => {
      const commit = commits[stamp - 1];
      // Outages only ever add to the stored deadline.
      return { stamp, ...commit, deadline: commit.deadline && Math.max(commit.deadline, deadline) };
    });
    expect(told, 'a notice tells of a commit as it was').toEqual(truth);
  }
}
