import type { CommandSubmission } from '../../protocol/submission.js';
import type { Line } from './line.js';
import { isHostRefusal, isRefusal } from './refusal.js';
import { statusOf } from './views.js';

interface Letter {
  submission: CommandSubmission;
  /** Whether an attempt went unanswered, so that the host may have it. */
  isInDoubt: boolean;
  /** What the callers of `submit` await. A letter without it is kept: they were told that it failed. */
  delivery?: Promise<void> | undefined;
  /** A kept letter's attempt under way. It never rejects. */
  resend?: Promise<void> | undefined;
}

/**
 * Delivers a seat's submissions one at a time, and keeps each whose fate is unknown until that is known. The order
 * matters: a host remembers only a seat's last intent and last interrupt, so a retry sent after a later one would be
 * refused as stale although it was played.
 */
export class Outbox {
  readonly #line: Line;
  readonly #retries: number;
  /** By `submissionId`. */
  readonly #letters = new Map<string, Letter>();
  #last: Promise<void> = Promise.resolve();

  constructor(line: Line, retries: number) {
    this.#line = line;
    this.#retries = retries;
  }

  /** Resolves once the host has acknowledged `submission`. A call for one that is on its way joins it. */
  deliver(submission: CommandSubmission): Promise<void> {
    const letter = this.#letters.get(submission.submissionId) ?? { submission, isInDoubt: false };
    this.#letters.set(submission.submissionId, letter);
    const send = async (): Promise<void> => {
      try {
        this.resendKept();
        // Of two commands for one turn, the first has the first chance.
        await Promise.all(this.#lettersFor(submission.revision).flatMap(({ resend }) => resend ?? []));
        await this.#send(letter, this.#retries);
      } finally {
        letter.delivery = undefined;
      }
    };
    return (letter.delivery ??= this.#last = this.#last.then(send, send));
  }

  /** Starts one more attempt for each kept submission that can still be played, and gives up the others. */
  readonly resendKept = (): void => {
    for (const [id, letter] of this.#letters) {
      if (letter.delivery !== undefined) continue;
      if (this.#isShownAsIn(letter) || letter.submission.revision < (this.#line.newest?.revision ?? 0)) {
        this.#letters.delete(id);
        continue;
      }
      // The call that made it has already failed, and the views show what becomes of it.
      const done = (): void => (letter.resend = undefined);
      letter.resend ??= this.#send(letter, 0).then(done, done);
    }
  };

  /** The attempts under way for this turn. */
  underWay(revision: number): Promise<void>[] {
    return this.#lettersFor(revision).flatMap(({ delivery, resend }) => delivery ?? resend ?? []);
  }

  #lettersFor(revision: number): Letter[] {
    return [...this.#letters.values()].filter(({ submission }) => submission.revision === revision);
  }

  #isShownAsIn({ submission }: Letter): boolean {
    return statusOf(this.#line.newest)?.receipt?.submissionId === submission.submissionId;
  }

  async #send(letter: Letter, retries: number): Promise<void> {
    let isRefused = false;
    const isFinal = (error: unknown): boolean => {
      isRefused = letter.isInDoubt ? isHostRefusal(error) : isRefusal(error);
      letter.isInDoubt = !isRefused;
      return isRefused || this.#isShownAsIn(letter);
    };
    try {
      await this.#line.submit(letter.submission, { retries, isFinal });
      letter.isInDoubt = false;
    } catch (error) {
      if (isRefused || !this.#isShownAsIn(letter)) throw error;
    } finally {
      if (!letter.isInDoubt) this.#letters.delete(letter.submission.submissionId);
    }
  }
}
