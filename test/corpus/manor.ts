// A text adventure. Things are used on one another in order, and the player's hands hold only three.
import { createRandom, randomPick } from 'quiesce';
import { note, plant } from './planted.js';

const EXITS: Record<string, string[]> = {
  hall: ['kitchen', 'library', 'garden', 'landing'],
  kitchen: ['hall', 'cellar'],
  cellar: ['kitchen'],
  library: ['hall'],
  garden: ['hall', 'shed', 'well'],
  shed: ['garden'],
  well: ['garden'],
  landing: ['hall', 'bedroom', 'attic'],
  bedroom: ['landing'],
  attic: ['landing'],
};

/** What using a thing in a room does, once what it needs is done. */
const USES = [
  { thing: 'matches', room: 'cellar', needs: [], does: 'lit', gives: 'crowbar' },
  { thing: 'crowbar', room: 'shed', needs: [], does: 'forced', gives: 'rope' },
  { thing: 'rope', room: 'well', needs: [], does: 'climbed', gives: 'key' },
  { thing: 'key', room: 'bedroom', needs: [], does: 'unlocked', gives: 'letter' },
  { thing: 'book', room: 'attic', needs: ['unlocked'], does: 'read', gives: 'mirror' },
  { thing: 'letter', room: 'library', needs: ['read'], does: 'solved', gives: 'will' },
];

interface Action {
  verb: string;
  noun: string;
}

export const manor = plant({
  id: 'manor',
  create: (seed) => ({
    moves: 0,
    room: 'hall',
    carrying: [] as string[],
    lying: { matches: 'bedroom', book: 'library', spoon: 'kitchen', boot: 'garden', vase: 'hall' } as Record<
      string,
      string
    >,
    done: {} as Record<string, boolean>,
    ghost: 'attic',
    transcript: [] as string[],
    dice: createRandom(seed),
  }),
  isOver: ({ moves }) => moves >= 120,
  commands: ({ room, carrying, lying }): Action[] => [
    ...EXITS[room]!.map((noun) => ({ verb: 'go', noun })),
    ...Object.keys(lying).flatMap((noun) =>
      lying[noun] === room && carrying.length < 3 ? [{ verb: 'take', noun }] : [],
    ),
    ...carrying.flatMap((noun) => ['use', 'drop'].map((verb) => ({ verb, noun }))),
  ],
  play(state, [action], fault) {
    const { verb, noun } = action!;
    const { room, lying, done } = state;
    state.ghost = randomPick(state.dice, EXITS[state.ghost]!);
    note(state.transcript, `${++state.moves}> ${verb} ${noun}`, 10);
    if (verb === 'go') state.room = noun;
    else if (verb === 'take') {
      state.carrying.push(noun);
      delete lying[noun];
    } else if (verb === 'drop') {
      state.carrying = state.carrying.filter((thing) => thing !== noun);
      lying[noun] = room;
    } else {
      const use = USES.find((one) => one.thing === noun && one.room === room && !done[one.does]);
      if (!use?.needs.every((need) => done[need])) return;
      done[use.does] = true;
      lying[use.gives] = room;
      if (use.gives === 'will') fault('the will has no description');
    }
  },
});
