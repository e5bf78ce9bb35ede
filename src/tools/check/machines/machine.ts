/**
 * JavaScript leaves some answers to the engine, the locale and the time zone. While a rule runs, stand-ins give those of
 * an imagined machine, and never those of the real one, so that the verdict is the same wherever the check runs.
 */

export interface Machine {
  /** Which way it errs where a function of `Math` is approximated. */
  readonly error: -1 | 0 | 1;
  readonly scalesHypot: boolean;
  readonly sortsOtherwise: boolean;
  readonly locale: string;
  readonly timeZone: string;
}

export interface OtherMachine extends Machine {
  /** Such as `where the locale is "sv"`. */
  readonly where: string;
  readonly cure: string;
}

/** Where games are played, unless they are being compared. */
export const HOME: Machine = { error: 0, scalesHypot: false, sortsOtherwise: false, locale: 'en', timeZone: 'UTC' };

/** The answer of the machine in use. At home, it also notes each of `others` that would answer otherwise. */
export type Vary = <Answer>(
  call: string,
  others: readonly OtherMachine[],
  answerOn: (machine: Machine) => Answer,
  isSame?: (a: Answer, b: Answer) => boolean,
) => Answer;

/** Takes the place of `holder[key]` while a rule runs. */
export interface StandIn {
  holder: object;
  key: string;
  /** Of one call, in the units of `Budget`. */
  effort?: number;
  /** `real` calls or constructs the original. */
  run(values: unknown[], self: unknown, real: (values: unknown[]) => unknown): unknown;
}
