import type { SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';
import { labelOf, type TraceLabelOptions } from './label.js';
import { checkTrace } from './structure.js';

/**
 * All but letters, digits and mild punctuation, and then the plain words that Mermaid acts on even between quotes:
 * `direction LR`, `style` and `classDef` (which cost the line its last semicolon), `fa:fa-icon` and `www.` links.
 */
const MEANINGFUL = /[^\p{L}\p{N} :,.-]|d(?=irection)|s(?=tyle)|c(?=lassDef)|:(?=fa-)|w(?=ww\.)/gu;

/** The trace as a Mermaid flowchart: a box of jobs for each wave, and an arrow from each cause to its effect. */
export function traceToMermaid<Job extends SettlementJob>(
  trace: readonly SettlementTraceEntry<Job>[],
  options: TraceLabelOptions<Job> = {},
): string {
  checkTrace(trace);
  const lines = ['flowchart LR'];
  for (const [position, entry] of trace.entries()) {
    const { step, wave } = entry;
    if (position === 0 || trace[position - 1]!.wave !== wave) lines.push(`  subgraph w${wave}["wave ${wave}"]`);
    lines.push(`    s${step}["#35;${step} ${labelOf(entry, options).replace(MEANINGFUL, toEntity)}"]`);
    if (trace[position + 1]?.wave !== wave) lines.push('  end');
  }
  // Arrows come last: one inside a subgraph would pull its cause into that wave.
  for (const { step, parentStep } of trace) if (parentStep !== undefined) lines.push(`  s${parentStep} --> s${step}`);
  return lines.join('\n');
}

function toEntity(character: string): string {
  return `#${character.codePointAt(0)};`;
}
