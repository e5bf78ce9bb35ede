import { type Replay, solve } from 'quiesce';
import { expectTypeOf, it } from 'vitest';
import { hanoi } from '../../games/puzzles.js';
import { ticTacToe } from '../../games/tic-tac-toe.js';

it('infers from the game, and narrows by status', () => {
  const result = solve(hanoi, { config: 3, goal: ({ pegs }) => pegs.length === 0, key: ({ pegs }) => pegs });
  if (result.status === 'solved') {
    expectTypeOf(result.replay).toEqualTypeOf<Replay<{ from: number; to: number }, number>>();
  } else expectTypeOf(result).not.toHaveProperty('replay');
  solve(ticTacToe, { goal: ({ winner }) => winner === 2 });
  // @ts-expect-error the config is missing
  solve(hanoi, { goal: () => true });
  // @ts-expect-error a goal is true or false
  solve(ticTacToe, { goal: ({ winner }) => winner });
});
