// Two realms take turns. The wonder needs five technologies, a quarry and savings, and there is much else to spend on.
import { createRandom, randomInt } from 'quiesce';
import { plant } from './planted.js';

const TECHS: Record<string, [cost: number, ...needs: string[]]> = {
  pottery: [4],
  mining: [4],
  archery: [4],
  writing: [8, 'pottery'],
  masonry: [8, 'mining'],
  riding: [8, 'archery'],
  geometry: [14, 'writing', 'masonry'],
};
const BUILDINGS: Record<string, [cost: number, tech?: string]> = {
  farm: [5],
  library: [10, 'writing'],
  quarry: [10, 'masonry'],
  wonder: [30, 'geometry'],
};

interface Order {
  type: string;
  what?: string;
}

const found = () => ({
  gold: 3,
  science: 0,
  army: 0,
  mood: 50,
  techs: [] as string[],
  built: [] as { kind: string; year: number }[],
});

export const empire = plant({
  id: 'empire',
  seats: ['east', 'west'],
  create: (seed) => ({ year: 0, realms: [found(), found()], annals: [] as string[], dice: createRandom(seed) }),
  isOver: ({ year }) => year >= 110,
  toMove: ({ year }) => (year % 2 === 0 ? 'east' : 'west'),
  commands({ realms, year }): Order[] {
    const { gold, science, techs, built, army } = realms[year % 2]!;
    const has = (what: string): boolean => built.some(({ kind }) => kind === what);
    const orders: Order[] = [{ type: 'tax' }, { type: 'study' }, { type: 'feast' }];
    if (gold >= 2) orders.push({ type: 'recruit' });
    if (army > 0) orders.push({ type: 'raid' });
    for (const [what, [cost, ...needs]] of Object.entries(TECHS)) {
      if (science >= cost && !techs.includes(what) && needs.every((need) => techs.includes(need)))
        orders.push({ type: 'learn', what });
    }
    for (const [what, [cost, tech]] of Object.entries(BUILDINGS)) {
      if (gold >= cost && !has(what) && (!tech || techs.includes(tech)) && (what !== 'wonder' || has('quarry')))
        orders.push({ type: 'build', what });
    }
    return orders;
  },
  play(state, [order], fault) {
    const { type, what = '' } = order!;
    const realm = state.realms[state.year % 2]!;
    const rival = state.realms[++state.year % 2]!;
    realm.mood += randomInt(state.dice, -3, 3);
    if (type === 'tax') realm.gold += 3 + realm.built.length;
    else if (type === 'study') realm.science += realm.built.some(({ kind }) => kind === 'library') ? 5 : 3;
    else if (type === 'feast') Object.assign(realm, { gold: realm.gold >> 1, mood: realm.mood + 5 });
    else if (type === 'recruit') Object.assign(realm, { gold: realm.gold - 2, army: realm.army + 1 });
    else if (type === 'raid') {
      realm.army--;
      rival.gold = Math.max(0, rival.gold - randomInt(state.dice, 0, 4));
    } else {
      state.annals.push(`In year ${state.year}, ${what}.`);
      if (type === 'learn')
        Object.assign(realm, { science: realm.science - TECHS[what]![0], techs: [...realm.techs, what] });
      else
        Object.assign(realm, {
          gold: realm.gold - BUILDINGS[what]![0],
          built: [...realm.built, { kind: what, year: state.year }],
        });
      if (what === 'wonder') fault('the wonder has no upkeep entry');
    }
  },
});
