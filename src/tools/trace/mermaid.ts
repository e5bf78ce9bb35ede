import type { SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';
import { checkLabelOptions, labelOf, type TraceLabelOptions } from './label.js';
import { checkTrace, findStep, isNested, NONE } from './structure.js';

/**
 * All but letters, digits and mild punctuation, and then the plain words that Mermaid acts on even between quotes:
 * `direction LR`, `style` and `classDef` (which cost the line its last semicolon), `fa:fa-icon` and `www.` links.
 */
const MEANINGFUL = /[^\p{L}\p{N} :,.-]|d(?=irection)|s(?=tyle)|c(?=lassDef)|:(?=fa-)|w(?=ww\.)/gu;

/**
 * The trace as a Mermaid flowchart: a box of jobs for each wave, and an arrow from each cause to its effect, thick
 * for a nested job. From a full trace, the jobs that did not run are rounded, outside the waves, and joined by dots.
 */
export function traceToMermaid<Job extends SettlementJob>(
  trace: readonly SettlementTraceEntry<Job>[],
  options: TraceLabelOptions<Job> = {},
): string {
  checkLabelOptions(options, 'traceToMermaid');
  const causes = checkTrace(trace);
  const text = (entry: SettlementTraceEntry<Job>, job?: Job): string =>
    labelOf(entry, options, job).replace(MEANINGFUL, toEntity);

  const lines = ['flowchart LR'];
  for (const [position, entry] of trace.entries()) {
    const { step, wave } = entry;
    if (position === 0 || trace[position - 1]!.wave !== wave) lines.push(`  subgraph w${wave}["wave ${wave}"]`);
    lines.push(`    s${step}["#35;${step} ${text(entry)}"]`);
    if (trace[position + 1]?.wave !== wave) lines.push('  end');
  }
  // Arrows come last: one inside a subgraph would pull its cause into that wave.
  for (const [position, { step, parentStep }] of trace.entries()) {
    const arrow = isNested(trace, causes, position) ? '==>|nested|' : '-->';
    if (parentStep !== undefined) lines.push(`  s${parentStep} ${arrow} s${step}`);
  }

  for (const entry of trace) {
    const { step } = entry;
    entry.duplicates?.forEach(({ job, parentStep }, index) => {
      const node = `r${step}x${index}`;
      lines.push(`  ${node}(["duplicate ${text(entry, job)}"]) -.- s${step}`);
      const hasCause = parentStep !== undefined && findStep(trace, parentStep, trace.length) !== NONE;
      if (hasCause) lines.push(`  s${parentStep} -.-> ${node}`);
    });
    entry.deferred?.forEach((job, index) => {
      lines.push(`  s${step} -.-> d${step}x${index}(["deferred ${text(entry, job)}"])`);
    });
  }
  return lines.join('\n');
}

function toEntity(character: string): string {
  return `#${character.codePointAt(0)};`;
}
