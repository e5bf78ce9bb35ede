// A card battler. Two cards meet: a bomb's blast kills a spider on a full board, and both its young are let in.
import { createRandom, shuffle } from 'quiesce';
import { plant } from '../planted.js';

const SEATS = ['ann', 'bob'];
const MOST_MINIONS = 5;
const CARDS: Record<string, { cost: number; attack: number; health: number }> = {
  rat: { cost: 1, attack: 1, health: 1 },
  squire: { cost: 1, attack: 1, health: 3 },
  wolf: { cost: 2, attack: 3, health: 2 },
  guard: { cost: 3, attack: 2, health: 5 },
  bomb: { cost: 3, attack: 1, health: 2 },
  spider: { cost: 4, attack: 2, health: 3 },
  knight: { cost: 4, attack: 4, health: 4 },
  ogre: { cost: 6, attack: 6, health: 7 },
};

interface Minion {
  name: string;
  health: number;
  isReady: boolean;
}

type Command = { verb: 'end' } | { verb: 'play'; card: number } | { verb: 'attack'; minion: number; target: number };

const summon = (name: string): Minion => ({ name, health: CARDS[name]!.health, isReady: false });

function buryDead(boards: Minion[][], fixed: boolean): void {
  for (let isBlast = false; ;) {
    const side = boards.findIndex((board) => board.some(({ health }) => health <= 0));
    if (side < 0) return;
    const board = boards[side]!;
    const { name } = board.splice(
      board.findIndex(({ health }) => health <= 0),
      1,
    )[0]!;
    if (name === 'spider') {
      const room = isBlast && !fixed ? 2 : MOST_MINIONS - board.length;
      board.push(...[summon('rat'), summon('rat')].slice(0, room));
    } else if (name === 'bomb') {
      for (const foe of boards[1 - side]!) foe.health--;
      isBlast = true;
    }
  }
}

export const battler = plant({
  id: 'battler',
  seats: SEATS,
  create(seed) {
    const dice = createRandom(seed);
    const players = SEATS.map(() => {
      const deck = shuffle(dice, [...Object.keys(CARDS), ...Object.keys(CARDS)]);
      return { life: 20, hand: deck.splice(0, 4), deck, board: [] as Minion[] };
    });
    return { round: 0, mana: 1, players };
  },
  isOver: ({ round, players }) => round >= 30 || players.some(({ life }) => life <= 0),
  toMove: ({ round }) => SEATS[round % 2]!,
  commands({ round, mana, players }) {
    const { hand, board } = players[round % 2]!;
    const commands: Command[] = [{ verb: 'end' }];
    for (const [card, name] of hand.entries()) {
      if (CARDS[name]!.cost <= mana && board.length < MOST_MINIONS) commands.push({ verb: 'play', card });
    }
    for (const [minion, { isReady }] of board.entries()) {
      const targets = isReady ? players[1 - (round % 2)]!.board.length : -1;
      for (let target = -1; target < targets; target++) commands.push({ verb: 'attack', minion, target });
    }
    return commands;
  },
  play(state, [command]) {
    const me = state.players[state.round % 2]!;
    const foe = state.players[1 - (state.round % 2)]!;
    if (command!.verb === 'play') {
      const name = me.hand.splice(command!.card, 1)[0]!;
      state.mana -= CARDS[name]!.cost;
      me.board.push(summon(name));
    } else if (command!.verb === 'attack') {
      const attacker = me.board[command!.minion]!;
      const target = foe.board[command!.target];
      attacker.isReady = false;
      if (target) {
        target.health -= CARDS[attacker.name]!.attack;
        attacker.health -= CARDS[target.name]!.attack;
        buryDead([me.board, foe.board], state.fixed);
      } else foe.life -= CARDS[attacker.name]!.attack;
    } else {
      state.mana = Math.min(8, 1 + (++state.round >> 1));
      foe.hand.push(...foe.deck.splice(0, 1));
      for (const minion of foe.board) minion.isReady = true;
    }
  },
  invariant: ({ players }) => players.every(({ board }) => board.length <= MOST_MINIONS),
});
