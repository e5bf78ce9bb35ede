import { Fingerprint } from '../direct/fingerprint.js';
import { weighJson } from '../direct/weight.js';

/** Under 60 MB. */
const MAX_POSITIONS = 250_000;

/** About as much as can be hashed in the time of a quick turn. */
const BYTES_A_TURN = 1000;

interface Position<Finding> {
  /** The other half of its fingerprint. */
  readonly check: number;
  finding: Finding | undefined;
}

/** What a search has found out about the states that it met, which other orders of play may reach again. */
export class Positions<Finding> {
  /** The turns that one look costs. A `clone` may make large states cheap to play, but never to hash. */
  readonly cost: number;
  private readonly fingerprint = new Fingerprint('counts');
  private readonly bySlot = new Map<number, Position<Finding>>();

  constructor(root: unknown) {
    this.cost = weighJson(root) / BYTES_A_TURN;
  }

  /** To be read and written. */
  of(state: unknown): Position<Finding> {
    const { fingerprint, bySlot } = this;
    const slot = fingerprint.slotOf(state);
    const known = bySlot.get(slot);
    if (known?.check === fingerprint.low) return known;
    if (bySlot.size === MAX_POSITIONS) bySlot.clear();
    const position = { check: fingerprint.low, finding: undefined };
    bySlot.set(slot, position);
    return position;
  }
}
