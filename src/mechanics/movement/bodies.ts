/**
 * The movers of one body move together or not at all. Blocks spread in rounds: to the rest of each body that has a
 * blocked mover, then to the lines behind those, which may stop more bodies. A body is stopped once, so time is linear.
 */
import { mustBe } from '../../base/guards.js';
import { type Blocks, stopLine } from './blocks.js';
import type { Board } from './board.js';

interface Body {
  /** Those of its movers that want to move. */
  movers: number[];
  /** The first by id of those that were blocked when it was stopped. */
  blocker: number | undefined;
}

/** By mover: the body that it moves with. */
export function readBodies<M>(
  movers: readonly M[],
  { targets }: Board,
  bodyOf: (mover: M) => unknown,
): (Body | undefined)[] {
  const byName = new Map<string, Body>();
  return movers.map((mover, index): Body | undefined => {
    const name = bodyOf(mover);
    if (name === undefined) return undefined;
    if (typeof name !== 'string')
      throw new TypeError(mustBe(`bodyOf(movers[${index}])`, 'a string or undefined', name));
    let body = byName.get(name);
    if (body === undefined) byName.set(name, (body = { movers: [], blocker: undefined }));
    if (targets[index] !== index) body.movers.push(index);
    return body;
  });
}

export function stopBodies(bodies: readonly (Body | undefined)[], { ids }: Board, blocks: Blocks): void {
  const { reasons, blockers } = blocks;
  let newlyBlocked: number[] = [];
  for (let mover = 0; mover < ids.length; mover++) if (reasons[mover] !== undefined) newlyBlocked.push(mover);
  while (newlyBlocked.length > 0) {
    const stopped: Body[] = [];
    for (const mover of newlyBlocked) {
      const body = bodies[mover];
      if (body === undefined) continue;
      if (body.blocker === undefined) stopped.push(body);
      if (body.blocker === undefined || ids[mover]! < ids[body.blocker]!) body.blocker = mover;
    }
    const leaders: number[] = [];
    for (const { movers, blocker } of stopped) {
      for (const mover of movers) {
        if (reasons[mover] !== undefined) continue;
        reasons[mover] = 'body';
        blockers[mover] = blocker!;
        leaders.push(mover);
      }
    }
    newlyBlocked = [];
    for (const leader of leaders) stopLine(blocks, leader, newlyBlocked);
  }
}
