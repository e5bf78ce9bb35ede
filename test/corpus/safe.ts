// A lock of sixteen pins, which all drop at a wrong pick. It has a generator of its own, as a plain number.
import { note, plant } from './planted.js';

const next = (number: number): number => (Math.imul(number, 1103515245) + 12345) >>> 1;

export const safe = plant({
  id: 'safe',
  create(seed) {
    let rng = seed % 2 ** 31;
    const pins = Array.from({ length: 16 }, () => ((rng = next(rng)) >> 12) % 6);
    return { pins, set: 0, tries: 0, noise: 0, patrol: 0, recent: [] as number[], rng };
  },
  isOver: ({ tries, set }) => tries >= 120 || set === 16,
  commands: () => [0, 1, 2, 3, 4, 5].map((depth) => ({ depth })),
  play(state, [command], fault) {
    const { depth } = command!;
    state.tries++;
    state.rng = next(state.rng);
    state.noise = state.noise * 0.8 + ((state.rng >> 8) % 100) / 100;
    state.patrol = (state.patrol + 1) % 14;
    note(state.recent, depth, 8);
    state.set = state.pins[state.set] === depth ? state.set + 1 : 0;
    if (state.set === 16) fault('the pin after the last is read');
  },
});
