import {
  alphaBetaBot,
  type AnyGame,
  type Bot,
  type BotStanding,
  checkGame,
  type CommandAnalysis,
  compareBots,
  type GameDefinition,
  mctsBot,
  playout,
  randomBot,
  type Replay,
  type SearchBot,
} from 'quiesce';
import { expectTypeOf, it } from 'vitest';
import {
  highCard,
  type HighCardConfig,
  type HighCardState,
  type HighCardView,
  imagineHands,
  type PlayCard,
} from '../../games/high-card.js';
import { ticTacToe } from '../../games/tic-tac-toe.js';

const config = { seats: ['a', 'b'], handSize: 3 };

it('infers a playout from the game', () => {
  const bots = { a: randomBot(), b: mctsBot(highCard, { imagine: imagineHands }) };
  expectTypeOf(bots.b).toEqualTypeOf<SearchBot<HighCardView, PlayCard>>();
  expectTypeOf(bots.b).toExtend<Bot<HighCardView, PlayCard>>();
  expectTypeOf(playout(highCard, { config, seed: 1, bots }).state).toEqualTypeOf<HighCardState>();
  expectTypeOf(playout(highCard, { config, seed: 1, bots, record: true }).replay).toEqualTypeOf<
    Replay<PlayCard, HighCardConfig>
  >();
  playout(highCard, { config, seed: 1, bots: ({ observation }) => ({ card: observation.hand[0]! }) });
  playout(ticTacToe, { seed: 1, bots: randomBot() });
});

it('keeps literal commands, and a seat type of the game', () => {
  const game = {} as GameDefinition<undefined, null, null, 'pass' | { lane: number }>;
  playout(game, { seed: 1, bots: () => 'pass' });
  playout(game, { seed: 1, bots: { north: () => 'pass' } });
  playout({} as AnyGame, { seed: 1, bots: randomBot() });
  void (<Command>(any: GameDefinition<undefined, null, null, Command>) => playout(any, { seed: 1, bots: randomBot() }));
  mctsBot(game, { imagine: (view, seat: 'north' | 'south') => ({ north: view, south: view })[seat] });
});

it('infers what alphaBetaBot evaluates and analyzes', () => {
  const bot = alphaBetaBot(ticTacToe, {
    imagine: (board) => board,
    evaluate: ({ moves }, seat: 'x' | 'o') => moves + seat.length,
  });
  expectTypeOf(bot.analyze).returns.toEqualTypeOf<CommandAnalysis<number>[]>();
  playout(ticTacToe, { seed: 1, bots: bot });
  // @ts-expect-error it has no random to imagine hands from
  alphaBetaBot(highCard, { imagine: imagineHands });
});

it('keeps the names of compared bots', () => {
  const bots = { any: randomBot(), search: mctsBot(highCard, { imagine: imagineHands }) };
  expectTypeOf(compareBots(highCard, { config, bots, games: 2 })).toEqualTypeOf<
    Record<'any' | 'search', BotStanding>
  >();
  compareBots(highCard, { config, games: 2, bots: { mine: ({ observation }) => ({ card: observation.hand[0]! }) } });
  // @ts-expect-error a number is no command of this game
  compareBots(highCard, { config, games: 2, bots: { mine: () => 3 } });
});

it('refuses what does not fit the game', () => {
  // @ts-expect-error the config is missing
  playout(highCard, { seed: 1, bots: randomBot() });
  // @ts-expect-error a number is no command of this game
  playout(highCard, { config, seed: 1, bots: () => 3 });
  // @ts-expect-error an observation is not a whole state
  mctsBot(highCard, { imagine: (view) => view });
  const hinted = {} as GameDefinition<undefined, null, null, { to: number }, { hint: string }>;
  // @ts-expect-error what it lists cannot be played
  playout(hinted, { seed: 1, bots: randomBot() });
});

it('types both forms of checkGame', () => {
  const { replay } = playout(highCard, { config, seed: 1, bots: randomBot(), record: true });
  checkGame(highCard, { config, invariant: (state) => expectTypeOf(state).toEqualTypeOf<HighCardState>() });
  // @ts-expect-error 0 would pass, since only false fails
  checkGame(highCard, { config, invariant: (state) => state.unplayed.length });
  checkGame(highCard, { replay, invariant: (state) => state.unplayed.length > 0 });
  checkGame(ticTacToe, {});
  checkGame(ticTacToe);
  // @ts-expect-error the config is missing
  checkGame(highCard, { games: 3 });
  // @ts-expect-error the options are missing
  checkGame(highCard);
});
