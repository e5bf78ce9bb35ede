// Property trading. A birthday card collects from everybody, and a guest whom it ruins keeps their deeds.
import { createRandom, randomInt } from 'quiesce';
import { plant, upTo } from '../planted.js';

const SEATS = ['ann', 'bob', 'cy', 'di'];
const SQUARES = 28;
const CHANCE = 17;

export const landlord = plant({
  id: 'landlord',
  seats: SEATS,
  create: (seed) => ({
    turn: 0,
    next: 0,
    players: SEATS.map(() => ({ cash: 900, square: 0, isOut: false })),
    lots: upTo(SQUARES).map((square) => ({ price: 60 + 10 * square, owner: -1, houses: 0 })),
    dice: createRandom(seed),
  }),
  isOver: ({ turn, players }) => turn >= 160 || players.filter(({ isOut }) => !isOut).length < 2,
  toMove: ({ next }) => SEATS[next]!,
  commands({ players, next, lots }) {
    const { cash, square } = players[next]!;
    const { owner, price, houses } = lots[square]!;
    const canPay = square % 7 !== 0 && square !== CHANCE && cash >= price;
    return [
      'roll',
      ...(canPay && owner < 0 ? ['buy'] : []),
      ...(canPay && owner === next && houses < 3 ? ['build'] : []),
    ];
  },
  play(state, [command]) {
    const { players, lots, next, dice } = state;
    const player = players[next]!;
    const charge = (debtor: number, creditor: number, amount: number): void => {
      players[creditor]!.cash += Math.min(amount, players[debtor]!.cash);
      players[debtor]!.isOut = (players[debtor]!.cash -= amount) < 0;
      const ruined = state.fixed ? debtor : next;
      for (const lot of lots) if (lot.owner === ruined && players[ruined]!.isOut) lot.owner = creditor;
    };
    state.turn++;
    if (command !== 'roll') {
      const lot = lots[player.square]!;
      player.cash -= lot.price;
      lot.houses += Number(command === 'build');
      lot.owner = next;
      return;
    }
    player.square += randomInt(dice, 1, 6) + randomInt(dice, 1, 6);
    if (player.square >= SQUARES) player.cash += 100;
    const { owner, price, houses } = lots[(player.square %= SQUARES)]!;
    if (owner >= 0 && owner !== next) charge(next, owner, (price / 5) * (1 + 2 * houses));
    if (player.square === CHANCE && randomInt(dice, 1, 16) === 1) {
      for (const [guest, { isOut }] of players.entries()) if (guest !== next && !isOut) charge(guest, next, 10);
    }
    do state.next = (state.next + 1) % SEATS.length;
    while (players[state.next]!.isOut);
  },
  invariant: ({ players, lots }) => lots.every(({ owner }) => !players[owner]?.isOut),
});
