import { describeError } from '../../base/describe.js';
import type { CommandSubmission } from '../../protocol/submission.js';
import { isRefusal } from './refusal.js';

/**
 * Sends a seat's submissions one at a time, and keeps the one whose fate is unknown until the host has answered it.
 * The order matters: a host remembers only a seat's last receipt, so a retry sent after a later command would be
 * refused as stale although it was played.
 */
export class Outbox<Command> {
  readonly #send: (submission: CommandSubmission<Command>) => Promise<void>;
  readonly #inFlight = new Map<CommandSubmission<Command>, Promise<void>>();
  #kept: CommandSubmission<Command> | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(send: (submission: CommandSubmission<Command>) => Promise<void>) {
    this.#send = send;
  }

  /** Resolves once the host has acknowledged `submission`. A call for one that is in flight joins it. */
  deliver(submission: CommandSubmission<Command>): Promise<void> {
    const delivery =
      this.#inFlight.get(submission) ??
      this.#enqueue(async () => {
        try {
          if (this.#kept !== submission) await this.#resendKept().catch(refuseToOvertake);
          await this.#sendOrKeep(submission);
        } finally {
          this.#inFlight.delete(submission);
        }
      });
    this.#inFlight.set(submission, delivery);
    return delivery;
  }

  /** Resolves once nothing is kept. */
  async flush(): Promise<void> {
    if (this.#kept !== undefined) await this.#enqueue(() => this.#resendKept());
  }

  /** Whether a submission for this turn is in flight or kept. */
  has(revision: number): boolean {
    return [this.#kept, ...this.#inFlight.keys()].some((submission) => submission?.revision === revision);
  }

  #enqueue(task: () => Promise<void>): Promise<void> {
    return (this.#last = this.#last.then(task, task));
  }

  async #resendKept(): Promise<void> {
    try {
      if (this.#kept !== undefined) await this.#sendOrKeep(this.#kept);
    } catch (error) {
      // The call that made it has already failed, and the next view shows what became of it.
      if (!isRefusal(error)) throw error;
    }
  }

  async #sendOrKeep(submission: CommandSubmission<Command>): Promise<void> {
    try {
      await this.#send(submission);
      this.#kept = undefined;
    } catch (error) {
      this.#kept = isRefusal(error) ? undefined : submission;
      throw error;
    }
  }
}

function refuseToOvertake(cause: unknown): never {
  const message = 'this command was not sent and is not kept, because the one before it is still unanswered';
  throw new Error(`${message}: ${describeError(cause)}`, { cause });
}
