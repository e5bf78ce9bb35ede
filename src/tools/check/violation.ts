import { describeError } from '../../base/describe.js';
import { LEAKS_RANDOM } from '../../session/rules.js';
import type { GameCheckCode } from './error.js';

/** A broken law, on its way out of a trial. The message is the bare fact, which stays true if the code is revised. */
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

/** What the game throws is a violation already, so anything else is a session's refusal of a value. */
export function asViolation(error: unknown): Violation {
  if (error instanceof Violation) return error;
  const fact = describeError(error);
  return new Violation(fact.endsWith(LEAKS_RANDOM) ? 'leaks_random' : 'not_json', fact);
}

export function attempt<Result>(step: () => Result): Result | Violation {
  try {
    return step();
  } catch (error) {
    return asViolation(error);
  }
}
