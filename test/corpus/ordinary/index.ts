/** Games of ten genres, each with a mistake of the usual sort: no deep plan reaches it, only a rare coincidence. */
import type { PlantedGame } from '../planted.js';
import { armada } from './armada.js';
import { battler } from './battler.js';
import { crawl } from './crawl.js';
import { gems } from './gems.js';
import { hearts } from './hearts.js';
import { landlord } from './landlord.js';
import { poker } from './poker.js';
import { roads } from './roads.js';
import { shedding } from './shedding.js';
import { yacht } from './yacht.js';

export const ordinary: readonly PlantedGame[] = [
  armada,
  battler,
  crawl,
  gems,
  hearts,
  landlord,
  poker,
  roads,
  shedding,
  yacht,
];
