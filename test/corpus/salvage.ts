// A dive to a wreck. Its bell must be cut free, slung and floated, and the diver must come up slowly, on one tank.
import { createRandom, randomInt, randomPick } from 'quiesce';
import { note, plant } from './planted.js';

const SEABED = 7;
const GEAR = ['bag', 'camera', 'net', 'saw', 'spear'];

export const salvage = plant({
  id: 'salvage',
  create: (seed) => ({
    minute: 0,
    diver: { depth: 0, air: 130, nitrogen: 0, health: 3, belt: [] as string[] },
    bell: { depth: SEABED, chains: 3, slung: false, lift: 0 },
    fish: ['grouper', 'eel', 'ray', 'wrasse'].map((kind, index) => ({ kind, depth: 2 * index + 1 })),
    album: [] as { kind: string; minute: number }[],
    takings: 0,
    slate: [] as string[],
    dice: createRandom(seed),
  }),
  isOver: ({ minute, diver, bell }) => minute >= 120 || diver.air <= 0 || diver.health <= 0 || bell.depth === 0,
  commands({ diver: { depth, belt }, bell }) {
    const commands = ['wait', ...(depth > 0 ? ['up'] : []), ...(depth < SEABED ? ['down'] : [])];
    if (depth > 0) commands.push(...belt.map((gear) => `use ${gear}`));
    else
      commands.push(
        ...GEAR.flatMap((gear) => (belt.includes(gear) ? `stow ${gear}` : belt.length < 3 ? `take ${gear}` : [])),
      );
    if (depth === bell.depth && bell.lift >= 2) commands.push('raise');
    return commands;
  },
  play(state, [command], fault) {
    const { diver, bell, dice } = state;
    const [verb, gear = ''] = command!.split(' ');
    const near = state.fish.find(({ depth }) => depth === diver.depth);
    state.minute++;
    if (verb === 'take') diver.belt.push(gear);
    else if (verb === 'stow') diver.belt = diver.belt.filter((held) => held !== gear);
    else if (verb === 'down') diver.depth++;
    else if (verb === 'up' || verb === 'raise') {
      diver.depth--;
      if (verb === 'raise') bell.depth--;
      if (diver.nitrogen > 8 + 8 * diver.depth) {
        diver.health--;
        note(state.slate, `${state.minute} min: joints ache at ${5 * diver.depth} m.`, 5);
      }
    } else if (gear === 'saw' && diver.depth === bell.depth) {
      if (bell.chains > 0 && randomInt(dice, 1, 6) > 1) bell.chains--;
      else if (bell.slung) Object.assign(bell, { slung: false, lift: 0 });
    } else if (gear === 'bag' && diver.depth === bell.depth && bell.chains === 0) {
      diver.air -= 3;
      // A third breath bursts the bag.
      if (bell.slung && ++bell.lift > 2) {
        Object.assign(bell, { slung: false, lift: 0 });
        diver.belt = diver.belt.filter((held) => held !== 'bag');
      } else bell.slung = true;
    } else if (near && gear === 'camera') state.album.push({ kind: near.kind, minute: state.minute });
    else if (near && (gear === 'net' || gear === 'spear')) state.takings += randomInt(dice, 2, 12);
    if (bell.depth === 0 && diver.health > 0) fault('the winch has no weight for the bell');
    // Left alone, or without its bag, the bell sinks.
    if (bell.depth > 0 && (diver.depth !== bell.depth || bell.lift < 2)) bell.depth = Math.min(SEABED, bell.depth + 1);
    if (diver.depth > 0) diver.air -= 1 + Math.floor(diver.depth / 3);
    diver.nitrogen = Math.round(8.5 * diver.nitrogen + 9 * diver.depth) / 10;
    for (const fish of state.fish)
      fish.depth = Math.max(1, Math.min(SEABED, fish.depth + randomPick(dice, [-1, 0, 1])));
  },
});
