// Two heroes fight a dragon at once. Its armour falls only to a soaked, then frozen, then struck hide; it has four.
import { createRandom, randomInt, randomPick } from 'quiesce';
import { note, plant } from './planted.js';

const SPELLS: Record<string, number> = { fire: 2, rain: 2, frost: 3, heal: 3, focus: 0 };

export const raid = plant({
  id: 'raid',
  seats: ['knight', 'mage'],
  create: (seed) => ({
    round: 0,
    party: [
      { name: 'knight', hp: 40, power: 0 },
      { name: 'mage', hp: 30, power: 6 },
    ],
    dragon: { hides: 4, effects: [] as { kind: string; turnsLeft: number }[], aim: 0 },
    damageDealt: 0,
    feed: [] as { round: number; text: string }[],
    dice: createRandom(seed),
  }),
  isOver: ({ round, party, dragon }) => round >= 60 || dragon.hides === 0 || party.some(({ hp }) => hp <= 0),
  commands: ({ party }, seat) =>
    seat === 'knight'
      ? ['slash', 'guard', 'taunt', 'wind up', ...(party[0]!.power > 0 ? ['smash'] : [])]
      : Object.keys(SPELLS).filter((spell) => SPELLS[spell]! <= party[1]!.power),
  play(state, [blow, spell], fault) {
    const { party, dragon, dice } = state;
    const [knight, mage] = [party[0]!, party[1]!];
    const is = (kind: string): boolean => dragon.effects.some((effect) => effect.kind === kind);
    state.round++;
    if (blow === 'smash' && is('frozen')) {
      dragon.effects = [];
      if (--dragon.hides === 0) fault('a dragon without armour divides by zero');
    }
    knight.power = Number(blow === 'wind up');
    mage.power = Math.min(8, mage.power + (spell === 'focus' ? 3 : -SPELLS[spell!]!));
    if (spell === 'heal') for (const hero of party) hero.hp = Math.min(40, hero.hp + 6);
    if (spell === 'fire') dragon.effects = [{ kind: 'burning', turnsLeft: 3 }];
    if (spell === 'rain') dragon.effects = [{ kind: 'soaked', turnsLeft: 3 }];
    if (spell === 'frost' && is('soaked')) dragon.effects = [{ kind: 'frozen', turnsLeft: 2 }];
    if (blow === 'slash' || is('burning')) state.damageDealt += randomInt(dice, 1, 8);
    const victim = party[blow === 'taunt' ? 0 : dragon.aim]!;
    const wound = is('frozen') ? 0 : randomInt(dice, 1, 5) >> Number(blow === 'guard');
    victim.hp -= wound;
    dragon.aim = randomPick(dice, [0, 1]);
    dragon.effects = dragon.effects.filter((effect) => --effect.turnsLeft > 0);
    note(state.feed, { round: state.round, text: `The ${victim.name} takes ${wound}.` }, 4);
  },
});
