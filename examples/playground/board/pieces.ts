/** The things that move, drawn in the same square as a tile. */
import { svg, type SVGTemplateResult } from 'lit-html';
import type { PieceKind } from '../../vault/board.js';
import type { Item, Unit } from '../../vault/world.js';
import { facing } from './tiles.js';

export const PIECE_ART: Record<PieceKind, SVGTemplateResult> = {
  thief: svg`<circle class="thief" r="14" /><rect class="mask" x="-12" y="-7" width="24" height="9" rx="4.5" />
    <circle class="glint" cx="-5" cy="-2.5" r="2.3" /><circle class="glint" cx="5" cy="-2.5" r="2.3" />`,
  guard: svg`<path class="guard" d="M0 -14l12 4v9q0 11 -12 16q-12 -5 -12 -16v-9z" />
    <path class="star" d="M0 -7l2 4.5l5 .5l-3.7 3.3l1.1 4.9l-4.4 -2.6l-4.4 2.6l1.1 -4.9l-3.7 -3.3l5 -.5z" />`,
  crate: svg`<path class="crate" d="M-14 -14h28v28h-28z" />
    <path class="crate" d="M-9 -9h18v18h-18zM-9 -9l18 18M9 -9l-18 18" />`,
  barrel: svg`<path class="barrel" d="M-9 -14h18q6 14 0 28h-18q-6 -14 0 -28zM-11 -7h22M-11 7h22" />`,
  rubble: svg`<path class="rubble" d="M-9 -4l3 -11l11 -1l6 9l-5 9h-11zM-17 14l-1 -10l8 -6l10 5l1 11zM2 15l-1 -11l8 -6l9 6l-1 11z" />`,
  relic: svg`<path class="relic" d="M-7 -9h14l6 7l-13 14l-13 -14zM-13 -2h26M-3 -9l-2 7l5 14l5 -14l-2 -7" />`,
  battery: svg`<path class="battery" d="M-7 -10h4v-3h6v3h4v23h-14z" /><path class="glint" d="M1.5 -6l-5.5 8.5h3.5l-1 6.5l5.5 -8.5h-3.5z" />`,
};

export function drawPiece(piece: Unit | Item): SVGTemplateResult {
  const art = PIECE_ART[piece.kind];
  switch (piece.kind) {
    case 'thief':
      return svg`<g class=${piece.id} opacity=${piece.hp > 0 ? 1 : 0.4}>${art}</g>
        ${piece.dizzy > 0 ? svg`<ellipse class="dizzy" cy="-15" rx="11" ry="3.5" />` : undefined}
        ${piece.holding && svg`<g transform="translate(11 10) scale(.65)">${PIECE_ART[piece.holding]}</g>`}`;
    case 'guard':
      return svg`<path class="gaze" d="M0 0l26 -14q5 14 0 28z" transform=${facing(piece.facing)} />${art}`;
    default:
      return art;
  }
}
