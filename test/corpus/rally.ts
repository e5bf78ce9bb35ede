// A race on a ring, with momentum and gusts, in fractions. Leaving the road ends it; the fault waits at the line.
import { createRandom, randomFloat } from 'quiesce';
import { DIRECTIONS, note, plant, STEPS } from './planted.js';

export const rally = plant({
  id: 'rally',
  create: (seed) => ({
    timeMs: 0,
    car: { position: { x: 16, y: 0.5 }, velocity: { x: 0, y: 0 }, fuel: 100, wrecked: false },
    quarter: 0,
    gust: 0,
    skids: [] as number[][],
    dice: createRandom(seed),
  }),
  isOver: ({ car, timeMs }) => car.wrecked || car.fuel <= 0 || timeMs >= 50_000,
  commands: () => [...DIRECTIONS, 'coast' as const],
  play(state, [command], fault) {
    const { car } = state;
    const { position, velocity } = car;
    const [dx, dy] = command === 'coast' ? [0, 0] : STEPS[command!];
    state.timeMs += 250;
    state.gust = (randomFloat(state.dice) - 0.5) / 10;
    car.fuel -= command === 'coast' ? 0.1 : 0.7;
    velocity.x = velocity.x * 0.9 + dx * 0.6 + state.gust;
    velocity.y = velocity.y * 0.9 + dy * 0.6;
    position.x += velocity.x;
    position.y += velocity.y;
    if (command !== 'coast') note(state.skids, [position.x, position.y], 4);
    const squared = position.x ** 2 + position.y ** 2;
    car.wrecked = squared < 13 ** 2 || squared > 19 ** 2;
    const quarter = position.y >= 0 ? (position.x >= 0 ? 0 : 1) : position.x < 0 ? 2 : 3;
    if (car.wrecked || quarter !== (state.quarter + 1) % 4) return;
    if (++state.quarter === 4) fault('the best lap is read before there is one');
  },
});
