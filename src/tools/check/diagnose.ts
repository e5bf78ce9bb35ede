import { describeDifference } from './difference.js';
import { examine, HIDDEN_INPUT_ADVICE, REPEATS_IF_SUSPECTED } from './examine.js';
import { playExactly } from './players.js';
import { type FailedTrial, hasFailed, type Subject } from './trial.js';
import { Violation } from './violation.js';

const RERUNS = 2;

/** Chance can break any law, and the cure is then another. So a failure keeps its code only if it happens every time. */
export function diagnose(subject: Subject, failure: FailedTrial): FailedTrial {
  const { seed, turns, violation } = failure;
  if (violation.code === 'nondeterministic') return failure;
  // An invariant may keep a memory of its own, so there it is the state that must come again.
  const byState = violation.code === 'invariant';
  const retried = byState ? { ...subject, invariant: undefined } : subject;
  for (let done = 0; done < RERUNS; done++) {
    const rerun = examine(retried, seed, playExactly(subject.game, turns), REPEATS_IF_SUSPECTED);
    if (hasFailed(rerun) && rerun.violation.code === 'nondeterministic') return rerun;
    const difference = byState ? describeDifference(failure.state, rerun.state, 'state') : undefined;
    const recurs = byState ? difference === undefined : rerun.violation?.code === violation.code;
    if (recurs && rerun.turns.length === turns.length) continue;
    const evidence = difference === undefined ? violation : new Violation('nondeterministic', difference);
    const lead = 'this happened once, but not when the same game was played again';
    return { ...failure, violation: evidence.revise('nondeterministic', lead, HIDDEN_INPUT_ADVICE) };
  }
  return failure;
}
