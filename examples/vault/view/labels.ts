// Jobs and refusals in a player's words.
import { boardOf, tileAt } from '../board.js';
import type { Job } from '../jobs.js';
import { thievesOf, unitNamed, type View } from '../world.js';
import { placeOf, type Recording } from './record.js';

const ARRIVES = { step: 'moves to', belt: 'rides to', throw: 'lands on', teleport: 'teleports to' };

/** A `label` for the trace tools, for the jobs of this recording: it tells what each one did. */
export function labelsOf({ trace, start, frames, world }: Recording): (job: Job) => string {
  const steps = new Map(trace.map(({ job, step }) => [job, step]));
  return (job) => {
    const step = steps.get(job);
    if (step === undefined) return describeUnrun(job, world);
    return describeJob(job, frames[step - 1]?.view ?? start, frames[step]!.view);
  };
}

export function describeRefusal({ seat, reason }: { seat: string; reason: string }): string {
  if (/^(staggered|cannot) /.test(reason)) return `${seat} ${reason}`;
  return reason.startsWith('nothing') ? `${seat} has ${reason}` : `${seat} is stopped by the ${reason}`;
}

/** A job that was deferred, rejected as a duplicate, or cut off by the limit. */
function describeUnrun(job: Job, view: View): string {
  if (job.kind === 'fuse') return describeFuse(job.key, job.turns);
  if (['switch', 'plate', 'eye', 'gate', 'door'].includes(job.kind)) return `${job.kind} ${job.key} is woken`;
  return describeJob(job, view, view);
}

/** `turns` is the number that the board shows once the job has run, or has been deferred. */
function describeFuse(barrel: string, turns: number): string {
  return `the fuse of ${barrel} ${turns > 0 ? `burns (${turns} to go)` : 'runs out'}`;
}

function describeJob(job: Job, before: View, after: View): string {
  const { name: at } = tileAt(boardOf(after), placeOf(job, before));
  const on = after.active.includes(job.cell);
  const who = nameOf(before, job.key);
  switch (job.kind) {
    case 'fly':
      return `the ${job.item} flies ${job.direction} from ${at}`;
    case 'arrive':
      return `${nameOf(before, job.piece)} ${ARRIVES[job.by]} ${at}${outcomeOfArrival(job.cell, before, after)}`;
    case 'switch':
    case 'plate':
    case 'eye':
      return `${job.kind} ${at} ${on === before.active.includes(job.cell) ? 'stays' : 'turns'} ${on ? 'on' : 'off'}`;
    case 'gate':
    case 'door':
      if (after.open.includes(job.cell))
        return `${job.kind} ${at} ${before.open.includes(job.cell) ? 'stays open' : 'opens'}`;
      return `${job.kind} ${at} ${before.open.includes(job.cell) ? 'closes' : 'stays shut'}`;
    case 'beam':
      return `laser ${at} retraces its beam`;
    case 'burn':
      return job.key.startsWith('barrel') ? `a beam lights the fuse of ${who}` : `a beam catches ${who}`;
    case 'fuse':
      return describeFuse(who, job.turns - 1);
    case 'blast':
      return `${who} explodes at ${at}`;
    case 'hurt':
      return `${who} is hurt by the ${job.by}`;
    case 'defeat':
      return `${who} is ${/^(thief|guard)/.test(job.key) ? 'defeated' : 'destroyed'}`;
    case 'ride':
      return `the belt at ${at} pulls ${nameOf(before, job.piece)}`;
    case 'win':
      return 'everyone is out: the game is won';
  }
}

export function outcomeOfArrival(cell: number, before: View, after: View): string {
  if (after.loot < before.loot) return ': a relic goes down the chute';
  if (after.active.length > before.active.length) return ': the battery is plugged in';
  const was = thievesOf(before).find((thief) => thief.cell === cell);
  const now = thievesOf(after).find((thief) => thief.id === was?.id);
  if (was === undefined || now === undefined) return '';
  if (now.holding !== was.holding) return `: ${now.seat} takes the ${now.holding}`;
  return now.dizzy > was.dizzy ? `: gas makes ${now.seat} dizzy` : '';
}

export function nameOf(view: View, piece: string): string {
  if (piece === 'relic' || piece === 'battery') return `the ${piece}`;
  const unit = unitNamed(view, piece);
  return unit?.kind === 'thief' ? unit.seat : piece;
}
