/** What one search remembers, within a fixed size: the positions that it has met, and which commands tend to be best. */
import { Fingerprint } from '../../direct/fingerprint.js';
import { weighJson } from '../../direct/weight.js';
import { HIGHEST, LOWEST, type Worth } from './worth.js';

export interface Position {
  /** The other half of its fingerprint. */
  readonly check: number;
  /** The bounds hold only for a search from this turn, and of this length. */
  turns: number;
  turnsLeft: number;
  atLeast: Worth;
  atMost: Worth;
  /** Where its best command was listed, or -1. */
  bestPlace: number;
}

/** Under 60 MB. */
const MAX_POSITIONS = 250_000;

/** A power of two. Commands that share a slot are only ordered less well. */
const HISTORY_SLOTS = 4096;

export class Memory {
  private readonly fingerprint = new Fingerprint('counts');
  private readonly positions = new Map<number, Position>();
  private readonly history = new Float64Array(HISTORY_SLOTS);
  /** Hashing a state pays only before a search that costs more, and a `clone` may make large states cheap to search. */
  private readonly leastTurnsLeft: number;

  constructor(root: unknown) {
    this.leastTurnsLeft = Math.max(2, Math.log2(weighJson(root) / 1000));
  }

  /** What is known of a state, to be read and added to. */
  positionOf(state: unknown, turns: number, turnsLeft: number): Position | undefined {
    if (turnsLeft < this.leastTurnsLeft) return undefined;
    const { fingerprint, positions } = this;
    const slot = fingerprint.slotOf(state);
    const known = positions.get(slot);
    const isSame = known?.check === fingerprint.low;
    if (isSame && known.turns === turns && known.turnsLeft === turnsLeft) return known;
    if (positions.size === MAX_POSITIONS) positions.clear();
    const bestPlace = isSame ? known.bestPlace : -1;
    const position = { check: fingerprint.low, turns, turnsLeft, atLeast: LOWEST, atMost: HIGHEST, bestPlace };
    positions.set(slot, position);
    return position;
  }

  /** For each command, a number from 0 that is higher if it should be tried sooner. */
  promiseOf(commands: readonly unknown[], isOwn: boolean, position: Position | undefined): number[] {
    const promise = new Array<number>(commands.length);
    for (let place = 0; place < commands.length; place++) {
      promise[place] = place === position?.bestPlace ? Infinity : this.history[this.slotOf(commands[place], isOwn)]!;
    }
    return promise;
  }

  /** A command that was best in one position often is in the next. It counts for more, the longer the search behind it. */
  praise(command: unknown, isOwn: boolean, turnsLeft: number): void {
    this.history[this.slotOf(command, isOwn)]! += turnsLeft * turnsLeft;
  }

  private slotOf(command: unknown, isOwn: boolean): number {
    return (2 * this.fingerprint.slotOf(command) + Number(isOwn)) & (HISTORY_SLOTS - 1);
  }
}
