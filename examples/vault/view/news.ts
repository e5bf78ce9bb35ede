// A turn in a few lines: what became of each command, and what came of that.
import { boardOf, tileAt } from '../board.js';
import type { HurtJob } from '../jobs.js';
import type { Blocked } from '../rules/movement.js';
import { isExitFor } from '../rules/goal.js';
import { thievesOf, unitNamed, type View } from '../world.js';
import { describeRefusal, labelsOf, nameOf, outcomeOfArrival } from './labels.js';
import type { Recording } from './record.js';
import { isStuck } from './stuck.js';

/** Leaves out plain walking, and jobs that only pass a change on. A turn that hit the limit names its loop. */
export function newsOf(turn: Recording): string[] {
  if (turn.limit) return [turn.limit.message];
  const label = labelsOf(turn);
  return [
    ...turn.refusals.map(describeRefusal),
    ...turn.staggers.map(({ seat, direction }) => `${seat} staggered ${direction}`),
    ...describeBlocked(turn.blocked, turn.start),
    ...turn.trace.filter(({ step }) => isNews(turn, step)).map(({ job }) => label(job)),
  ];
}

/** What a player may not have noticed about a position, in whole sentences. */
export function hintsOf(world: View): string[] {
  if (world.status !== 'playing') return [];
  if (isStuck(world)) return ['A relic is out of reach for good: turn back, or restart.'];
  const scene = { world, board: boardOf(world) };
  return thievesOf(world).flatMap((thief) => {
    if (tileAt(scene.board, thief.cell).kind !== 'exit' || isExitFor(scene, thief, thief.cell)) return [];
    const own = scene.board.tiles.find(({ cell }) => isExitFor(scene, thief, cell));
    return own ? `That is the wrong exit for ${thief.seat}, whose own is at ${own.name}.` : [];
  });
}

/** Why the game was lost in this turn. */
export function describeLoss({ trace, world }: Recording): string {
  const falls = trace.flatMap(({ job, parentStep }) => {
    if (job.kind !== 'defeat' || unitNamed(world, job.key)?.kind !== 'thief') return [];
    const wound = trace[parentStep!]!.job as HurtJob;
    return `${nameOf(world, job.key)} fell, hurt by the ${wound.by}`;
  });
  return falls.join(', and ') || `time ran out after ${world.limit} turns`;
}

function describeBlocked(blocked: readonly Blocked[], view: View): string[] {
  // Both thieves were pushing it, so that says it all.
  const torn = blocked.find(({ reason }) => reason === 'torn');
  if (torn) return [`${torn.unit} is pushed two ways, and stays`];
  return blocked.flatMap(({ unit, by, to, reason }) => {
    const [who, other] = [nameOf(view, unit), nameOf(view, by)];
    if (reason === 'occupied') return `${who} is stopped by ${other}`;
    // Each of the two is blocked by the other.
    if (unit > by) return [];
    return `${who} and ${other} collided${reason === 'contested' ? ` at ${tileAt(boardOf(view), to).name}` : ''}`;
  });
}

function isNews({ trace, start, frames }: Recording, step: number): boolean {
  const { job } = trace[step]!;
  const { view, changed } = frames[step]!;
  if (job.kind === 'arrive') {
    return job.by === 'teleport' || outcomeOfArrival(job.cell, frames[step - 1]?.view ?? start, view) !== '';
  }
  if (job.kind === 'burn') return job.key.startsWith('barrel');
  if (job.kind === 'defeat' || job.kind === 'win') return true;
  return changed.length > 0 && !['plate', 'eye', 'ride'].includes(job.kind);
}
