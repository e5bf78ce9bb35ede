import { createRandom, type GameDefinition, randomInt, type RandomState } from 'quiesce';

export interface PigView {
  goal: number;
  banked: { a: number; b: number };
  atStake: number;
  toMove: 'a' | 'b';
}

export interface PigState extends PigView {
  dice: RandomState;
}

const isWon = ({ banked, goal }: PigView): boolean => Math.max(banked.a, banked.b) >= goal;

/** Dice: roll to raise the stake, or hold to bank it. A one loses it. */
export const pig: GameDefinition<{ goal: number }, PigState, PigView, 'roll' | 'hold'> = {
  id: 'pig',
  version: '1',
  create: ({ goal }, seed) => ({ goal, banked: { a: 0, b: 0 }, atStake: 0, toMove: 'a', dice: createRandom(seed) }),
  seats: () => ['a', 'b'],
  participants: (state) => (isWon(state) ? [] : [state.toMove]),
  observe: ({ goal, banked, atStake, toMove }) => ({ goal, banked, atStake, toMove }),
  legalCommands: () => ['roll', 'hold'],
  isCommandLegal: (_state, _seat, command) => command === 'roll' || command === 'hold',
  resolveTurn(state, intents) {
    if (intents[0]!.command === 'hold') state.banked[state.toMove] += state.atStake;
    else {
      const roll = randomInt(state.dice, 1, 6);
      state.atStake += roll;
      if (roll > 1) return state;
    }
    state.atStake = 0;
    state.toMove = state.toMove === 'a' ? 'b' : 'a';
    return state;
  },
  scores({ banked, goal }) {
    const lead = Number(banked.a >= goal) - Number(banked.b >= goal);
    return { a: lead, b: -lead };
  },
};

export const imagineDice = (view: PigView, _seat: string, dice: RandomState): PigState => ({ ...view, dice });
