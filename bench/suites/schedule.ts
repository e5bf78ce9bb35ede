import { createSchedule, defineVerb, refuse } from 'quiesce';
import type { Case, Suite, Work } from '../harness/suite.js';

const TURNS = 1000;

interface World {
  cells: number[];
  rested: number;
  monsters: number;
  traps: number;
}

const WALL = refuse('wall');
const step = defineVerb({
  check: (_: World, by: number, actor: number) => (by === 0 || actor < 0 ? 'nowhere' : undefined),
  plan: (world, by, actor) => (by > 9 ? WALL : { to: (world.cells[actor]! + by) % 64 }),
  apply: (world, { to }, actor) => void (world.cells[actor] = to),
});
const rest = defineVerb({
  plan: (_: World, turns: number, actor: number) => ({ turns: turns + actor }),
  apply: (world, { turns }) => void (world.rested = turns),
});
const monsters = { id: 'monsters', run: (world: World) => void world.monsters++ };
const traps = { id: 'traps', run: (world: World) => void (world.traps ^= world.monsters) };
const schedule = createSchedule({ verbs: { step, rest }, steps: [monsters, traps] });

const rests = (turn: number, actor: number): boolean => (turn + actor) % 4 === 0;

function queued(world: World, turn: number): void {
  for (let actor = 0; actor < world.cells.length; actor++) {
    schedule.queue(world, { actor, verb: rests(turn, actor) ? 'rest' : 'step', input: 1 + (turn % 3) });
  }
  schedule.run(world);
}

function played(world: World, turn: number): void {
  const input = 1 + (turn % 3);
  schedule.play(
    world,
    world.cells.map((_, actor) => ({ actor, verb: rests(turn, actor) ? 'rest' : 'step', input })),
  );
}

function direct(world: World, turn: number): void {
  const input = 1 + (turn % 3);
  for (let actor = 0; actor < world.cells.length; actor++) {
    if (rests(turn, actor)) rest.apply(world, rest.plan(world, input, actor), actor);
    else if (step.check!(world, input, actor) === undefined) {
      const plan = step.plan(world, input, actor);
      if ('to' in plan) step.apply(world, plan, actor);
    }
  }
  monsters.run(world);
  traps.run(world);
}

function turns(name: string, actors: number, nextWorld: (world: World) => World): Case {
  const count = Math.ceil(TURNS / actors);
  const side = (play: typeof direct) => (): Work => () => {
    let world: World = { cells: new Array<number>(actors).fill(0), rested: 0, monsters: 0, traps: 0 };
    for (let turn = 0; turn < count; turn++) play((world = nextWorld(world)), turn);
    return world;
  };
  const sides = { play: side(played), 'queue and run': side(queued), 'direct calls': side(direct) };
  return { name, sides, operations: count * actors };
}

export default {
  title: 'Schedule: time for each action, beside calling the same functions directly',
  cases: [
    turns('one actor', 1, (world) => world),
    turns('one actor, a new state object each turn', 1, (world) => ({ ...world })),
    turns('two actors', 2, (world) => world),
    turns('20 actors', 20, (world) => world),
    turns('1,000 actors', 1000, (world) => world),
    turns('10,000 actors', 10_000, (world) => world),
  ],
} satisfies Suite;
