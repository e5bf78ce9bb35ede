// A guard who sees a thief ahead or to one side goes for them, and strikes if next to them. Otherwise it walks on, and
// turns round when it cannot. Guards choose after the thieves have moved, all from the same board.
import { neighbour, type Direction } from '../board.js';
import { wound, type Turn } from '../jobs.js';
import { isFloor, isSolid, unitAt, type Guard, type Scene } from '../world.js';
import { moveTogether, type Move } from './movement.js';
import { moveOf } from './verbs.js';

const SIGHT = 4;
const BEHIND: Record<Direction, Direction> = { north: 'south', east: 'west', south: 'north', west: 'east' };
/** Ahead, left, right. */
const GLANCES: Record<Direction, Direction[]> = {
  north: ['north', 'west', 'east'],
  east: ['east', 'north', 'south'],
  south: ['south', 'east', 'west'],
  west: ['west', 'south', 'north'],
};

/** Returns the moves that were made. */
export function moveGuards(turn: Turn): Move[] {
  const { units } = turn.world;
  const moves: Move[] = [];
  const patrolling: Guard[] = [];
  for (const guard of units) {
    // A guard who was shoved loses this turn.
    if (guard.kind !== 'guard' || turn.moves.some((move) => move.unit === guard)) continue;
    const sighting = GLANCES[guard.facing].find((direction) => seesThief(turn, guard, direction));
    if (sighting === undefined) patrolling.push(guard);
    else guard.facing = sighting;
    const move = moveOf(turn, guard, guard.facing);
    const ahead = unitAt(turn.world, move.to);
    if (ahead?.kind === 'thief') turn.seeds.push(wound(ahead, 'guard'));
    else if (isFloor(turn, move.to)) moves.push(move);
  }
  const { moved } = moveTogether(units, moves);
  for (const guard of patrolling) if (!moved.some((move) => move.unit === guard)) turnRound(turn, guard);
  return moved;
}

/** With a wall behind it too, a guard turns aside: or it would spin on the spot for ever, and block a corridor. */
function turnRound(scene: Scene, guard: Guard): void {
  const back = BEHIND[guard.facing];
  guard.facing = GLANCES[back].find((way) => isFloor(scene, neighbour(scene.board, guard.cell, way))) ?? back;
}

function seesThief(scene: Scene, guard: Guard, direction: Direction): boolean {
  for (let cell = guard.cell, distance = 1; distance <= SIGHT; distance++) {
    cell = neighbour(scene.board, cell, direction);
    if (isSolid(scene, cell)) return false;
    const unit = unitAt(scene.world, cell);
    if (unit) return unit.kind === 'thief';
  }
  return false;
}
