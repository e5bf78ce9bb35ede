// One job moves every rider one cell, all together; a job for each rider would hand every clash to whoever sorts first.
// The arrivals ask for the next pass. Nothing rides more than BELT_REACH cells a turn, so a closed loop comes to rest.
import { neighbour, tileAt } from '../board.js';
import { arrival, job, type BoardJob, type Context, type Turn } from '../jobs.js';
import { isFloor, type Item, type Unit } from '../world.js';
import { moveTogether, type Move } from './movement.js';

const BELT_REACH = 4;

/** The job for another pass, if anything has somewhere to ride to. */
export function nextPass(turn: Turn): BoardJob | undefined {
  const rider = firstRider(turn, turn.world.units) ?? firstRider(turn, turn.world.items);
  return rider && job('belts', 'all', rider.cell);
}

export function runBelts({ state: turn, enqueue }: Context): void {
  const { units, items } = turn.world;
  for (const { unit, from, to } of moveTogether(units, ridesOf(turn, units)).moved) {
    turn.carried.push(unit);
    enqueue(arrival(unit.id, from, tileAt(turn.board, to), 'belt'));
  }
  // Items take up no room, so they never clash.
  for (const { unit: item, from, to } of ridesOf(turn, items)) {
    item.cell = to;
    turn.carried.push(item);
    enqueue(arrival(item.kind, from, tileAt(turn.board, to), 'belt'));
  }
}

function firstRider(turn: Turn, pieces: readonly (Unit | Item)[]): Unit | Item | undefined {
  return pieces.find((piece) => destination(turn, piece) !== undefined);
}

function ridesOf<Piece extends Unit | Item>(turn: Turn, pieces: readonly Piece[]): Move<Piece>[] {
  const rides: Move<Piece>[] = [];
  for (const piece of pieces) {
    const to = destination(turn, piece);
    if (to !== undefined) rides.push({ unit: piece, from: piece.cell, to });
  }
  return rides;
}

function destination(turn: Turn, piece: Unit | Item): number | undefined {
  const { belt } = tileAt(turn.board, piece.cell);
  if (belt === undefined || turn.carried.reduce((cells, other) => cells + Number(other === piece), 0) >= BELT_REACH)
    return undefined;
  const to = neighbour(turn.board, piece.cell, belt);
  return isFloor(turn, to) ? to : undefined;
}
