import { onAbort, type Signal, untilAborted } from '../../base/signal.js';
import type { CommandSubmission } from '../../protocol/submission.js';
import type { Attempt, Line } from './line.js';
import { isHostRefusal, isLockedOut, isRefusal, unconfirmed } from './refusal.js';
import { statusOf } from './views.js';

/** A submission on its way. The calls of a double click share one. */
interface Delivery {
  revision: number;
  done: Promise<void>;
  callers: number;
  /** Aborted when the last caller has left. There is none if the first cannot leave. */
  giveUp: AbortController | undefined;
}

/**
 * Delivers a seat's submissions one at a time, and only while a caller waits for them. The order matters: a host
 * remembers only a seat's last intent and last interrupt, so a retry sent after a later one would be refused as stale
 * although it was played.
 */
export class Outbox {
  readonly #line: Line;
  readonly #retries: number;
  /** By `submissionId`. */
  readonly #deliveries = new Map<string, Delivery>();
  /** The ids with an attempt that went unanswered, so that the host may have them. */
  readonly #inDoubt = new Set<string>();
  #last: Promise<void> = Promise.resolve();

  constructor(line: Line, retries: number) {
    this.#line = line;
    this.#retries = retries;
  }

  /** Resolves once the host has acknowledged `submission`. A call for one that is on its way joins it. */
  async submit(submission: CommandSubmission, signal: Signal | undefined): Promise<void> {
    const delivery = this.#deliveries.get(submission.submissionId) ?? this.#queue(submission, signal !== undefined);
    const leave = (): void => {
      if (--delivery.callers > 0) return;
      this.#deliveries.delete(submission.submissionId);
      if (signal?.aborted) delivery.giveUp?.abort(signal.reason);
    };
    delivery.callers++;
    // From the listener, so that nothing is sent between the abort and the rejection.
    const ignoreSignal = onAbort(signal, leave);
    try {
      await untilAborted(delivery.done, signal);
    } finally {
      ignoreSignal();
      if (!signal?.aborted) leave();
    }
  }

  /** A draft waits for nothing, since the host orders a client's drafts by their numbers. */
  draft(draft: CommandSubmission, signal: Signal | undefined): Promise<void> {
    return this.#send((transport) => transport.draft!(draft, { signal }), draft, new Set(), signal);
  }

  /** The submissions on their way for this turn. */
  underWay(revision: number): Promise<void>[] {
    return [...this.#deliveries.values()].flatMap((delivery) => (delivery.revision === revision ? delivery.done : []));
  }

  #queue(submission: CommandSubmission, canAbort: boolean): Delivery {
    const giveUp = canAbort ? new AbortController() : undefined;
    const signal = giveUp?.signal;
    const attempt: Attempt = (transport) =>
      signal ? transport.submit(submission, { signal }) : transport.submit(submission);
    const send = (): Promise<void> => this.#send(attempt, submission, this.#inDoubt, signal);
    this.#last = this.#last.then(send, send);
    const delivery = { revision: submission.revision, done: this.#last, callers: 0, giveUp };
    this.#deliveries.set(submission.submissionId, delivery);
    return delivery;
  }

  async #send(
    attempt: Attempt,
    { submissionId }: CommandSubmission,
    inDoubt: Set<string>,
    signal: Signal | undefined,
  ): Promise<void> {
    signal?.throwIfAborted();
    const isShownAsIn = (): boolean => statusOf(this.#line.newest)?.receipt?.submissionId === submissionId;
    let isRefused = false;
    const isFinal = (error: unknown): boolean => {
      if (inDoubt.has(submissionId) && isLockedOut(error)) return true;
      isRefused = inDoubt.has(submissionId) ? isHostRefusal(error) : isRefusal(error);
      if (!isRefused) inDoubt.add(submissionId);
      return isRefused || isShownAsIn();
    };
    try {
      await this.#line.post(attempt, this.#retries, isFinal, signal);
    } catch (error) {
      if (isRefused) throw error;
      inDoubt.add(submissionId);
      signal?.throwIfAborted();
      if (!isShownAsIn()) throw unconfirmed(error);
    }
    inDoubt.delete(submissionId);
  }
}
