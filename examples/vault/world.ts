// The state of a game, as plain JSON, and the questions that rules ask of it.
import { createRandom, type RandomState } from 'quiesce';
import { ARROWS, boardOf, isWall, tileAt, type Board, type Direction } from './board.js';
import type { FuseJob } from './jobs.js';
import type { Level } from './levels.js';

export const THIEF_HP = 3;
const GUARD_HP = 2;

export type ItemKind = 'relic' | 'battery';

/** Lies on the floor, and blocks nothing. */
export interface Item {
  kind: ItemKind;
  cell: number;
}

export interface Thief {
  /** `thief1` or `thief2`, as numbered on the map. Rules order work by this or by cell, never by the seat's name. */
  id: string;
  kind: 'thief';
  cell: number;
  hp: number;
  seat: string;
  holding: ItemKind | null;
  /** For how many more turns steps may go astray. */
  dizzy: number;
}

export interface Guard {
  id: string;
  kind: 'guard';
  cell: number;
  hp: number;
  facing: Direction;
}

export interface Prop {
  id: string;
  kind: 'crate' | 'barrel' | 'rubble';
  cell: number;
}

/** A cell holds at most one. */
export type Unit = Thief | Guard | Prop;

/** What a seat sees: everything but the dice. */
export interface View {
  level: string;
  /** The level's map, so that a view can be drawn with nothing else at hand. `boardOf` reads it. */
  map: string;
  status: 'playing' | 'won' | 'lost';
  /** Turns spent so far. The game is lost when it reaches `limit`. */
  turn: number;
  limit: number;
  /** Relics that have yet to go down a chute. */
  loot: number;
  units: Unit[];
  items: Item[];
  /** The cells of the plates, switches, plugs and eyes that are on. */
  active: number[];
  /** The cells of the gates and doors that are open. */
  open: number[];
  /** The jobs that the last turn deferred. */
  fuses: FuseJob[];
}

export interface World extends View {
  random: RandomState;
}

/** A view with its board: all that a rule needs to read. */
export interface Scene {
  world: View;
  board: Board;
}

/** Puts the pieces on the board. The first seat plays `@1`, and the second, if there is one, `@2`. */
export function placePieces(level: Level, seats: readonly string[], seed: number): World {
  const map = level.map.trim().replace(/\s*\n\s*/g, '\n');
  const units: Unit[] = [];
  const items: Item[] = [];
  for (const { startsWith: kind, cell, tag } of boardOf({ map }).tiles) {
    if (kind === undefined) continue;
    const id = `${kind}${units.filter((unit) => unit.kind === kind).length + 1}`;
    if (kind === 'relic' || kind === 'battery') items.push({ kind, cell });
    else if (kind === 'guard') units.push({ id, kind, cell, hp: GUARD_HP, facing: ARROWS[tag]! });
    else if (kind !== 'thief') units.push({ id, kind, cell });
    else {
      const seat = seats[Number(tag) - 1];
      if (seat !== undefined)
        units.push({ id: `thief${tag}`, kind, cell, hp: THIEF_HP, seat, holding: null, dizzy: 0 });
    }
  }
  return {
    level: level.id,
    map,
    status: 'playing',
    turn: 0,
    limit: level.limit,
    loot: items.filter((item) => item.kind === 'relic').length,
    units,
    items,
    active: [],
    open: [],
    fuses: [],
    random: createRandom(seed),
  };
}

/** A deep copy, without the dice. */
export function copyView(view: View): View {
  const { level, map, status, turn, limit, loot } = view;
  return {
    level,
    map,
    status,
    turn,
    limit,
    loot,
    units: view.units.map((unit) => ({ ...unit })),
    items: view.items.map((item) => ({ ...item })),
    active: view.active.slice(),
    open: view.open.slice(),
    fuses: view.fuses.map((fuse) => ({ ...fuse })),
  };
}

export function thievesOf(world: View): Thief[] {
  return world.units.filter((unit) => unit.kind === 'thief');
}

export function thiefOf(world: View, seat: string): Thief | undefined {
  return world.units.find((unit): unit is Thief => unit.kind === 'thief' && unit.seat === seat);
}

export function unitNamed(world: View, id: string): Unit | undefined {
  return world.units.find((unit) => unit.id === id);
}

export function unitAt(world: View, cell: number): Unit | undefined {
  return world.units.find((unit) => unit.cell === cell);
}

export function isOccupied(world: View, cell: number): boolean {
  return unitAt(world, cell) !== undefined || world.items.some((item) => item.cell === cell);
}

export function isPowered({ world, board }: Scene, circuit: string): boolean {
  return world.active.some((cell) => tileAt(board, cell).tag === circuit);
}

/** Whether the cell itself stops beams, sight and thrown things. */
export function isSolid({ world, board }: Scene, cell: number): boolean {
  const tile = tileAt(board, cell);
  return tile.kind === 'gate' || tile.kind === 'door' ? !world.open.includes(cell) : isWall(tile);
}

/** Whether something could be in the cell, once any unit there has left. */
export function isFloor(scene: Scene, cell: number): boolean {
  return !isSolid(scene, cell) && tileAt(scene.board, cell).kind !== 'bars';
}

/** Puts a value in a list or takes it out, and returns whether that was a change. */
export function include<Value>(list: Value[], value: Value, wanted: boolean): boolean {
  const index = list.indexOf(value);
  if (index >= 0 === wanted) return false;
  if (wanted) list.push(value);
  else list.splice(index, 1);
  return true;
}
