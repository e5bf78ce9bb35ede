import type { Row } from './suite.js';

/** Three significant digits, in the unit that suits. */
export function formatTime(milliseconds: number): string {
  const [scale, unit] = milliseconds >= 1 ? [1, 'ms'] : milliseconds >= 1e-3 ? [1e3, 'µs'] : [1e6, 'ns'];
  return `${Number((milliseconds * scale).toPrecision(3))} ${unit}`;
}

export function formatRatio(ratio: number): string {
  return `${Number(ratio.toPrecision(3))}x`;
}

/** A Markdown table, ready to paste into the docs. */
export function formatTable(rows: readonly Row[]): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const cells = [columns, ...rows.map((row) => columns.map((column) => String(row[column] ?? '')))];
  const widths = columns.map((_, column) => Math.max(3, ...cells.map((line) => line[column]!.length)));
  cells.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return cells.map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`).join('\n');
}
