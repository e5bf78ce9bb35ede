// Poker with one hidden number each. The odd chip of a split pot is handed out, but not that of a second side pot.
import { createRandom, randomInt } from 'quiesce';
import { plant, sum } from '../planted.js';

const SEATS = ['ann', 'bob', 'cy', 'di'];
const STACKS = [31, 44, 57, 68];

interface Player {
  chips: number;
  bet: number;
  strength: number;
  isIn: boolean;
  hasActed: boolean;
}

const highestBet = (players: Player[]): number => Math.max(...players.map(({ bet }) => bet));

function pay(player: Player, amount: number): void {
  const paid = Math.min(player.chips, amount);
  player.chips -= paid;
  player.bet += paid;
}

function showDown(players: Player[], fixed: boolean): void {
  for (let side = 0; players.some(({ bet, isIn }) => isIn && bet > 0); side++) {
    const rivals = players.filter(({ bet, isIn }) => isIn && bet > 0);
    const level = Math.min(...rivals.map(({ bet }) => bet));
    const pot = sum(players.map(({ bet }) => Math.min(bet, level)));
    for (const player of players) player.bet -= Math.min(player.bet, level);
    const best = Math.max(...rivals.map(({ strength }) => strength));
    const winners = rivals.filter(({ strength }) => strength === best);
    for (const winner of winners) winner.chips += Math.floor(pot / winners.length);
    if (fixed || side === 0) winners[0]!.chips += pot % winners.length;
  }
  for (const player of players) player.chips += player.bet;
}

export const poker = plant({
  id: 'poker',
  seats: SEATS,
  create(seed) {
    const dice = createRandom(seed);
    const players = STACKS.map((chips): Player => {
      return { chips: chips - 1, bet: 1, strength: randomInt(dice, 1, 150), isIn: true, hasActed: false };
    });
    return { hands: 0, next: 0, players, dice };
  },
  isOver: ({ hands, players }) => hands >= 20 || players.filter(({ isIn }) => isIn).length < 2,
  toMove: ({ next }) => SEATS[next]!,
  commands: ({ players, next }) => [
    { verb: 'fold', by: 0 },
    { verb: 'call', by: 0 },
    ...[2, 5, 13].flatMap((by) => (players[next]!.chips >= by ? [{ verb: 'raise', by }] : [])),
  ],
  play(state, [command]) {
    const { players, dice } = state;
    const player = players[state.next]!;
    player.hasActed = true;
    if (command!.verb === 'fold') player.isIn = false;
    else pay(player, highestBet(players) - player.bet + command!.by);
    const mustAct = ({ isIn, chips, hasActed, bet }: Player): boolean =>
      isIn && chips > 0 && (!hasActed || bet < highestBet(players));
    if (players.filter(({ isIn }) => isIn).length < 2 || !players.some(mustAct)) {
      showDown(players, state.fixed);
      state.hands++;
      for (const one of players) {
        Object.assign(one, { bet: 0, strength: randomInt(dice, 1, 150), isIn: one.chips > 1, hasActed: false });
        if (one.isIn) pay(one, 1);
      }
    }
    do state.next = (state.next + 1) % SEATS.length;
    while (!mustAct(players[state.next]!));
  },
  invariant: ({ players }) => sum(players.map(({ chips, bet }) => chips + bet)) === sum(STACKS),
});
