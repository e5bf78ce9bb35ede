import { describeValue } from '../../base/describe.js';
import { isCount } from '../../base/guards.js';
import type { SettlementJob, SettlementTraceEntry } from '../../settlement/types.js';
import { checkEntry, checkIsList, findStep, NONE } from './structure.js';

/**
 * Why a step ran: the entries from its seed down to the step itself. The chain is a trace too, so the other tools
 * take it. Only the chain is read, however long the trace. Throws a `RangeError` if there is no such step.
 */
export function explainStep<Job extends SettlementJob>(
  trace: readonly SettlementTraceEntry<Job>[],
  step: number,
): SettlementTraceEntry<Job>[] {
  checkIsList(trace, 'trace');
  let position = isCount(step) ? findStep(trace, step, trace.length) : NONE;
  if (position === NONE) {
    const extent = trace.length > 0 ? `its last is ${describeValue(trace.at(-1)?.step)}` : 'it is empty';
    throw new RangeError(`the trace has no step ${describeValue(step)}; ${extent}`);
  }
  const chain: SettlementTraceEntry<Job>[] = [];
  for (; position !== NONE; position = checkEntry(trace, position, 'trace')) chain.push(trace[position]!);
  return chain.reverse();
}
