import type { SettlementTraceEntry } from 'quiesce';

/** An entry's place in the graph: a column for each wave, and within it the order in which jobs ran. */
export interface JobNode {
  entry: SettlementTraceEntry;
  position: number;
  column: number;
  row: number;
  cause: JobNode | undefined;
  firstEffect: JobNode | undefined;
}

export interface Layout {
  nodes: JobNode[];
  columns: JobNode[][];
  byStep: Map<number, JobNode>;
  rows: number;
}

export function layOut(trace: readonly SettlementTraceEntry[]): Layout {
  const layout: Layout = { nodes: [], columns: [], byStep: new Map(), rows: 0 };
  const { nodes, columns, byStep } = layout;
  for (const [position, entry] of trace.entries()) {
    if (entry.wave !== trace[position - 1]?.wave) columns.push([]);
    const wave = columns.at(-1)!;
    const cause = entry.parentStep === undefined ? undefined : byStep.get(entry.parentStep);
    const node = { entry, position, column: columns.length - 1, row: wave.length, cause, firstEffect: undefined };
    if (cause) cause.firstEffect ??= node;
    nodes.push(node);
    byStep.set(entry.step, node);
    layout.rows = Math.max(layout.rows, wave.push(node));
  }
  return layout;
}
