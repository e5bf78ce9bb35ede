// What a thief can do. `check` and `plan` only look; `apply` hands the work to the later steps of the turn.
import { defineVerb, randomInt, randomPick, refuse } from 'quiesce';
import { DIRECTIONS, neighbour, tileAt, type Direction } from '../board.js';
import { job, type Turn } from '../jobs.js';
import { isFloor, isSolid, unitAt, type Scene, type Thief, type Unit } from '../world.js';
import type { Move } from './movement.js';

/** What is in the way, if anything. Another thief is not: they may be about to leave. */
function obstacleAt(scene: Scene, cell: number): string | undefined {
  if (!isFloor(scene, cell)) return tileAt(scene.board, cell).kind;
  const kind = unitAt(scene.world, cell)?.kind;
  return kind === 'thief' ? undefined : kind;
}

export function moveOf({ board }: Scene, unit: Unit, direction: Direction): Move {
  return { unit, from: unit.cell, to: neighbour(board, unit.cell, direction) };
}

const step = defineVerb({
  check: (turn: Turn, direction: Direction, thief: Thief) =>
    obstacleAt(turn, neighbour(turn.board, thief.cell, direction)),
  plan: (turn, direction, thief) => moveOf(turn, thief, direction),
  apply: (turn, move) => void turn.moves.push(move),
});

/** A dizzy thief's step. Half the time its direction is rolled, so only `plan` can know whether it hits a wall. */
const stagger = defineVerb({
  plan(turn: Turn, intended: Direction, thief: Thief) {
    const { random } = turn.world;
    const direction = randomInt(random, 0, 1) === 0 ? intended : randomPick(random, DIRECTIONS);
    const move = moveOf(turn, thief, direction);
    const obstacle = obstacleAt(turn, move.to);
    if (obstacle === undefined) return { move, direction, astray: direction !== intended };
    return refuse(`staggered ${direction} into the ${obstacle}`);
  },
  apply(turn, { move, direction, astray }, { seat }) {
    turn.moves.push(move);
    if (astray) turn.staggers.push({ seat, direction });
  },
});

/** Two moves: the load leads and the thief follows, so if the load is stopped, so is the thief. */
const push = defineVerb({
  check(turn: Turn, direction: Direction, thief: Thief) {
    const load = unitAt(turn.world, neighbour(turn.board, thief.cell, direction));
    if (load === undefined || load.kind === 'thief') return 'nothing to push';
    if (load.kind === 'rubble') return 'rubble';
    const obstacle = obstacleAt(turn, neighbour(turn.board, load.cell, direction));
    return obstacle && `cannot push the ${load.kind} into the ${obstacle}`;
  },
  plan(turn, direction, thief) {
    const follow = moveOf(turn, thief, direction);
    return [moveOf(turn, unitAt(turn.world, follow.to)!, direction), follow];
  },
  apply: (turn, moves) => void turn.moves.push(...moves),
});

const hurl = defineVerb({
  check(turn: Turn, direction: Direction, thief: Thief) {
    if (thief.holding === null) return 'nothing to throw';
    const cell = neighbour(turn.board, thief.cell, direction);
    return isSolid(turn, cell) ? tileAt(turn.board, cell).kind : undefined;
  },
  plan: ({ board }, direction, { cell, holding }) => ({
    ...job('fly', tileAt(board, cell).name, cell),
    item: holding!,
    direction,
  }),
  apply(turn, flight, thief) {
    thief.holding = null;
    turn.seeds.push(flight);
  },
});

const wait = defineVerb<Turn, undefined, null, Thief>({ plan: () => null, apply() {} });

export const verbs = { step, stagger, push, throw: hurl, wait };
