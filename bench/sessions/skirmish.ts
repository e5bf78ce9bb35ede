/** A small simultaneous game that never ends: fighters step along a ring and strike whoever stands next to them. */
import type { GameDefinition } from 'quiesce';

const RING = 7;

export interface Fighter {
  cell: number;
  hp: number;
  hits: number;
}

export interface Skirmish {
  round: number;
  fighters: Record<string, Fighter>;
  /** Stands in for a large map; no rule reads it. */
  scenery: { x: number; y: number; tile: string }[];
}

export interface Order {
  step: number;
  strike: boolean;
}

export interface Setup {
  seats: number;
  scenery: number;
}

const ORDERS: readonly Order[] = [-1, 0, 1].flatMap((step) => [true, false].map((strike) => ({ step, strike })));

export function setUp({ seats, scenery }: Setup): Skirmish {
  const fighters: Record<string, Fighter> = {};
  for (let seat = 0; seat < seats; seat++) fighters[`p${seat}`] = { cell: seat % RING, hp: 10, hits: 0 };
  const tiles = Array.from({ length: scenery }, (_, cell) => ({ x: cell % 64, y: cell >> 6, tile: 'cobbles' }));
  return { round: 0, fighters, scenery: tiles };
}

export function isOrder({ step, strike }: Order): boolean {
  return (step === -1 || step === 0 || step === 1) && typeof strike === 'boolean';
}

export function fight(state: Skirmish, orders: readonly { participantId: string; command: Order }[]): Skirmish {
  for (const { participantId, command } of orders) {
    const fighter = state.fighters[participantId]!;
    fighter.cell = (fighter.cell + command.step + RING) % RING;
  }
  for (const [index, { participantId, command }] of orders.entries()) {
    const fighter = state.fighters[participantId]!;
    const rival = state.fighters[orders[(index + 1) % orders.length]!.participantId]!;
    if (!command.strike || Math.abs(fighter.cell - rival.cell) > 1) continue;
    fighter.hits = (fighter.hits + 1) % 100;
    rival.hp = rival.hp > 1 ? rival.hp - 1 : 10;
  }
  state.round++;
  return state;
}

export function orderFor(round: number, seat: number): Order {
  return ORDERS[(round * (seat + 1) + seat) % ORDERS.length]!;
}

export const skirmish: GameDefinition<Setup, Skirmish, { round: number; you: Fighter }, Order> = {
  id: 'skirmish',
  version: '1',
  create: setUp,
  participants: (state) => Object.keys(state.fighters),
  observe: (state, seat) => ({ round: state.round, you: state.fighters[seat]! }),
  legalCommands: () => ORDERS,
  isCommandLegal: (_state, _seat, order) => isOrder(order),
  resolveTurn: fight,
};

/** This many seats steer one fighter, so that the state does not grow with them. */
export function crowdOf(count: number): typeof skirmish {
  const seats = Array.from({ length: count }, (_, seat) => `p${seat}`);
  return {
    ...skirmish,
    participants: () => seats,
    observe: (state) => skirmish.observe(state, 'p0'),
    resolveTurn: (state, orders) =>
      fight(
        state,
        orders.map(({ command }) => ({ participantId: 'p0', command })),
      ),
  };
}
