/** The fixed things on a board. Each is drawn in a square from -20 to 20; one with a direction faces east. */
import { svg, type SVGTemplateResult } from 'lit-html';
import { ARROWS, DIRECTIONS, isWall, type Direction, type Tile, type TileKind } from '../../vault/board.js';

const FLOOR = svg`<rect class="floor" x="-20" y="-20" width="40" height="40" />`;
const WALL = svg`<rect class="wall" x="-20.3" y="-20.3" width="40.6" height="40.6" />`;
const BELT = svg`<rect class="belt" x="-20" y="-15" width="40" height="30" />
  <path class="tread" d="M-13 -6l6 6l-6 6M7 -6l6 6l-6 6" />`;

const ART: Record<TileKind, SVGTemplateResult | undefined> = {
  floor: undefined,
  belt: undefined,
  wall: svg`<path class="mortar" d="M-20 -10h40M-20 10h40M-10 -10v20M10 -20v10M10 10v10" />`,
  bars: svg`<path class="bars" d="M-12 -16v32M-4 -16v32M4 -16v32M12 -16v32M-16 -10h32M-16 10h32" />`,
  gas: svg`<g class="gas"><circle cx="-6" cy="4" r="12" /><circle cx="7" cy="-5" r="11" /><circle cx="9" cy="10" r="7" /></g>`,
  plate: svg`<rect class="wired" x="-16" y="-16" width="32" height="32" rx="6" />
    <rect class="live" x="-9" y="-9" width="18" height="18" rx="3" />`,
  switch: svg`<rect class="wired" x="-13" y="5" width="26" height="10" rx="4" />
    <g class="lever"><path class="wired" d="M0 8V-8" /><circle class="live" cy="-10" r="4.5" /></g>`,
  plug: svg`<circle class="wired" r="15" /><path class="live" d="M3 -11l-9 13h5l-2 9l9 -13h-5z" />`,
  eye: svg`<path class="wired" d="M-16 0q16 -20 32 0q-16 20 -32 0z" /><circle class="live" r="5" />`,
  laser: svg`<rect class="wired" x="-10" y="-10" width="20" height="20" rx="5" />
    <path class="live" d="M10 -5h9v10h-9z" /><circle class="lamp" r="4" />`,
  gate: svg`<g class="leaf"><rect class="wired" x="-18" y="-18" width="36" height="36" rx="3" />
      <path class="wired" d="M-9 -18v36M0 -18v36M9 -18v36" /></g>
    <path class="posts" d="M-18 -10v-8h8M10 -18h8v8M18 10v8h-8M-10 18h-8v-8" />`,
  door: svg`<g class="leaf"><rect class="steel" x="-18" y="-18" width="36" height="36" rx="3" />
      <circle class="wheel" r="8" /><path class="wheel" d="M-12 0h24M0 -12v24" /></g>
    <path class="posts" d="M-18 -10v-8h8M10 -18h8v8M18 10v8h-8M-10 18h-8v-8" />`,
  teleport: svg`<circle class="portal" r="15" stroke-dasharray="7 4.8" /><circle class="portal" r="8" />`,
  chute: svg`<circle class="chute" r="15" /><path class="gilt" d="M-6 -6l6 5l6 -5M-6 2l6 5l6 -5" />`,
  exit: svg`<rect class="wired" x="-16" y="-16" width="32" height="32" rx="8" stroke-dasharray="4 4" />
    <path class="live" d="M-5 10V-10l13 5.5l-13 5.5" />`,
};

export function facing(direction: Direction | undefined): string {
  return `rotate(${90 * (DIRECTIONS.indexOf(direction ?? 'east') - 1)})`;
}

/** A tile's tag sets its colour, so that a plate matches its gate and an exit its thief. */
export function drawTile(tile: Tile, on: boolean): SVGTemplateResult {
  const { kind, tag, token, belt } = tile;
  return svg`${isWall(tile) ? WALL : FLOOR} ${belt && svg`<g transform=${facing(belt)}>${BELT}</g>`}
    <g data-kind=${kind} data-tag=${tag} ?data-on=${on} transform=${facing(kind === 'laser' ? ARROWS[token[0]!] : undefined)}>
      ${ART[kind]}
    </g>`;
}
