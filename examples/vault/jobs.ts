// Every kind of job in the cascade, with its key, its place within a wave and its policy.
import type { SettlementContext, SettlementPolicy } from 'quiesce';
import type { Direction, Tile } from './board.js';
import type { Belts } from './rules/belts.js';
import type { Move } from './rules/movement.js';
import type { ItemKind, Scene, Unit, World } from './world.js';

const RANKS = {
  // Things get to where they are going.
  fly: { priority: 0, policy: 'repeat' },
  arrive: { priority: 1, policy: 'repeat' },
  // Devices catch up. Each flip of a switch counts; the others just look again, so one waiting look is enough.
  switch: { priority: 2, policy: 'repeat' },
  plate: { priority: 2, policy: 'coalesce' },
  eye: { priority: 2, policy: 'coalesce' },
  gate: { priority: 3, policy: 'coalesce' },
  door: { priority: 3, policy: 'once' },
  beam: { priority: 4, policy: 'coalesce' },
  // Harm. Wounds add up, but a unit burns once a turn, and explodes or falls once.
  burn: { priority: 5, policy: 'once' },
  fuse: { priority: 5, policy: 'repeat' },
  blast: { priority: 6, policy: 'once' },
  hurt: { priority: 7, policy: 'repeat' },
  defeat: { priority: 8, policy: 'once' },
  // Belts move last: through whatever has opened, and only once plates and beams have seen where the riders are.
  ride: { priority: 9, policy: 'repeat' },
  win: { priority: 10, policy: 'once' },
} as const;

type Kind = keyof typeof RANKS;

/** `key` is a cell's name, a unit's id, or for a ride both its piece and its cell. `cell` is where it happens. */
interface JobOf<K extends Kind> {
  kind: K;
  key: string;
  cell: number;
  priority: number;
  policy: SettlementPolicy;
}

export type DeviceJob = JobOf<'switch' | 'plate' | 'eye' | 'gate' | 'door' | 'beam'>;
export type UnitJob = JobOf<'burn' | 'blast' | 'defeat'>;
export type WinJob = JobOf<'win'>;
export type FlyJob = JobOf<'fly'> & { item: ItemKind; direction: Direction };
export type FuseJob = JobOf<'fuse'> & { turns: number };
export type HurtJob = JobOf<'hurt'> & { by: 'guard' | 'laser' | 'blast' | ItemKind };
/** `piece` is a unit's id or an item's kind. */
export type ArriveJob = JobOf<'arrive'> & { piece: string; from: number; by: 'step' | 'belt' | 'throw' | 'teleport' };
/** `pass` is the wave at whose end the belts move it. */
export type RideJob = JobOf<'ride'> & { piece: string; pass: number };
export type Job = DeviceJob | UnitJob | WinJob | FlyJob | FuseJob | HurtJob | ArriveJob | RideJob;

/** Called once before the first job, and then after each. It may read the world, not change it. */
export type Observer = () => void;

/** The world, and what is remembered for the length of one turn only. */
export interface Turn extends Scene {
  world: World;
  /** What the thieves' plans ask for; they are committed together. */
  moves: Move[];
  /** The dizzy steps that go another way than was chosen. */
  staggers: { seat: string; direction: Direction }[];
  /** The first wave of the cascade. */
  seeds: Job[];
  belts: Belts;
  /** Set when a person is to look at the turn, which then gets a full trace. */
  observer: Observer | undefined;
}

export type Context = SettlementContext<Turn, Job>;

export function job<K extends Kind>(kind: K, key: string, cell: number): JobOf<K> {
  const { priority, policy } = RANKS[kind];
  return { kind, key, cell, priority, policy };
}

export function arrival(piece: string, from: number, to: Tile, by: ArriveJob['by']): ArriveJob {
  const { priority, policy } = RANKS.arrive;
  return { kind: 'arrive', key: to.name, cell: to.cell, priority, policy, piece, from, by };
}

export function rideOf(piece: string, from: Tile, pass: number): RideJob {
  const { priority, policy } = RANKS.ride;
  return { kind: 'ride', key: `${piece} ${from.name}`, cell: from.cell, priority, policy, piece, pass };
}

export function wound(unit: Unit, by: HurtJob['by']): HurtJob {
  return { ...job('hurt', unit.id, unit.cell), by };
}
