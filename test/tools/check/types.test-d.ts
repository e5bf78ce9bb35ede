import { checkGame, type CheckGameResult, type RandomState, type Replay } from 'quiesce';
import { expectTypeOf, it } from 'vitest';
import { highCard, type HighCardState } from '../../games/high-card.js';
import { ticTacToe } from '../../games/tic-tac-toe.js';

declare const pinned: Replay | undefined;
const config = { seats: ['a', 'b'], handSize: 3 };

it('takes a replay that may be missing', () => {
  expectTypeOf(checkGame(ticTacToe, { replay: undefined })).toEqualTypeOf<CheckGameResult>();
  checkGame(highCard, { config, replay: pinned });
  // @ts-expect-error Without the replay, there would be no config.
  checkGame(highCard, { replay: pinned });
});

it('gives changeSecrets the state, and takes one or nothing from it', () => {
  checkGame(highCard, {
    config,
    changeSecrets(state, seat, random) {
      expectTypeOf([state, seat, random] as const).toEqualTypeOf<readonly [HighCardState, string, RandomState]>();
    },
  });
  checkGame(highCard, { config, changeSecrets: (state) => ({ ...state }) });
  checkGame(highCard, { config, changeSecrets: (state: HighCardState, seat: 'a' | 'b') => void state.hands[seat] });
  // @ts-expect-error A part of the state is no state.
  checkGame(highCard, { config, changeSecrets: (state) => state.unplayed });
});

it('gives sometimes the state, and counts by its names', () => {
  const result = checkGame(highCard, { config, sometimes: { ends: (state) => state.unplayed.length === 0 } });
  expectTypeOf(result.sometimes).toEqualTypeOf<{ ends: number }>();
  // @ts-expect-error It must say whether the thing has happened.
  checkGame(highCard, { config, sometimes: { ends: () => {} } });
});

it('refuses a law that cannot be ignored, and a misspelt option', () => {
  checkGame(ticTacToe, { ignore: ['illegal_accepted', 'leaks_seed'], effort: 10 });
  // @ts-expect-error Only two laws can be.
  checkGame(ticTacToe, { ignore: ['threw'] });
  // @ts-expect-error It is `invariant`.
  checkGame(ticTacToe, { invariants: () => true });
});
