/** Games of many genres, each with a fault that takes a dozen right moves or more to reach. None gives any hint. */
import { dungeon } from './dungeon.js';
import { empire } from './empire.js';
import { fireworks } from './fireworks.js';
import { flags } from './flags.js';
import { golf } from './golf.js';
import { island } from './island.js';
import { kitchen } from './kitchen.js';
import { manor } from './manor.js';
import { market } from './market.js';
import type { PlantedGame } from './planted.js';
import { raid } from './raid.js';
import { rally } from './rally.js';
import { safe } from './safe.js';
import { salvage } from './salvage.js';
import { temple } from './temple.js';
import { tiles } from './tiles.js';
import { warehouse } from './warehouse.js';

/** Exploration was tuned on these. */
export const tuned: readonly PlantedGame[] = [
  dungeon,
  island,
  safe,
  warehouse,
  market,
  temple,
  empire,
  rally,
  manor,
  tiles,
  raid,
  flags,
];

/** Written after the tuning had stopped. Tune on them, and they no longer say how exploration does on a new game. */
export const heldOut: readonly PlantedGame[] = [golf, salvage, fireworks, kitchen];
