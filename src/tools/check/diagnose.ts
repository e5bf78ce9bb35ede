import type { Session } from '../../session/session.js';
import { Conditions } from './conditions.js';
import { CLOSE, examine, examineToEnd } from './examine.js';
import { type Failure, hasFailed } from './play.js';
import { playExactly } from './players.js';
import { HIDDEN_INPUT_ADVICE } from './repeat.js';
import type { Subject } from './subject.js';
import { expectSame, type Violation, violationOf } from './violation.js';

const RERUNS = 2;

/** The failure as a pinned replay would report it, which may be sooner and under another law. */
export function reexamine(subject: Subject, failure: Failure): Failure {
  const closer = examineToEnd(narrowTo(subject, failure.violation), failure.seed, failure.turns, CLOSE);
  return hasFailed(closer) ? closer : failure;
}

/** Chance can break any law, and the cure is then another. So a failure keeps its code only if it happens every time. */
export function diagnose(subject: Subject, failure: Failure, from: number | Session = failure.seed): Failure {
  const { turns, violation, last } = failure;
  // Among very many commands, a rerun may not offer the same one again, which is no fault of the game's.
  if (['nondeterministic', 'illegal_accepted', 'not_portable'].includes(violation.code)) return failure;
  // An invariant may keep a memory of its own, so there it is the state that must come again.
  const byState = violation.code === 'invariant';
  const retried = byState ? { ...subject, conditions: new Conditions() } : subject;
  for (let done = 0; done < RERUNS; done++) {
    const rerun = examine(narrowTo(retried, violation), from, playExactly(subject.game, turns), CLOSE);
    if (hasFailed(rerun) && rerun.violation.code === 'nondeterministic') return rerun;
    if (subject.budget.isSpent) break;
    const difference = byState ? violationOf(() => expectSame(last?.state, rerun.last?.state)) : undefined;
    const recurs = byState ? !difference : rerun.violation?.code === violation.code;
    if (recurs && rerun.turns.length === turns.length) continue;
    const lead = 'this happened once, but not when the same game was played again';
    return { ...failure, violation: (difference ?? violation).revise('nondeterministic', lead, HIDDEN_INPUT_ADVICE) };
  }
  return failure;
}

/** A game that has broken another law is not judged on what it accepts. */
export function narrowTo(subject: Subject, { code }: Violation): Subject {
  return code === 'illegal_accepted' ? subject : { ...subject, ignore: [...subject.ignore, 'illegal_accepted'] };
}
