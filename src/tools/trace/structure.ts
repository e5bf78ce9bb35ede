/**
 * A trace is a list of entries whose steps rise and whose causes come earlier in the list. Steps may be left out,
 * as they are in a chain from `explainStep`, so a step's number is not always its position.
 */
import { describeValue } from '../../base/describe.js';
import { isCount, mustBe } from '../../base/guards.js';
import { isContainer } from '../../base/json/value.js';
import type { SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';

export type Trace<Job extends SettlementJob = SettlementJob> = readonly SettlementTraceEntry<Job>[];

/** The position of no entry, such as the cause of a seed. */
export const NONE = -1;

/** Checks a whole trace, and gives the position of each entry's cause. */
export function checkTrace(trace: Trace, name = 'trace'): number[] {
  checkIsList(trace, name);
  const causes = new Array<number>(trace.length);
  for (let position = 0; position < trace.length; position++) causes[position] = checkEntry(trace, position, name);
  return causes;
}

/** A job was nested if it has the wave of its cause. `causes` is from `checkTrace`. */
export function isNested(trace: Trace, causes: readonly number[], position: number): boolean {
  const cause = causes[position]!;
  return cause !== NONE && trace[cause]!.wave === trace[position]!.wave;
}

export function checkIsList(trace: Trace, name: string): void {
  if (Array.isArray(trace)) return;
  const hint = Array.isArray((trace as { trace?: unknown } | null)?.trace) ? '; pass its "trace" property' : '';
  throw new TypeError(`${name} must be an array of trace entries, but is ${describeValue(trace)}${hint}`);
}

/** Checks one entry, and gives the position of its cause, which is always lower than its own. */
export function checkEntry(trace: Trace, position: number, name: string): number {
  const entry = trace[position];
  if (!isContainer(entry)) throw malformed(name, position, '', 'an object', entry);
  const { step, wave, job, parentStep } = entry;
  if (!isCount(step)) throw malformed(name, position, '.step', 'an integer from 0', step);
  if (!isCount(wave)) throw malformed(name, position, '.wave', 'an integer from 0', wave);
  checkJob(job, name, position, '.job');
  if (entry.duplicates !== undefined || entry.deferred !== undefined) checkUnrun(entry, name, position);

  const previous = position > 0 ? trace[position - 1] : undefined;
  if (previous && step <= previous.step) {
    throw malformed(name, position, '.step', `above the step before it (${describeValue(previous.step)})`, step);
  }
  if (previous && wave < previous.wave) {
    throw malformed(name, position, '.wave', `at least the wave before it (${describeValue(previous.wave)})`, wave);
  }

  if (parentStep === undefined) return NONE;
  if (!isCount(parentStep) || parentStep >= step) {
    throw malformed(name, position, '.parentStep', `a step earlier than ${step}, or absent for a seed`, parentStep);
  }
  const cause = findStep(trace, parentStep, position);
  if (cause === NONE) throw new TypeError(`${name}[${position}].parentStep is ${parentStep}, but that step is missing`);
  return cause;
}

function checkJob(job: SettlementJob | undefined, name: string, position: number, field: string): void {
  if (!isContainer(job)) throw malformed(name, position, field, 'an object', job);
  if (typeof job.kind !== 'string') throw malformed(name, position, `${field}.kind`, 'a string', job.kind);
  if (typeof job.key !== 'string') throw malformed(name, position, `${field}.key`, 'a string', job.key);
}

/** A duplicate's `parentStep` may name any step: a later one, or one that the list leaves out. */
function checkUnrun({ duplicates = [], deferred = [] }: Trace[number], name: string, position: number): void {
  if (!Array.isArray(duplicates)) throw malformed(name, position, '.duplicates', 'an array', duplicates);
  if (!Array.isArray(deferred)) throw malformed(name, position, '.deferred', 'an array', deferred);
  for (const [index, duplicate] of duplicates.entries()) {
    checkJob(duplicate?.job, name, position, `.duplicates[${index}].job`);
    const { parentStep = 0 } = duplicate;
    if (isCount(parentStep)) continue;
    throw malformed(name, position, `.duplicates[${index}].parentStep`, 'a step, or absent for a seed', parentStep);
  }
  for (const [index, job] of deferred.entries()) checkJob(job, name, position, `.deferred[${index}]`);
}

/** The position of a step, looking only before `end`. */
export function findStep(trace: Trace, step: number, end: number): number {
  let low = 0;
  let high = Math.min(step, end - 1);
  // The search starts at the top, which is the answer whenever no step was left out.
  for (let position = high; low <= high; position = (low + high) >>> 1) {
    const found = trace[position]?.step;
    if (found === step) return position;
    if (found !== undefined && found < step) low = position + 1;
    else high = position - 1;
  }
  return NONE;
}

function malformed(name: string, position: number, field: string, rule: string, value: unknown): TypeError {
  return new TypeError(mustBe(`${name}[${position}]${field}`, rule, value));
}
