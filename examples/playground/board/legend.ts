import { html, type SVGTemplateResult, type TemplateResult } from 'lit-html';
import { boardOf } from '../../vault/board.js';
import type { View } from '../../vault/world.js';
import { PIECE_ART } from './pieces.js';
import { drawTile } from './tiles.js';

/** One of each thing that this level has. */
export function boardLegend(view: View): TemplateResult {
  const art = new Map<string, SVGTemplateResult>();
  const { tiles } = boardOf(view);
  for (const { startsWith: kind } of tiles) if (kind) art.set(kind, PIECE_ART[kind]);
  for (const tile of tiles) {
    if (tile.kind !== 'floor' && tile.kind !== 'wall' && !art.has(tile.kind)) art.set(tile.kind, drawTile(tile, false));
  }
  const item = ([name, drawing]: [string, SVGTemplateResult]): TemplateResult =>
    html`<li><svg class="art" viewBox="-20 -20 40 40" aria-hidden="true">${drawing}</svg>${name}</li>`;
  return html`<ul class="legend board-legend" aria-label="On the board">
    ${[...art].map(item)}
  </ul>`;
}
