/**
 * The board in layers: tiles, beams, pieces, and on top the marks of the turn under review. Its text is outside the
 * drawing, so that it keeps its size when the board shrinks.
 */
import { html, svg, type SVGTemplateResult, type TemplateResult } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import { repeat } from 'lit-html/directives/repeat.js';
import { boardOf, tileAt, type Board, type Laser } from '../../vault/board.js';
import { reachOf } from '../../vault/rules/lasers.js';
import type { Item, Unit, View } from '../../vault/world.js';
import { isOn, type Review } from '../play/review.js';
import { drawPiece } from './pieces.js';
import { drawTile, facing } from './tiles.js';

const CELL = 40;

export function board(view: View, review: Review | undefined): TemplateResult {
  const grid = boardOf(view);
  const { tiles, lasers, width, height } = grid;
  const piece = (each: Unit | Item): SVGTemplateResult =>
    svg`<g class="piece" style="transform:${place(grid, each.cell, 'px')}" data-piece=${'id' in each ? each.id : each.kind}
      data-at=${tileAt(grid, each.cell).name}>${drawPiece(each)}</g>`;
  const drawing = html`<svg
    class="art ${review?.inspector.selected ? 'explaining' : ''}"
    viewBox="${-CELL / 2} ${-CELL / 2} ${width * CELL} ${height * CELL}"
    role="group"
    aria-label="The board"
  >
    <g class="tiles">
      ${tiles.map((tile) => svg`<g transform=${place(grid, tile.cell)} data-cell=${tile.name}>${drawTile(tile, isOn(view, tile.cell))}</g>`)}
    </g>
    ${lasers.map((laser) => beam(view, grid, laser))} ${view.items.map((item) => keyed(item.cell, piece(item)))}
    ${repeat(view.units, ({ id }) => id, piece)} ${review && marks(grid, review)}
  </svg>`;
  // Keyed by level, so that pieces slide within one board but not from one board to the next.
  return html`<div class="board" style="--columns:${width};--rows:${height}">
    <div class="grid">
      ${rulers(grid)} ${keyed(view.level, drawing)} ${view.units.map((unit) => fuse(view, grid, unit))}
    </div>
  </div>`;
}

function centre({ width }: Board, cell: number): [number, number] {
  return [(cell % width) * CELL, Math.floor(cell / width) * CELL];
}

function place(grid: Board, cell: number, unit = ''): string {
  const [x, y] = centre(grid, cell);
  return `translate(${x}${unit},${y}${unit})`;
}

/** Jobs are keyed by cell names, such as `c4`. */
function rulers({ tiles, width, height }: Board): TemplateResult[] {
  const label = (text: unknown, row: number, column: number): TemplateResult =>
    html`<span aria-hidden="true" style="grid-area:${row}/${column}">${text}</span>`;
  return [
    ...tiles.slice(0, width).map(({ name, cell }) => label(name[0], 1, cell + 2)),
    ...Array.from({ length: height }, (_, row) => label(row + 1, row + 2, 1)),
  ];
}

function fuse({ fuses }: View, { width }: Board, { id, cell }: Unit): TemplateResult | undefined {
  const lit = fuses.find(({ key }) => key === id);
  const area = `${Math.floor(cell / width) + 2}/${(cell % width) + 2}`;
  return lit && html`<b class="fuse" style="grid-area:${area}">${lit.turns}</b>`;
}

function beam(world: View, grid: Board, laser: Laser): SVGTemplateResult | undefined {
  const reach = reachOf({ world, board: grid }, laser);
  if (reach < 0) return undefined;
  return svg`<path class="beam" d="M${CELL / 2} 0h${reach * CELL + 4}" transform="${place(grid, laser.cell)} ${facing(laser.direction)}" />`;
}

function marks(grid: Board, review: Review): SVGTemplateResult {
  const { chainCells, selectedCells } = review;
  const mark = (cell: number): SVGTemplateResult => {
    const { name, kind } = tileAt(grid, cell);
    const light = selectedCells.includes(cell) ? 'selected' : chainCells.includes(cell) ? 'lit' : '';
    const pressEnter = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      review.selectCell(cell);
    };
    return svg`<g class="mark ${light}" transform=${place(grid, cell)} role="button" tabindex="0" aria-label="Explain ${kind} ${name}"
      @click=${() => review.selectCell(cell)} @keydown=${pressEnter}>
      <rect x="-19" y="-19" width="38" height="38" rx="6" /><circle cx="-13" cy="-13" r="3" />
    </g>`;
  };
  return svg`<polyline class="thread" points=${chainCells
    .map((cell) =>
      centre(grid, cell)
        .map((at) => at - 13)
        .join(),
    )
    .join(' ')} />
    ${[...review.stepsByCell.keys()].map(mark)}`;
}
