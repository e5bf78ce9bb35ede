export { auditTrace, type TraceFinding } from './audit.js';
export { diffTraces, type TraceDifference } from './diff.js';
export { explainStep } from './explain.js';
export { formatTrace, type FormatTraceOptions } from './format.js';
export type { TraceLabelOptions } from './label.js';
export { traceToMermaid } from './mermaid.js';
export { observeTrace } from './observe.js';
