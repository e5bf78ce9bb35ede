import type { Move, Table } from './table.js';

/** By seat, the `code` of each move's key. Codes are positions, so the cluster holds on any keyboard layout. */
const KEYS: readonly Record<Move, string>[] = [
  { north: 'KeyW', west: 'KeyA', south: 'KeyS', east: 'KeyD', wait: 'KeyE' },
  { north: 'ArrowUp', west: 'ArrowLeft', south: 'ArrowDown', east: 'ArrowRight', wait: 'Slash' },
];

/** Returns whether the key was a move. A lone player may use either set of keys. */
export function playByKey(table: Table, { code, shiftKey }: KeyboardEvent): boolean {
  for (const [index, keys] of KEYS.entries()) {
    const move = (Object.keys(keys) as Move[]).find((each) => keys[each] === code);
    if (move === undefined) continue;
    const seat = table.players[index] ?? table.players[0]!;
    table.play(seat, move, shiftKey);
    return true;
  }
  return false;
}
