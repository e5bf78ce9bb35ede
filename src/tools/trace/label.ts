import { describeValue } from '../../base/describe.js';
import { assertFunction, assertKnownOptions } from '../../base/guards.js';
import { describeJob } from '../../settlement/describe.js';
import type { SettlementDuplicate, SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';

/** How `formatTrace` and `traceToMermaid` name a job. */
export interface TraceLabelOptions<Job extends SettlementJob = SettlementJob> {
  /**
   * Plain text for a job, which is escaped for you. For a rejected or deferred job, `entry` is the one that lists it.
   * Default: `kind:key`.
   */
  label?: ((job: Job, entry: SettlementTraceEntry<Job>) => string) | undefined;
}

/** `others` are the caller's options besides `label`. */
export function checkLabelOptions(options: { label?: unknown }, caller: string, ...others: string[]): void {
  assertKnownOptions(options, caller, ['label', ...others]);
  if (options.label !== undefined) assertFunction(options.label, 'label');
}

/** What would move the cursor, break the line or reorder it, and halves of surrogate pairs. Emoji stay whole. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** The label of an entry's job, or of one that it lists, on one line, with control characters spelled out. */
export function labelOf<Job extends SettlementJob>(
  entry: SettlementTraceEntry<Job>,
  { label }: TraceLabelOptions<Job>,
  job: Job = entry.job,
): string {
  const { step } = entry;
  const text: unknown = label ? label(job, entry) : `${job.kind}:${job.key}`;
  if (typeof text !== 'string') {
    throw new TypeError(`label must return a string, but gave ${describeValue(text)} for #${step} ${describeJob(job)}`);
  }
  return text.replace(UNPRINTABLE, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

/** Who handed over a duplicate. */
export function originOf({ parentStep }: SettlementDuplicate): string {
  return parentStep === undefined ? 'the seeds' : `#${parentStep}`;
}
