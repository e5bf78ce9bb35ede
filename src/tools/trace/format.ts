import { checkCount } from '../../base/guards.js';
import type { SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';
import { checkLabelOptions, labelOf, originOf, type TraceLabelOptions } from './label.js';
import { checkTrace, isNested, NONE } from './structure.js';

/** Options of `formatTrace`. */
export interface FormatTraceOptions<Job extends SettlementJob = SettlementJob> extends TraceLabelOptions<Job> {
  /** The most jobs to show, run or not. One more line then counts those left out. Default: no limit. */
  maxLines?: number | undefined;
}

/** Deeper jobs name their cause instead of indenting, or a long chain's text would grow with its square. */
const MAX_DEPTH = 16;

/**
 * The trace as text: a line for each job, with its step number, under the job that caused it. A nested job
 * is marked. Control characters are spelled out, so it is safe to print.
 *
 * From a full trace, each job's duplicates and what it deferred come first under it.
 *
 * ```text
 * #0 arrival:hero
 * ├─ #1 switch:plate
 * │  └─ #3 gate:east
 * └─ #2 trap:spikes
 * ```
 */
export function formatTrace<Job extends SettlementJob>(
  trace: readonly SettlementTraceEntry<Job>[],
  options: FormatTraceOptions<Job> = {},
): string {
  checkLabelOptions(options, 'formatTrace', 'maxLines');
  const { maxLines = Infinity } = options;
  if (maxLines !== Infinity) checkCount(maxLines, 'maxLines');
  const causes = checkTrace(trace);
  const { firstEffect, nextSibling } = linkEffects(causes);

  const lines: string[] = [];
  let shown = 0;
  const waiting = trace.length > 0 ? [{ position: 0, depth: 0, indent: '' }] : [];
  for (; waiting.length > 0 && lines.length < maxLines; shown++) {
    const { position, depth, indent } = waiting.pop()!;
    const entry = trace[position]!;
    const sibling = nextSibling[position]!;
    const effect = firstEffect[position]!;
    const cause = describeCause(entry, isNested(trace, causes, position), depth);
    lines.push(`${indent}${branch(depth, sibling === NONE)}#${entry.step} ${labelOf(entry, options)}${cause}`);

    const below = depth === 0 || depth > MAX_DEPTH ? indent : indent + (sibling === NONE ? '   ' : '│  ');
    const unrun = countUnrun(entry);
    for (let index = 0; index < unrun && lines.length < maxLines; index++) {
      lines.push(
        below + branch(depth + 1, effect === NONE && index === unrun - 1) + describeUnrun(entry, index, options),
      );
    }
    if (sibling !== NONE) waiting.push({ position: sibling, depth, indent });
    if (effect !== NONE) waiting.push({ position: effect, depth: depth + 1, indent: below });
  }

  const steps = trace.length - shown;
  const unrun = trace.reduce((sum, entry) => sum + countUnrun(entry), 0) - (lines.length - shown);
  const omitted = [];
  if (steps > 0) omitted.push(`${steps} more ${steps === 1 ? 'step' : 'steps'}`);
  if (unrun > 0) omitted.push(`${unrun} more that did not run`);
  if (omitted.length > 0) lines.push(`… ${omitted.join(', and ')}`);
  return lines.join('\n');
}

function branch(depth: number, isLast: boolean): string {
  if (depth === 0) return '';
  if (depth > MAX_DEPTH) return '┆ ';
  return isLast ? '└─ ' : '├─ ';
}

function describeCause({ parentStep }: SettlementTraceEntry, nested: boolean, depth: number): string {
  if (depth > MAX_DEPTH) return ` (${nested ? 'nested by' : 'from'} #${parentStep})`;
  return nested ? ' (nested)' : '';
}

function countUnrun({ duplicates, deferred }: SettlementTraceEntry): number {
  return (duplicates?.length ?? 0) + (deferred?.length ?? 0);
}

/** The index runs through the duplicates, and then the deferred jobs. */
function describeUnrun<Job extends SettlementJob>(
  entry: SettlementTraceEntry<Job>,
  index: number,
  options: TraceLabelOptions<Job>,
): string {
  const { duplicates = [], deferred = [] } = entry;
  const duplicate = duplicates[index];
  if (duplicate) return `duplicate ${labelOf(entry, options, duplicate.job)} (from ${originOf(duplicate)})`;
  return `deferred ${labelOf(entry, options, deferred[index - duplicates.length])}`;
}

/** Turns links to causes into links to effects, by position. The seeds are siblings, starting at position 0. */
function linkEffects(causes: readonly number[]): { firstEffect: number[]; nextSibling: number[] } {
  const firstEffect = new Array<number>(causes.length).fill(NONE);
  const nextSibling = new Array<number>(causes.length);
  let firstSeed = NONE;
  for (let position = causes.length - 1; position >= 0; position--) {
    const cause = causes[position]!;
    nextSibling[position] = cause === NONE ? firstSeed : firstEffect[cause]!;
    if (cause === NONE) firstSeed = position;
    else firstEffect[cause] = position;
  }
  return { firstEffect, nextSibling };
}
