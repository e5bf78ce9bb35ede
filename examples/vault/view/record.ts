// A turn played for a person to look at: the board after every job, and the cells that each job touched.
import { SettlementLimitError } from 'quiesce';
import { around, boardOf, neighbour } from '../board.js';
import { vault } from '../game.js';
import type { Job } from '../jobs.js';
import { playTurn, type Order, type TurnReport } from '../turn.js';
import { copyView, type View, type World } from '../world.js';

export interface Frame {
  /** The board just after the job. */
  view: View;
  /** Where the job happened, and whatever it reached, moved or removed. */
  cells: number[];
}

export interface Recording extends TurnReport {
  /** The world after the turn; the very world that was given, if the turn hit the limit. */
  world: World;
  /** The board before the first job: thieves and guards have moved, and nothing has come of it yet. */
  start: View;
  /** One for each entry of `trace`. */
  frames: Frame[];
  /** The jobs that this turn left for the next. */
  deferred: Job[];
  /** Set if the turn never came to rest; `trace` and `frames` then go as far as it got. */
  limit?: SettlementLimitError<Job>;
}

/** Plays a turn on a copy of `before`. */
export function recordTurn(before: World, orders: readonly Order[]): Recording {
  const world = vault.clone(before);
  const frames: Frame[] = [];
  let start = copyView(before);
  try {
    const report = playTurn(world, orders, (job) => {
      const view = copyView(world);
      if (job === undefined) start = view;
      else frames.push({ view, cells: cellsOf(job, frames.at(-1)?.view ?? start, view) });
    });
    return { ...report, world, start, frames, deferred: report.spent ? [...world.fuses] : [] };
  } catch (error) {
    if (!(error instanceof SettlementLimitError)) throw error;
    const limit = error as SettlementLimitError<Job>;
    return { spent: false, refusals: [], trace: limit.trace, world: before, start, frames, deferred: [], limit };
  }
}

function cellsOf(job: Job, before: View, after: View): number[] {
  const board = boardOf(after);
  const cells = [job.cell];
  if (job.kind === 'blast') cells.push(...around(board, job.cell));
  if (job.kind === 'beam') cells.push(...board.lasers.find((laser) => laser.cell === job.cell)!.lane);
  if (job.kind === 'fly') {
    const landing = after.items.at(-1)!.cell;
    while (cells.at(-1) !== landing) cells.push(neighbour(board, cells.at(-1)!, job.direction));
  }
  for (const { cell } of [...piecesOnlyIn(before, after), ...piecesOnlyIn(after, before)]) cells.push(cell);
  return [...new Set(cells)];
}

function piecesOnlyIn(view: View, other: View): { cell: number }[] {
  const others = new Set([...other.units, ...other.items].map((piece) => JSON.stringify(piece)));
  return [...view.units, ...view.items].filter((piece) => !others.has(JSON.stringify(piece)));
}
