// A deck-builder for two. It takes a well-built deck and a long chain of actions to have sixteen coins at once.
import { createRandom, type RandomState, shuffle } from 'quiesce';
import { note, plant } from './planted.js';

const CARDS: Record<string, { cost: number; coins?: number; draws?: number; actions?: number }> = {
  curse: { cost: 0 },
  copper: { cost: 0, coins: 1 },
  estate: { cost: 2 },
  silver: { cost: 3, coins: 2 },
  village: { cost: 3, draws: 1, actions: 2 },
  smithy: { cost: 4, draws: 3, actions: 0 },
  duchy: { cost: 5 },
  gold: { cost: 6, coins: 3 },
};

interface Player {
  deck: string[];
  hand: string[];
  discard: string[];
}

function draw(player: Player, count: number, dice: RandomState): void {
  for (let left = count; left > 0; left--) {
    if (player.deck.length === 0) player.deck = shuffle(dice, player.discard.splice(0));
    player.hand.push(...player.deck.splice(0, 1));
  }
}

const coinsOf = ({ hand }: Player): number => hand.reduce((sum, card) => sum + (CARDS[card]!.coins ?? 0), 0);

export const market = plant({
  id: 'market',
  seats: ['ann', 'bob'],
  create(seed) {
    const dice = createRandom(seed);
    const players = [0, 1].map((): Player => {
      const discard = Array.from({ length: 10 }, (_, index) => (index < 7 ? 'copper' : 'estate'));
      return { deck: [], hand: [], discard };
    });
    for (const player of players) draw(player, 5, dice);
    return {
      round: 0,
      players,
      actions: 1,
      coins: coinsOf(players[0]!),
      inPlay: [] as string[],
      log: [] as string[],
      dice,
    };
  },
  isOver: ({ round }) => round >= 60,
  toMove: ({ round }) => (round % 2 === 0 ? 'ann' : 'bob'),
  commands: ({ players, round, actions, coins }) => [
    ...[...new Set(players[round % 2]!.hand)].flatMap((card) =>
      actions > 0 && CARDS[card]!.draws ? [`play ${card}`] : [],
    ),
    ...Object.keys(CARDS).flatMap((card) => (CARDS[card]!.cost <= coins ? [`buy ${card}`] : [])),
  ],
  play(state, [command], fault) {
    const [verb, card] = command!.split(' ') as [string, string];
    const player = state.players[state.round % 2]!;
    note(state.log, `${state.round}: ${command}`, 5);
    if (verb === 'play') {
      state.inPlay.push(...player.hand.splice(player.hand.indexOf(card), 1));
      state.actions += CARDS[card]!.actions! - 1;
      draw(player, CARDS[card]!.draws!, state.dice);
    } else {
      player.discard.push(card, ...player.hand.splice(0), ...state.inPlay.splice(0));
      draw(player, 5, state.dice);
      state.round++;
      state.actions = 1;
    }
    state.coins = coinsOf(state.players[state.round % 2]!);
    if (state.coins >= 16) fault('coins are packed into four bits');
  },
});
