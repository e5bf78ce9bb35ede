// Simultaneous movement. This file imports nothing: copy it into any game whose units each take up one cell.
//
// All moves are judged against the same board, then made together, so their order never matters:
//
//   two units into one cell      neither moves
//   two units swapping cells     neither moves
//   one unit sent two ways       it stays
//   into a cell being left       moves, if the leader really does leave
//   a ring of three or more      turns
//
// Thieves, guards and belts all move through it, so a clash on belts ends just as one on foot does.

export interface Move<Unit> {
  unit: Unit;
  from: number;
  /** The caller has checked the terrain; only other units can still be in the way. */
  to: number;
}

/** Makes the moves that succeed, and returns them. `units` is everything that takes up a cell, moving or not. */
export function moveTogether<Unit extends { cell: number }>(
  units: readonly Unit[],
  moves: readonly Move<Unit>[],
): Move<Unit>[] {
  if (moves.length === 0) return [];
  let going = moves.filter((move) => !moves.some((other) => other !== move && clash(move, other)));
  // A unit that has to stay stops its follower, which stops the next: repeat until nobody else is stopped.
  for (let before = Infinity; going.length < before;) {
    before = going.length;
    going = going.filter((move, _, all) => {
      const leader = units.find((unit) => unit.cell === move.to);
      return leader === undefined || all.some((other) => other.unit === leader);
    });
  }
  for (const { unit, to } of going) unit.cell = to;
  return going;
}

function clash<Unit>(a: Move<Unit>, b: Move<Unit>): boolean {
  return a.to === b.to || a.unit === b.unit || (a.to === b.from && b.to === a.from);
}
