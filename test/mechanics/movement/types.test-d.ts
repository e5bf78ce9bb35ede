import { resolveMovement } from 'quiesce';
import { expectTypeOf, it } from 'vitest';

interface Ship {
  id: string;
  from: number;
  to?: number;
  cargo: string[];
}
declare const ships: readonly Ship[];

it("hands back the caller's own type, and knows that one who moved has a destination", () => {
  const { moved, blocked } = resolveMovement(ships);
  expectTypeOf(moved[0]!.cargo).toEqualTypeOf<string[]>();
  expectTypeOf(moved[0]!.to).toEqualTypeOf<number>();
  expectTypeOf(blocked).items.toExtend<{ mover: Ship; reason: 'contested' | 'swap' | 'occupied' | 'body'; by: Ship }>();

  const literal = resolveMovement([
    { id: 'a', from: 'b2', to: 'b3' },
    { id: 'b', from: 'b3' },
  ]);
  expectTypeOf(literal.moved[0]!.to).toEqualTypeOf<string>();
});

it('refuses a cell of another type', () => {
  // @ts-expect-error a pair is no cell
  resolveMovement([{ id: 'a', from: [0, 1] }]);
});

it("gives bodyOf the caller's own type, and wants a name from it", () => {
  resolveMovement(ships, { bodyOf: (ship) => ship.cargo[0] });
  // @ts-expect-error a number is no name
  resolveMovement(ships, { bodyOf: (ship) => ship.from });
});
