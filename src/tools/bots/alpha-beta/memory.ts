/** What one search remembers, within a fixed size: the positions that it has met, and which commands tend to be best. */
import { log2 } from '../../../mechanics/math/powers.js';
import { Fingerprint } from '../../direct/fingerprint.js';
import { Positions } from '../positions.js';
import { HIGHEST, LOWEST, type Worth } from './worth.js';

export interface Bounds {
  /** They hold only for a search from this turn, and of this length. */
  readonly turns: number;
  readonly turnsLeft: number;
  atLeast: Worth;
  atMost: Worth;
  /** Where the best command was listed, or -1. */
  bestPlace: number;
}

/** A power of two. Commands that share a slot are only ordered less well. */
const HISTORY_SLOTS = 4096;

/** How far one position moves a command's record, so that it follows the part of the game being searched. */
const LEARNING_RATE = 0.083;

export class Memory {
  private readonly fingerprint = new Fingerprint('counts');
  private readonly positions: Positions<Bounds>;
  /** From -1 to 1: how a command has fared of late where it was tried. */
  private readonly history = new Float64Array(HISTORY_SLOTS);
  /** Hashing a state pays only before a search that costs more. */
  private readonly leastTurnsLeft: number;

  constructor(root: unknown) {
    this.positions = new Positions(root);
    this.leastTurnsLeft = Math.max(2, log2(this.positions.cost));
  }

  /** What is known of a state, to be read and added to. */
  boundsOf(state: unknown, turns: number, turnsLeft: number): Bounds | undefined {
    if (turnsLeft < this.leastTurnsLeft) return undefined;
    const position = this.positions.of(state);
    const known = position.finding;
    if (known?.turns === turns && known.turnsLeft === turnsLeft) return known;
    const bestPlace = known?.bestPlace ?? -1;
    return (position.finding = { turns, turnsLeft, atLeast: LOWEST, atMost: HIGHEST, bestPlace });
  }

  /** For each command, a number that is higher if it should be tried sooner. */
  promiseOf(commands: readonly unknown[], isOwn: boolean, bounds: Bounds | undefined): number[] {
    const promise = new Array<number>(commands.length);
    for (let place = 0; place < commands.length; place++) {
      promise[place] = place === bounds?.bestPlace ? Infinity : this.history[this.slotOf(commands[place], isOwn)]!;
    }
    return promise;
  }

  /** A command that was best in one position often is in the next, and one that was tried in vain often is not. */
  learn(command: unknown, isOwn: boolean, wasBest: boolean): void {
    const slot = this.slotOf(command, isOwn);
    this.history[slot]! += ((wasBest ? 1 : -1) - this.history[slot]!) * LEARNING_RATE;
  }

  private slotOf(command: unknown, isOwn: boolean): number {
    return (2 * this.fingerprint.slotOf(command) + Number(isOwn)) & (HISTORY_SLOTS - 1);
  }
}
