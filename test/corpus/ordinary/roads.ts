// Tile laying. A tile that fits nowhere is put aside for the next one, but the last tile has no next.
import { createRandom, shuffle } from 'quiesce';
import { plant } from '../planted.js';

/** Edges from the north, clockwise: field, road or city. */
const TILES = 'frfr frfr frrf frrf rrrf rrrr cfff cfff cfcf ccff crrf cfrr crfr cccf ccrr cccc'.split(' ');
const WIDTH = 40;
const AROUND = [-WIDTH, 1, WIDTH, -1];

type Board = Record<string, string>;

const turned = (tile: string, turns: number): string => tile.slice(turns) + tile.slice(0, turns);

function placesFor(board: Board, tile: string): { cell: number; turns: number }[] {
  const open = new Set(Object.keys(board).flatMap((cell) => AROUND.map((step) => Number(cell) + step)));
  const places = [];
  for (const cell of open) {
    for (let turns = 0; turns < 4 && !board[cell]; turns++) {
      const fits = AROUND.every((step, side) => {
        const neighbour = board[cell + step];
        return !neighbour || neighbour[(side + 2) % 4] === tile[(side + turns) % 4];
      });
      if (fits) places.push({ cell, turns });
    }
  }
  return places;
}

export const roads = plant({
  id: 'roads',
  seats: ['ann', 'bob'],
  create(seed) {
    const board: Board = { 820: 'crfr' };
    return { board, bag: shuffle(createRandom(seed), TILES) };
  },
  isOver: ({ bag }) => bag.length === 0,
  toMove: ({ bag }) => (bag.length % 2 === 0 ? 'ann' : 'bob'),
  commands: ({ board, bag }) => placesFor(board, bag[0]!),
  play({ board, bag, fixed }, [place]) {
    board[place!.cell] = turned(bag.shift()!, place!.turns);
    while (bag.length > (fixed ? 0 : 1) && placesFor(board, bag[0]!).length === 0) bag.shift();
  },
});
