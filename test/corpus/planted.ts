import { canonicalJson, type GameDefinition } from 'quiesce';

/** What a game of the corpus throws where its fault lies. */
export class PlantedFault extends Error {
  override readonly name = 'PlantedFault';
}

/** With `fixed`, the game is sound. */
export interface PlantedGame extends GameDefinition<{ fixed: true } | undefined, unknown, unknown, unknown> {
  /** What its author would pass to `checkGame`. */
  invariant?(this: void, state: unknown): boolean;
}

type Planted<State> = State & { fixed: boolean };

interface Rules<State, Command> {
  id: string;
  /** Default: one seat. */
  seats?: readonly string[];
  create(seed: number): State;
  isOver(state: State): boolean;
  /** Default: every seat at once. */
  toMove?(state: State): string;
  commands(state: Planted<State>, seat: string): readonly Command[];
  /** Gets a command for each seat that acts, and calls `fault` where the mistake would be, or makes it unless `fixed`. */
  play(state: Planted<State>, commands: Command[], fault: (what: string) => void): void;
  invariant?(this: void, state: State): boolean;
}

/** Supplies the members that are alike in all the games. */
export function plant<State extends object, Command>(rules: Rules<State, Command>): PlantedGame {
  const { id, seats = ['player'], invariant } = rules;
  const game: GameDefinition<{ fixed: true } | undefined, Planted<State>, unknown, Command> = {
    id,
    version: '1',
    create: (config, seed) => ({ ...rules.create(seed), fixed: config !== undefined }),
    seats: () => seats,
    participants: (state) => (rules.isOver(state) ? [] : rules.toMove ? [rules.toMove(state)] : seats),
    observe: (state) => ({ ...state, dice: undefined }),
    legalCommands: (state, seat) => rules.commands(state, seat),
    isCommandLegal(state, seat, command) {
      const listed = rules.commands(state, seat);
      if (typeof command !== 'object') return listed.includes(command);
      const text = canonicalJson(command);
      return listed.some((one) => canonicalJson(one) === text);
    },
    resolveTurn(state, intents) {
      const commands = intents.map(({ command }) => command);
      rules.play(state, commands, (what) => {
        if (!state.fixed) throw new PlantedFault(what);
      });
      return state;
    },
  };
  return { ...game, ...(invariant && { invariant }) };
}

export const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] } as const;
export type Direction = keyof typeof STEPS;
export const DIRECTIONS = Object.keys(STEPS) as Direction[];

/** Adds a line to a log that keeps only its last few. */
export function note<Line>(log: Line[], line: Line, kept: number): void {
  if (log.push(line) > kept) log.shift();
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** From 0, without `length`. */
export function upTo(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}
