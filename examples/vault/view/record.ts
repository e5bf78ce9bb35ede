// A turn played for a person to look at: the board after every job, and the cells that each job touched.
import { SettlementLimitError } from 'quiesce';
import { around, boardOf, neighbour } from '../board.js';
import { vault } from '../game.js';
import type { FlyJob, FuseJob, Job } from '../jobs.js';
import { playTurn, type Order, type TurnReport } from '../turn.js';
import { copyView, thievesOf, unitNamed, type View, type World } from '../world.js';

type Trace = TurnReport['trace'];

export interface Frame {
  /** The board just after the job. */
  view: View;
  /** Where the job happened, and whatever it reached, moved or removed. */
  cells: number[];
  /** Those where it made a difference: a piece came, went or changed, or something opened, closed or switched. */
  changed: number[];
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

/** Plays a turn on a copy of `before`. Its trace is full: it also has the jobs that were rejected or deferred. */
export function recordTurn(before: World, orders: readonly Order[]): Recording {
  const world = vault.clone(before);
  const views: View[] = [];
  const film = (trace: Trace): Pick<Recording, 'start' | 'frames'> => {
    for (const { job, step } of trace) if (job.kind === 'fly') keepInHand(job, views.slice(0, step + 1));
    const [start = copyView(before), ...afterJobs] = views;
    return { start, frames: framesOf(trace, start, afterJobs) };
  };
  try {
    const report = playTurn(world, orders, () => void views.push(copyView(world)));
    return { ...report, ...film(report.trace), world, deferred: report.spent ? [...world.fuses] : [] };
  } catch (error) {
    if (!(error instanceof SettlementLimitError)) throw error;
    const limit = error as SettlementLimitError<Job>;
    const report = { spent: false, refusals: [], staggers: [], blocked: [], trace: limit.trace };
    return { ...report, ...film(limit.trace), world: before, deferred: [], limit };
  }
}

/** Where a job happened. A belt may carry a barrel on after it is set off, and it explodes where it has got to. */
export function placeOf(job: Job, before: View): number {
  return (job.kind === 'blast' ? unitNamed(before, job.key)?.cell : undefined) ?? job.cell;
}

/** A throw leaves the hand as the turn begins, but a person should see the item there until it flies. */
function keepInHand({ cell, item }: FlyJob, views: readonly View[]): void {
  for (const view of views) thievesOf(view).find((thief) => thief.cell === cell)!.holding = item;
}

function framesOf(trace: Trace, start: View, views: readonly View[]): Frame[] {
  return trace.map(({ job, step, deferred = [] }) => {
    const [before, view] = [views[step - 1] ?? start, views[step]!];
    // The world stores its fuses only as the turn ends, but a person should see each from the job that deferred it.
    const others = before.fuses.filter(({ key }) => job.kind !== 'fuse' || key !== job.key);
    view.fuses = [...others, ...(deferred as FuseJob[])];
    const changed =
      job.kind === 'ride'
        ? cellsRidden(trace, step)
        : [...new Set([...cellsOnlyIn(before, view), ...cellsOnlyIn(view, before)])];
    return { view, cells: [...new Set([...reachOf(job, before, view), ...changed])], changed };
  });
}

/** The first ride of a pass moves every rider, but each answers only for its own. */
function cellsRidden(trace: Trace, step: number): number[] {
  return trace.flatMap(({ job, parentStep }) =>
    parentStep === step && job.kind === 'arrive' ? [job.from, job.cell] : [],
  );
}

function reachOf(job: Job, before: View, after: View): number[] {
  const board = boardOf(after);
  const place = placeOf(job, before);
  const cells = [place];
  if (job.kind === 'blast') cells.push(...around(board, place));
  if (job.kind === 'beam') cells.push(...board.lasers.find((laser) => laser.cell === place)!.lane);
  if (job.kind === 'fly') {
    const landing = after.items.at(-1)!.cell;
    while (cells.at(-1) !== landing) cells.push(neighbour(board, cells.at(-1)!, job.direction));
  }
  return cells;
}

/** The cells of whatever is in one view, and is not just so in the other. */
function cellsOnlyIn(view: View, other: View): number[] {
  const others = new Set(contentsOf(other).map((thing) => JSON.stringify(thing)));
  return contentsOf(view)
    .filter((thing) => !others.has(JSON.stringify(thing)))
    .map(({ cell }) => cell);
}

function contentsOf({ units, items, active, open }: View): { cell: number }[] {
  return [...units, ...items, ...[...active, ...open].map((cell) => ({ cell }))];
}
