// A pass moves every rider one cell, all together, or each clash would go to whoever sorts first. It comes at the end
// of a wave. But each rider has a job of its own, asked for by whatever let it move, so that the cause of a ride is
// true: the first job of a pass makes all its moves, and each job hands over its own rider's arrival.
// Nothing rides more than BELT_REACH cells a turn, so a closed loop comes to rest.
import { neighbour, tileAt } from '../board.js';
import { arrival, rideOf, type Context, type RideJob, type Turn } from '../jobs.js';
import { include, isFloor, type Item, type Unit } from '../world.js';
import { settleClashes, type Move } from './movement.js';

const BELT_REACH = 4;

type Piece = Unit | Item;

/** What the belts remember within a turn. */
export interface Belts {
  /** The wave that the latest pass ends, or is to end; -1 before the first. */
  pass: number;
  /** By pass, the moves whose arrivals have yet to be handed over. */
  made: Move<Piece>[][];
  /** The riders that have arrived, and have no job. */
  waiting: Piece[];
  /** A piece appears once for each cell that it has been carried. */
  carried: Piece[];
}

/** Seeds the rides of what is on a belt already. One that has just stepped there is left to its arrival. */
export function startBelts(turn: Turn): void {
  const { belts, seeds } = turn;
  const hasStepped = (rider: Piece): boolean =>
    seeds.some((seed) => seed.kind === 'arrive' && seed.piece === nameOf(rider));
  belts.waiting = ridersOf(turn).filter((rider) => !hasStepped(rider));
  if (ridesOf(turn).length === 0) return;
  belts.pass = 0;
  seeds.push(...releaseRiders(turn));
}

/** A piece has come to this cell. If that is a belt, it waits there for `wakeRiders`. */
export function boardBelt(turn: Turn, piece: string, cell: number): void {
  if (tileAt(turn.board, cell).belt === undefined) return;
  for (const rider of ridersOf(turn)) {
    if (rider.cell === cell && nameOf(rider) === piece) include(turn.belts.waiting, rider, true);
  }
}

/** After any change: asks for the rides that it has made possible. */
export function wakeRiders({ state: turn, wave, enqueue }: Context): void {
  const { belts } = turn;
  if (belts.pass < wave && ridesOf(turn).length > 0) belts.pass = wave + 1;
  if (belts.pass < wave) return;
  for (const ride of releaseRiders(turn)) {
    // The nearest that a job can get to the end of this very wave is the start of the next.
    if (belts.pass === wave) ride.priority = 0;
    enqueue(ride);
  }
}

export function ride({ piece, cell, pass }: RideJob, { state: turn, wave, enqueue, nest }: Context): void {
  const made = (turn.belts.made[pass] ??= runPass(turn));
  const move = made.find(({ unit, from }) => from === cell && nameOf(unit) === piece);
  if (move === undefined) return;
  include(made, move, false);
  // Either way it arrives in the wave after the pass.
  (pass === wave ? enqueue : nest)(arrival(piece, cell, tileAt(turn.board, move.to), 'belt'));
}

/** Jobs for those of the waiting riders that could move now. */
function releaseRiders(turn: Turn): RideJob[] {
  const { waiting, pass } = turn.belts;
  if (waiting.length === 0) return [];
  return clearRides(turn)
    .filter(({ unit: rider }) => include(waiting, rider, false))
    .map(({ unit: rider, from }) => rideOf(nameOf(rider), tileAt(turn.board, from), pass));
}

function runPass(turn: Turn): Move<Piece>[] {
  const moves = clearRides(turn);
  turn.belts.waiting = ridersOf(turn).filter((rider) => !moves.some(({ unit }) => unit === rider));
  for (const { unit: rider, to } of moves) {
    rider.cell = to;
    turn.belts.carried.push(rider);
  }
  return moves;
}

/** The rides that no unit is in the way of. Items take up no room, so they never clash. */
function clearRides(turn: Turn): Move<Piece>[] {
  const rides = ridesOf(turn);
  const ofUnits = rides.filter((move): move is Move => isUnit(move.unit));
  return [...settleClashes(turn.world.units, ofUnits).moved, ...rides.filter(({ unit }) => !isUnit(unit))];
}

/** The rides that no wall, gate or door is in the way of. */
function ridesOf(turn: Turn): Move<Piece>[] {
  const { board } = turn;
  return ridersOf(turn)
    .map((unit) => ({ unit, from: unit.cell, to: neighbour(board, unit.cell, tileAt(board, unit.cell).belt!) }))
    .filter(({ to }) => isFloor(turn, to));
}

/** What is on a belt, and may still ride this turn. */
function ridersOf({ world, board, belts }: Turn): Piece[] {
  const riders: Piece[] = [];
  for (const pieces of [world.units, world.items]) {
    for (const piece of pieces) {
      if (tileAt(board, piece.cell).belt === undefined) continue;
      if (belts.carried.reduce((cells, other) => cells + Number(other === piece), 0) < BELT_REACH) riders.push(piece);
    }
  }
  return riders;
}

function isUnit(piece: Piece): piece is Unit {
  return 'id' in piece;
}

function nameOf(piece: Piece): string {
  return isUnit(piece) ? piece.id : piece.kind;
}
