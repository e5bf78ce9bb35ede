// A dice game with a score sheet. Five of a kind with no box left is a joker, whose bonus is looked up one place too far.
import { createRandom, randomInt, type RandomState } from 'quiesce';
import { plant, sum, upTo } from '../planted.js';

const BOXES = ['ones', 'twos', 'threes', 'fours', 'fives', 'sixes', 'triple', 'house', 'run', 'chance', 'yacht'];

const rollAll = (dice: RandomState): number[] => upTo(5).map(() => randomInt(dice, 1, 6));

function scoreOf(box: string, faces: number[]): number {
  const counts = upTo(6).map((face) => faces.filter((one) => one === face + 1).length);
  const face = BOXES.indexOf(box);
  if (face < 6) return counts[face]! * (face + 1);
  if (box === 'house') return counts.includes(3) && counts.includes(2) ? 25 : 0;
  if (box === 'run') return counts.join('').includes('11111') ? 40 : 0;
  if (box === 'yacht') return counts.includes(5) ? 50 : 0;
  return box === 'chance' || Math.max(...counts) >= 3 ? sum(faces) : 0;
}

export const yacht = plant({
  id: 'yacht',
  create(seed) {
    const dice = createRandom(seed);
    const sheet: Record<string, number> = {};
    return { faces: rollAll(dice), rolls: 1, sheet, bonuses: [0, 0, 0, 0, 0, 0], dice };
  },
  isOver: ({ sheet }) => Object.keys(sheet).length === BOXES.length,
  commands: ({ sheet, rolls, faces }): ({ box: string } | { keep: number })[] => [
    ...BOXES.filter((box) => !(box in sheet)).map((box) => ({ box })),
    ...(rolls < 2 ? [...new Set(faces)].map((keep) => ({ keep })) : []),
  ],
  play(state, [command]) {
    const { faces, sheet, dice } = state;
    if ('keep' in command!) {
      state.faces = faces.map((face) => (face === command.keep ? face : randomInt(dice, 1, 6)));
      state.rolls++;
      return;
    }
    const isJoker = 'yacht' in sheet && BOXES[faces[0]! - 1]! in sheet && scoreOf('yacht', faces) > 0;
    if (isJoker) state.bonuses[faces[0]! - Number(state.fixed)]! += 100;
    sheet[command!.box] = scoreOf(command!.box, faces);
    state.faces = rollAll(dice);
    state.rolls = 1;
  },
});
