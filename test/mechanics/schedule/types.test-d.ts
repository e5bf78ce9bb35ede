import {
  createSchedule,
  defineVerb,
  refuse,
  type QueueResult,
  type Schedule,
  type ScheduleAction,
  type ScheduleStep,
} from 'quiesce';
import { expectTypeOf, it } from 'vitest';

interface World {
  at: number;
  log: string[];
}
type Direction = 'east' | 'west';
declare const world: World;

const step = defineVerb({
  check(state: World, direction: Direction, actor) {
    expectTypeOf(actor).toEqualTypeOf<string>();
    if (direction === 'west' && state.at === 0) return 'edge';
  },
  plan(state, direction) {
    expectTypeOf(state).toEqualTypeOf<World>();
    expectTypeOf(direction).toEqualTypeOf<Direction>();
    return state.at > 9 ? refuse('wall') : { to: state.at + 1 };
  },
  apply(state, plan) {
    expectTypeOf(plan).toEqualTypeOf<{ to: number }>();
    state.at = plan.to;
  },
});
const say = defineVerb({ plan: (_: World, text: string) => text, apply: (state, text) => void state.log.push(text) });
const wait = defineVerb({ plan: () => null, apply() {} });
const verbs = { step, say, wait };
const schedule = createSchedule({
  verbs,
  steps: [{ id: 'monsters', run: (state) => void expectTypeOf(state.at).toEqualTypeOf<number>() }],
});

it('infers the plan of the verb that is queued', () => {
  expectTypeOf(schedule.queue(world, { actor: 'a', verb: 'step', input: 'east' })).toEqualTypeOf<
    QueueResult<{ to: number }>
  >();
  expectTypeOf(schedule.queue(world, { actor: 'a', verb: 'wait' })).toEqualTypeOf<QueueResult<null>>();
});

it('takes a union of actions, and a command spread beside its actor', () => {
  const action = {} as ScheduleAction<typeof verbs>;
  expectTypeOf(schedule.queue(world, action)).toEqualTypeOf<QueueResult<{ to: number } | string | null>>();
  const command = {} as { verb: 'step'; input: Direction } | { verb: 'wait' };
  schedule.queue(world, { ...command, actor: 'a' });
  schedule.check(world, { ...command, actor: 'a' });
});

it('refuses a wrong verb, input, actor or state', () => {
  // @ts-expect-error no such verb
  schedule.queue(world, { actor: 'a', verb: 'fly', input: 'east' });
  // @ts-expect-error another verb's input
  schedule.queue(world, { actor: 'a', verb: 'step', input: 'hello' });
  // @ts-expect-error no input
  schedule.check(world, { actor: 'a', verb: 'step' });
  // @ts-expect-error waiting takes no input
  schedule.queue(world, { actor: 'a', verb: 'wait', input: 1 });
  // @ts-expect-error actors are strings here
  schedule.queue(world, { actor: 1, verb: 'wait' });
  // @ts-expect-error not a World
  schedule.run({ at: 0 });
});

it('takes actors of any type, and steps that need more of the state than the verbs do', () => {
  const heal = defineVerb({
    plan: (_: { at: number }, by: number, actor: { hp: number }) => actor.hp + by,
    apply() {},
  });
  const wider = createSchedule({
    verbs: { heal },
    steps: [{ id: 'log', run: (state: World) => void state.log.pop() }],
  });
  wider.queue(world, { actor: { hp: 1 }, verb: 'heal', input: 2 });
  // @ts-expect-error the step needs a whole World
  wider.run({ at: 0 });
});

it('takes verbs written in place', () => {
  const inline = createSchedule({
    verbs: { jump: defineVerb({ plan: (state: World, by: number) => state.at + by, apply() {} }) },
    steps: [{ id: 'log', run: (state) => void state.log.push('jumped') }],
  });
  expectTypeOf(inline.queue(world, { actor: 'a', verb: 'jump', input: 2 })).toEqualTypeOf<QueueResult<number>>();
});

it("types a turn's results by step id, and its refusals by actor", () => {
  const { play } = createSchedule({
    verbs,
    steps: [
      { id: 'count', run: (state) => state.log.length },
      { id: 'last', run: (state) => ({ line: state.log.at(-1) }) },
      { id: 'quiet', run() {} },
    ],
  });
  const { spent, refused, results } = play(world, [
    { actor: 'a', verb: 'step', input: 'east' },
    { actor: 'b', verb: 'wait' },
  ]);
  expectTypeOf(refused).toEqualTypeOf<{ actor: string; reason: string }[]>();
  expectTypeOf(results.count).toEqualTypeOf<number | undefined>();
  if (spent) expectTypeOf(results).toEqualTypeOf<{ count: number; last: { line: string | undefined }; quiet: void }>();
  // @ts-expect-error no such step
  void results.monsters;
  // @ts-expect-error another verb's input
  play(world, [{ actor: 'a', verb: 'step', input: 'hello' }]);
});

it('takes steps, and is held by variables, whose types name no result', () => {
  const steps: ScheduleStep<World>[] = [];
  expectTypeOf(createSchedule({ verbs, steps }).play(world, []).results.any).toEqualTypeOf<unknown>();
  expectTypeOf(schedule).toExtend<Schedule<World, typeof verbs>>();
  createSchedule<typeof verbs, World>({ verbs, steps: [{ id: 'log', run: (state) => state.log.pop() }] });
});
