import { checkCount } from '../../base/guards.js';
import type { SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';
import { labelOf, type TraceLabelOptions } from './label.js';
import { checkTrace, NONE } from './structure.js';

/** Options of `formatTrace`. */
export interface FormatTraceOptions<Job extends SettlementJob = SettlementJob> extends TraceLabelOptions<Job> {
  /** The most jobs to show. One more line then counts those left out. Default: no limit. */
  maxLines?: number | undefined;
}

/** Deeper jobs name their cause instead of indenting, or a long chain's text would grow with its square. */
const MAX_DEPTH = 16;

/**
 * The trace as text: a line for each job, with its step number, under the job that caused it. Control characters
 * are spelled out, so it is safe to print.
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
  const { maxLines = Infinity } = options;
  if (maxLines !== Infinity) checkCount(maxLines, 'maxLines');
  const { firstEffect, nextSibling } = linkEffects(checkTrace(trace));

  const lines: string[] = [];
  const waiting = trace.length > 0 ? [{ position: 0, depth: 0, indent: '' }] : [];
  while (waiting.length > 0 && lines.length < maxLines) {
    const { position, depth, indent } = waiting.pop()!;
    const entry = trace[position]!;
    const sibling = nextSibling[position]!;
    const effect = firstEffect[position]!;
    const text = `#${entry.step} ${labelOf(entry, options)}`;

    let below = indent;
    if (depth === 0) lines.push(text);
    else if (depth > MAX_DEPTH) lines.push(`${indent}┆ ${text} (from #${entry.parentStep})`);
    else {
      lines.push(indent + (sibling === NONE ? '└─ ' : '├─ ') + text);
      below += sibling === NONE ? '   ' : '│  ';
    }
    if (sibling !== NONE) waiting.push({ position: sibling, depth, indent });
    if (effect !== NONE) waiting.push({ position: effect, depth: depth + 1, indent: below });
  }

  const omitted = trace.length - lines.length;
  if (omitted > 0) lines.push(`… ${omitted} more ${omitted === 1 ? 'step' : 'steps'}`);
  return lines.join('\n');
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
