/** The board in layers: tiles, beams, pieces, and on top the marks of the turn under review. */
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
const RULER = 18;

export function board(view: View, review: Review | undefined): TemplateResult {
  const grid = boardOf(view);
  const { tiles, lasers, width, height } = grid;
  const corner = -CELL / 2 - RULER;
  const piece = (each: Unit | Item): SVGTemplateResult =>
    svg`<g class="piece" style="transform:${place(grid, each.cell, 'px')}" data-piece=${'id' in each ? each.id : each.kind}
      data-at=${tileAt(grid, each.cell).name}>${drawPiece(each, view)}</g>`;
  // Keyed by level, so that pieces slide within one board but not from one board to the next.
  return html`${keyed(
    view.level,
    html`<svg
      class="board art ${review?.inspector.selected ? 'explaining' : ''}"
      viewBox="${corner} ${corner} ${width * CELL + RULER} ${height * CELL + RULER}"
      role="group"
      aria-label="The board"
    >
      ${rulers(grid)}
      <g class="tiles">
        ${tiles.map((tile) => svg`<g transform=${place(grid, tile.cell)} data-cell=${tile.name}>${drawTile(tile, isOn(view, tile.cell))}</g>`)}
      </g>
      ${lasers.map((laser) => beam(view, grid, laser))} ${view.items.map((item) => keyed(item.cell, piece(item)))}
      ${repeat(view.units, ({ id }) => id, piece)} ${review && marks(grid, review)}
    </svg>`,
  )}`;
}

function centre({ width }: Board, cell: number): [number, number] {
  return [(cell % width) * CELL, Math.floor(cell / width) * CELL];
}

function place(grid: Board, cell: number, unit = ''): string {
  const [x, y] = centre(grid, cell);
  return `translate(${x}${unit},${y}${unit})`;
}

/** Jobs are keyed by cell names, such as `c4`. */
function rulers({ tiles, width, height }: Board): SVGTemplateResult {
  const edge = -(CELL + RULER) / 2;
  return svg`<g class="rulers" aria-hidden="true">
    ${tiles.slice(0, width).map(({ name, cell }) => svg`<text x=${cell * CELL} y=${edge}>${name[0]}</text>`)}
    ${Array.from({ length: height }, (_, row) => svg`<text x=${edge} y=${row * CELL}>${row + 1}</text>`)}
  </g>`;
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
