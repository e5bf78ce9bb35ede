import {
  type Agent,
  type AgentStanding,
  type Bot,
  compareAgents,
  mctsBot,
  playSeat,
  randomBot,
  type Replay,
  type SessionResult,
  type Transport,
} from 'quiesce';
import { expectTypeOf, it } from 'vitest';
import { highCard, type HighCardConfig, type HighCardView, imagineHands, type PlayCard } from '../games/high-card.js';
import { pig, type PigView } from '../games/pig.js';

declare const seat: Transport<PigView, 'roll' | 'hold'>;

it('takes every bot for an agent', () => {
  expectTypeOf<Bot<HighCardView, PlayCard>>().toExtend<Agent<HighCardView, PlayCard>>();
});

it('infers a seat’s agent from its transport', () => {
  expectTypeOf(playSeat(seat, randomBot())).resolves.toEqualTypeOf<SessionResult<PigView, 'roll' | 'hold'>>();
  void playSeat(seat, async ({ history }) => (history[0]?.atStake ? 'hold' : 'roll'), { fallback: () => 'hold' });
  void playSeat(seat, ({ signal }) => (expectTypeOf(signal).toEqualTypeOf<AbortSignal>(), 'roll'));
  const tagged = {} as Transport<PigView, { type: 'pass' } | { type: 'say'; word: string }>;
  void playSeat(tagged, async () => ({ type: 'pass' }), { fallback: () => ({ type: 'pass' }) });
  // @ts-expect-error: no such command
  void playSeat(seat, async () => 'fold');
  // @ts-expect-error: history is read-only
  void playSeat(seat, ({ history }) => (history.pop(), 'roll'));
});

it('infers a comparison from the game, and its standings from the names', async () => {
  const standings = await compareAgents(highCard, {
    config: { seats: ['a', 'b'], handSize: 3 },
    agents: {
      search: mctsBot(highCard, { imagine: imagineHands }),
      model: async ({ observation }) => ({ card: observation.hand[0]! }),
    },
    games: 2,
    fallback: randomBot(),
    onGame: ({ replay }) => expectTypeOf(replay).toEqualTypeOf<Replay<PlayCard, HighCardConfig>>(),
  });
  expectTypeOf(standings).toEqualTypeOf<Record<'search' | 'model', AgentStanding>>();
  void compareAgents(pig, {
    config: { goal: 5 },
    agents: { timid: () => Promise.resolve('hold'), bold: () => 'roll' },
    games: 2,
  });
  // @ts-expect-error: the game needs a config
  void compareAgents(pig, { agents: { random: randomBot() }, games: 2 });
  // @ts-expect-error: no such command
  void compareAgents(pig, { config: { goal: 5 }, agents: { wrong: async () => 'fold' }, games: 2 });
});
