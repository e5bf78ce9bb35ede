import { type ArrivalRule, resolveArrival } from 'quiesce';
import { expectTypeOf, it } from 'vitest';

interface World {
  gold: number;
}
interface Landing {
  cell: number;
}
type Event = { type: 'coin' } | { type: 'trap'; damage: number };

declare const world: World;
declare const rules: readonly ArrivalRule<World, Landing, Event>[];

it('takes typed rules with an inline arrival and a new list of events', () => {
  expectTypeOf(resolveArrival(world, { cell: 1 }, rules, [])).toEqualTypeOf<string[]>();
  // @ts-expect-error not a landing
  resolveArrival(world, 'a1', rules, []);
  // @ts-expect-error not a list of these events
  resolveArrival(world, { cell: 1 }, rules, [1]);
  // @ts-expect-error the rules need gold
  resolveArrival({}, { cell: 1 }, rules, []);
});

it('types inline rules from the other arguments', () => {
  const events: Event[] = [];
  resolveArrival(
    world,
    { cell: 1 },
    [
      {
        id: 'coin',
        applies: (state, { cell }) => state.gold < cell,
        apply(state, _, out) {
          expectTypeOf(state).toEqualTypeOf<World>();
          expectTypeOf(out).toEqualTypeOf<Event[]>();
        },
      },
    ],
    events,
  );
});

it('refuses an asynchronous condition', () => {
  // @ts-expect-error a promise is not a boolean
  resolveArrival(world, 1, [{ id: 'late', applies: async () => true, apply() {} }], []);
});
