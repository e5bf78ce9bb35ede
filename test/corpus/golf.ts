// Six holes of golf in a shifting wind. Anyone gets round, but it takes the right club all the way to end under par.
import { createRandom, randomInt } from 'quiesce';
import { note, plant } from './planted.js';

/** In yards from the tee. A hazard includes both its ends. */
const HOLES: { par: number; length: number; water?: [number, number]; sand?: [number, number] }[] = [
  { par: 4, length: 370, sand: [215, 250] },
  { par: 3, length: 160, water: [60, 135] },
  { par: 5, length: 520, water: [400, 450], sand: [545, 570] },
  { par: 4, length: 410, sand: [340, 385] },
  { par: 3, length: 125, water: [145, 260] },
  { par: 5, length: 490, water: [205, 255], sand: [430, 465] },
];
const CLUBS: Record<string, number> = { driver: 240, wood: 200, iron: 160, wedge: 60, putter: 12 };
const SWINGS: Record<string, number> = { full: 1, easy: 0.75, half: 0.5, tap: 0.25 };

const teeUp = () => ({ at: 0, lie: 'tee', strokes: 0 });

export const golf = plant({
  id: 'golf',
  create: (seed) => ({
    ball: teeUp(),
    wind: 0,
    card: [] as { par: number; strokes: number }[],
    stats: { longest: 0, putts: 0, ballsLost: 0 },
    commentary: [] as string[],
    dice: createRandom(seed),
  }),
  isOver: ({ card }) => card.length === HOLES.length,
  commands: ({ ball }) =>
    Object.keys(CLUBS)
      .filter((club) => club !== 'driver' || ball.lie === 'tee')
      .flatMap((club) => Object.keys(SWINGS).map((swing) => ({ club, swing }))),
  play(state, [shot], fault) {
    const { ball, card, stats, dice } = state;
    const { club, swing } = shot!;
    const { par, length, water, sand } = HOLES[card.length]!;
    const carry = CLUBS[club]! * SWINGS[swing]! * (ball.lie === 'sand' && club !== 'wedge' ? 0.5 : 1);
    const yards = Math.round((carry * (100 + state.wind + randomInt(dice, -3, 3))) / 100);
    const at = ball.at + Math.sign(length - ball.at) * yards;
    const isIn = (hazard?: [number, number]): boolean => hazard !== undefined && at >= hazard[0] && at <= hazard[1];
    const left = Math.abs(length - at);
    const isHoled = left <= (club === 'putter' ? 2 : 0);
    ball.strokes++;
    stats.longest = Math.max(stats.longest, yards);
    if (club === 'putter') stats.putts++;
    if (isIn(water) || at > length + 60) {
      ball.strokes++;
      stats.ballsLost++;
    } else Object.assign(ball, { at, lie: isIn(sand) ? 'sand' : left <= 15 ? 'green' : 'fairway' });
    state.wind = Math.max(-8, Math.min(8, state.wind + randomInt(dice, -2, 2)));
    note(state.commentary, `Hole ${card.length + 1}: ${yards} yards with the ${club}.`, 4);
    if (!isHoled && ball.strokes < par + 4) return;
    card.push({ par, strokes: Math.min(ball.strokes, par + 4) });
    state.ball = teeUp();
    const toPar = card.reduce((sum, hole) => sum + hole.strokes - hole.par, 0);
    if (card.length === HOLES.length && toPar < 0) fault('the leaderboard keeps scores unsigned');
  },
});
