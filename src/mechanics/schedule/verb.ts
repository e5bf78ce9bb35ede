import { mustBe } from '../../base/guards.js';

// Registered, so that a verb built with the CommonJS copy of the library still refuses in the ES module copy.
const REASON: unique symbol = /* @__PURE__ */ Symbol.for('quiesce.refusal');

/** What `refuse` returns. */
export interface Refusal {
  readonly [REASON]: string;
}

/** Return this from a verb's `plan` to turn the action down: nothing is queued and no turn is spent. */
export function refuse(reason: string): Refusal {
  if (typeof reason !== 'string') throw new TypeError(mustBe('refuse reason', 'a string', reason));
  return { [REASON]: reason };
}

/** The reason, if what `plan` returned is a refusal. */
export function reasonOf(planned: unknown): string | undefined {
  return (planned as Partial<Refusal> | null | undefined)?.[REASON];
}

/** One thing that an actor can do. `Planned` is all that `plan` returns, refusals included. */
export interface Verb<State, Input, Planned, Actor = string> {
  /** Only reads. Returns a reason to refuse, or nothing. */
  check?(state: State, input: Input, actor: Actor): string | null | undefined | void;
  /** Decides what will happen, or returns `refuse(reason)`. It reads the state, and may draw random numbers. */
  plan(state: State, input: Input, actor: Actor): Planned;
  /** Carries the plan out, during `run`. The only part of a verb that changes the world. */
  apply(state: State, plan: Exclude<Planned, Refusal>, actor: Actor): void;
}

/** Every verb is assignable to it. */
export interface AnyVerb {
  check?(...parameters: never): unknown;
  plan(...parameters: never): unknown;
  apply(...parameters: never): unknown;
}

/**
 * Returns `verb`, typed. Annotate `state` and `input` on its first method, and the rest is inferred. A verb that names
 * no input takes none; `actor` is a string unless you annotate it too.
 */
export function defineVerb<State extends object, Input = undefined, Planned = unknown, Actor = string>(
  verb: Verb<State, Input, Planned, Actor>,
): NoInfer<Verb<State, Input, Planned, Actor>> {
  return verb;
}
