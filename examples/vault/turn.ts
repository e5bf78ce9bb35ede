// One turn: each seat's command is planned, then the schedule runs.
import { createSchedule, type ScheduleAction, type SettlementTraceEntry } from 'quiesce';
import { boardOf, tileAt } from './board.js';
import type { Command } from './commands.js';
import { arrival, job, type Job, type Observer, type Turn } from './jobs.js';
import type { Level } from './levels.js';
import { moveGuards } from './rules/guards.js';
import { moveTogether, type Blocked, type Move } from './rules/movement.js';
import { settle } from './rules/settle.js';
import { verbs } from './rules/verbs.js';
import { placePieces, thiefOf, type Thief, type Unit, type World } from './world.js';

export interface Order {
  participantId: string;
  command: Command;
}

export interface TurnReport {
  /** False if every command was refused: then nothing but the dice has changed. */
  spent: boolean;
  /** `reason` is an obstacle such as `wall`, or a phrase such as `nothing to throw` or `staggered west into the wall`. */
  refusals: { seat: string; reason: string }[];
  staggers: Turn['staggers'];
  /** The moves of thieves and their loads that were planned, and then stopped by another unit. */
  blocked: Blocked[];
  trace: readonly SettlementTraceEntry<Job>[];
}

const schedule = createSchedule({
  verbs,
  steps: [
    { id: 'thieves', run: moveThieves },
    { id: 'guards', run: (turn) => seedArrivals(turn, moveGuards(turn)) },
    { id: 'recover', run: ({ world }) => world.units.forEach(recover) },
    { id: 'settle', run: settle },
    { id: 'clock', run: ({ world }) => tick(world) },
  ],
});

/** A level's first state, with its plates and eyes already settled. */
export function createWorld(level: Level, seats: readonly string[], seed: number): World {
  const turn = beginTurn(placePieces(level, seats, seed));
  for (const { kind, name, cell } of turn.board.tiles) {
    if (kind === 'plate' || kind === 'eye') turn.seeds.push(job(kind, name, cell));
  }
  settle(turn);
  return turn.world;
}

/** Those of `commands` that this seat may try now. It changes nothing and rolls nothing. */
export function allowedOf(world: World, seat: string, commands: readonly Command[]): Command[] {
  const thief = thiefOf(world, seat);
  if (thief === undefined || world.status !== 'playing') return [];
  const turn = beginTurn(world);
  return commands.filter((command) => schedule.check(turn, actionOf(thief, command)) === undefined);
}

/** Plays a turn in place. A miswired level throws part of the way through, so play on a copy that you can drop. */
export function playTurn(world: World, orders: readonly Order[], observer?: Observer): TurnReport {
  const turn = beginTurn(world, observer);
  const actions = orders.map(({ participantId, command }) => actionOf(thiefOf(world, participantId)!, command));
  const { spent, refused, results } = schedule.play(turn, actions);
  const refusals = refused.map(({ actor, reason }) => ({ seat: actor.seat, reason }));
  return { spent, refusals, staggers: turn.staggers, blocked: results.thieves ?? [], trace: results.settle ?? [] };
}

function beginTurn(world: World, observer?: Observer): Turn {
  const belts = { pass: -1, made: [], waiting: [], carried: [] };
  return { world, board: boardOf(world), moves: [], staggers: [], seeds: [], belts, observer };
}

function actionOf(actor: Thief, command: Command): ScheduleAction<typeof verbs> {
  if (command.verb === 'wait') return { actor, verb: 'wait' };
  const verb = command.verb === 'step' && actor.dizzy > 0 ? 'stagger' : command.verb;
  return { actor, verb, input: command.direction };
}

function moveThieves(turn: Turn): Blocked[] {
  const { moved, blocked } = moveTogether(turn.world.units, turn.moves);
  seedArrivals(turn, moved);
  return blocked;
}

function seedArrivals({ board, seeds }: Turn, moves: readonly Move[]): void {
  for (const { unit, from, to } of moves) seeds.push(arrival(unit.id, from, tileAt(board, to), 'step'));
}

function recover(unit: Unit): void {
  if (unit.kind === 'thief' && unit.dizzy > 0) unit.dizzy--;
}

function tick(world: World): void {
  if (++world.turn >= world.limit && world.status === 'playing') world.status = 'lost';
}
