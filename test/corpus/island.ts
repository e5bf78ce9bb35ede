// Survival and crafting. Each tool unlocks the next material, and the castaway must keep eating.
import { createRandom, randomInt, randomPick } from 'quiesce';
import { plant } from './planted.js';

const PATHS: Record<string, string[]> = {
  camp: ['beach', 'forest'],
  beach: ['camp', 'reef'],
  reef: ['beach'],
  forest: ['camp', 'hills', 'swamp'],
  swamp: ['forest'],
  hills: ['forest', 'cave'],
  cave: ['hills'],
};
const YIELDS: Record<string, [item: string, tool?: string]> = {
  beach: ['shell'],
  reef: ['fish'],
  forest: ['wood'],
  swamp: ['reed', 'knife'],
  hills: ['stone'],
  cave: ['ore', 'pick'],
};
const RECIPES: Record<string, Record<string, number>> = {
  knife: { shell: 1, wood: 1 },
  rope: { reed: 2 },
  pick: { wood: 2, stone: 2, rope: 1 },
  necklace: { shell: 3 },
  nails: { ore: 2, wood: 1 },
  raft: { nails: 1, rope: 1, wood: 3 },
};

export const island = plant({
  id: 'island',
  create: (seed) => ({
    hour: 0,
    place: 'camp',
    hunger: 0,
    weather: 'sun',
    pack: {} as Record<string, number>,
    diary: [] as { hour: number; did: string }[],
    dice: createRandom(seed),
  }),
  isOver: ({ hour, hunger }) => hour >= 150 || hunger > 45,
  commands({ place, pack }) {
    const [item, tool] = YIELDS[place] ?? [];
    const affordable = Object.keys(RECIPES).filter((made) =>
      Object.entries(RECIPES[made]!).every(([part, count]) => (pack[part] ?? 0) >= count),
    );
    return [
      ...PATHS[place]!.map((to) => `go ${to}`),
      ...(item && (!tool || pack[tool]) && (pack[item] ?? 0) < 5 ? [`gather ${item}`] : []),
      ...(place === 'camp' ? affordable.map((made) => `craft ${made}`) : []),
      ...Object.keys(pack).flatMap((held) => (pack[held] ? [`${held === 'fish' ? 'eat' : 'drop'} ${held}`] : [])),
    ];
  },
  play(state, [command], fault) {
    const [verb, noun] = command!.split(' ') as [string, string];
    const { pack, dice } = state;
    state.hour++;
    state.hunger++;
    if (randomInt(dice, 1, 6) === 1) state.weather = randomPick(dice, ['sun', 'rain', 'wind', 'fog']);
    if (verb === 'go') state.place = noun;
    else pack[noun] = (pack[noun] ?? 0) + (verb === 'gather' || verb === 'craft' ? 1 : -1);
    if (verb === 'eat') state.hunger = 0;
    if (verb !== 'craft') return;
    for (const [part, count] of Object.entries(RECIPES[noun]!)) pack[part]! -= count;
    state.diary.push({ hour: state.hour, did: command! });
    if (noun === 'raft') fault('the ending was never written');
  },
});
