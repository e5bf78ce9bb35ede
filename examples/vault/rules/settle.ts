// The cascade: everything that follows from this turn's moves, until nothing more happens.
import { runSettlementCascade, type SettlementTraceEntry } from 'quiesce';
import type { Context, FuseJob, Job, Turn } from '../jobs.js';
import { arrive } from './arrivals.js';
import { blast, burnFuse, recheckFuse } from './barrels.js';
import { ride, startBelts } from './belts.js';
import { flipSwitch, weighPlate, workGate } from './circuits.js';
import { defeat, hurt } from './damage.js';
import { openDoor, win } from './goal.js';
import { burn, burnBy, traceBeam, watchEye } from './lasers.js';
import { fly } from './throwing.js';

/** A guard against a miswired level, not a rule: several times what the busiest turn needs. */
const MAX_STEPS = 300;

export function settle(turn: Turn): readonly SettlementTraceEntry<Job>[] {
  const { world, board, seeds, observer } = turn;
  // What goes on even when nobody moves.
  for (const fuse of world.fuses) seed(seeds, recheckFuse(world, fuse));
  for (const laser of board.lasers) seed(seeds, burnBy(turn, laser));
  startBelts(turn);

  observer?.();
  const { trace, deferred } = runSettlementCascade(
    turn,
    seeds,
    (job, context) => {
      resolve(job, context);
      observer?.();
    },
    // Bots and hosts keep the plain trace, which lets a limit error name its loop.
    { maxSteps: MAX_STEPS, trace: observer ? 'full' : true },
  );
  world.fuses = deferred as FuseJob[];
  return trace;
}

function seed(seeds: Job[], job: Job | undefined): void {
  if (job) seeds.push(job);
}

// prettier-ignore
function resolve(job: Job, context: Context): void {
  switch (job.kind) {
    case 'arrive': return arrive(job, context);
    case 'fly':    return fly(job, context);
    case 'switch': return flipSwitch(job, context);
    case 'plate':  return weighPlate(job, context);
    case 'eye':    return watchEye(job, context);
    case 'gate':   return workGate(job, context);
    case 'door':   return openDoor(job, context);
    case 'beam':   return traceBeam(job, context);
    case 'burn':   return burn(job, context);
    case 'fuse':   return burnFuse(job, context);
    case 'blast':  return blast(job, context);
    case 'hurt':   return hurt(job, context);
    case 'defeat': return defeat(job, context);
    case 'ride':   return ride(job, context);
    case 'win':    return win(context);
  }
}
