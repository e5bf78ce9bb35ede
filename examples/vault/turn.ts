// One turn: each seat's command is planned, then the schedule runs.
import { createSchedule, type ScheduleAction, type SettlementTraceEntry } from 'quiesce';
import { boardOf, tileAt } from './board.js';
import type { Command } from './commands.js';
import { arrival, job, type Job, type Turn } from './jobs.js';
import type { Level } from './levels.js';
import { moveGuards } from './rules/guards.js';
import { moveTogether, type Move } from './rules/movement.js';
import { settle, type Observer } from './rules/settle.js';
import { verbs } from './rules/verbs.js';
import { placePieces, thiefOf, type Thief, type Unit, type World } from './world.js';

export interface Order {
  participantId: string;
  command: Command;
}

export interface TurnReport {
  /** False if every command was refused: then nothing but the dice has changed. */
  spent: boolean;
  /** `reason` names what was in the way, such as `wall`, or is `nothing to push` or `nothing to throw`. */
  refusals: { seat: string; reason: string }[];
  trace: readonly SettlementTraceEntry<Job>[];
}

interface ReportedTurn extends Turn, Omit<TurnReport, 'spent'> {
  observer: Observer | undefined;
}

const schedule = createSchedule({
  verbs,
  steps: [
    { id: 'thieves', run: (turn: ReportedTurn) => seedArrivals(turn, moveTogether(turn.world.units, turn.moves)) },
    { id: 'guards', run: (turn) => seedArrivals(turn, moveGuards(turn)) },
    { id: 'recover', run: ({ world }) => world.units.forEach(recover) },
    { id: 'settle', run: (turn) => void (turn.trace = settle(turn, turn.observer)) },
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
  for (const { participantId: seat, command } of orders) {
    const queued = schedule.queue(turn, actionOf(thiefOf(world, seat)!, command));
    if (!queued.spent) turn.refusals.push({ seat, reason: queued.reason });
  }
  const spent = schedule.run(turn).length > 0;
  return { spent, refusals: turn.refusals, trace: turn.trace };
}

function beginTurn(world: World, observer?: Observer): ReportedTurn {
  return { world, board: boardOf(world), moves: [], seeds: [], carried: [], refusals: [], trace: [], observer };
}

function actionOf(actor: Thief, command: Command): ScheduleAction<typeof verbs> {
  if (command.verb === 'wait') return { actor, verb: 'wait' };
  const verb = command.verb === 'step' && actor.dizzy > 0 ? 'stagger' : command.verb;
  return { actor, verb, input: command.direction };
}

function seedArrivals({ board, seeds }: Turn, moves: readonly Move<Unit>[]): void {
  for (const { unit, from, to } of moves) seeds.push(arrival(unit.id, from, tileAt(board, to), 'step'));
}

function recover(unit: Unit): void {
  if (unit.kind === 'thief' && unit.dizzy > 0) unit.dizzy--;
}

function tick(world: World): void {
  if (++world.turn >= world.limit && world.status === 'playing') world.status = 'lost';
}
