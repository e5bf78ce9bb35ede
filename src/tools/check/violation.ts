import { describeError } from '../../base/describe.js';
import { findDifference } from '../../base/json/difference.js';
import type { JsonFaultCode } from '../../base/json/rules.js';

/** The law that a game broke. */
export type GameCheckCode =
  | 'nondeterministic'
  | 'not_portable'
  | 'not_json'
  | 'impure'
  | 'leaks_random'
  | 'leaks_seed'
  | 'leaks_secret'
  | 'illegal_listed'
  | 'illegal_accepted'
  | 'stuck'
  | 'threw'
  | 'invariant'
  | 'bad_clone'
  | 'never_happened';

const TOO_LARGE_ADVICE =
  'Its size alone is the fault: a host would refuse it. Where commands are many, list some and define sampleCommand.';

/** A broken law, on its way out of a game. The message is the bare fact, which stays true if the code is revised. */
export class Violation extends Error {
  readonly code: GameCheckCode;
  readonly advice: string | undefined;

  constructor(code: GameCheckCode, fact: string, details: { advice?: string; cause?: unknown } = {}) {
    super(fact, details);
    this.code = code;
    this.advice = details.advice;
  }

  /** The same fact, as evidence for another law. */
  revise(code: GameCheckCode, lead: string, advice: string): Violation {
    return new Violation(code, `${lead}: ${this.message}`, { advice, ...causeOf(this) });
  }
}

export function causeOf(error: Error): { cause?: unknown } {
  return 'cause' in error ? { cause: error.cause } : {};
}

/** What the game throws is a violation already, so anything else is a session's refusal: of a value, seats or a time. */
export function asViolation(cause: unknown): Violation {
  if (cause instanceof Violation) return cause;
  const fact = describeError(cause);
  const { code } = cause as { code?: JsonFaultCode };
  if (code === 'leaks_random') return new Violation(code, fact);
  // A rule that forgets to return has given `undefined`, which is no JSON either.
  if (!code && !fact.endsWith('it must return the state')) return new Violation('threw', fact, { cause });
  return new Violation('not_json', fact, code === 'too_large' ? { advice: TOO_LARGE_ADVICE } : {});
}

export function attempt<Result>(step: () => Result): Result | Violation {
  try {
    return step();
  } catch (error) {
    return asViolation(error);
  }
}

export function violationOf(check: () => void): Violation | undefined {
  return attempt(() => void check());
}

/** Each caller revises the code to that of its own law. */
export function expectSame(actual: unknown, expected: unknown, label: string = 'state'): void {
  const difference = findDifference(actual, expected, label);
  if (difference) throw new Violation('nondeterministic', difference.text);
}
