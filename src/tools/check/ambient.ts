/* eslint-disable no-restricted-globals, no-restricted-properties -- this file exists to catch rules that read them */
/**
 * Two real runs of a rule that reads `Math.random` or the clock mostly agree: the branch is rare, or the millisecond is
 * the same. So while a rule runs, these give seeded values that differ wildly from call to call.
 */
import { randomFloat, randomInt } from '../../mechanics/random/draw.js';
import { createRandom } from '../../mechanics/random/seed.js';

export class Ambient {
  /** Set while a rule runs. At other times the stand-ins pass each call on. */
  isActive = false;
  /** How often rules have read a stand-in, and which one last. Reading is no fault unless it changes something. */
  reads = 0;
  lastRead = '';
  /** Whether games that passed every law have read them, as for a log. */
  isRoutine = false;
  private readonly random = createRandom('ambient');
  private skew = 0;

  /** Runs `work` with the stand-ins in place, and puts the originals back. */
  during<Result>(work: () => Result): Result {
    const { random } = Math;
    const RealDate = Date;
    const dateNow = Date.now.bind(Date);
    const elapsed = performance.now.bind(performance);
    const now = (name: string): number => dateNow() + this.jump(name);
    const SkewedDate = new Proxy(Date, {
      construct: (target, values, newTarget) =>
        Reflect.construct(target, values.length === 0 ? [now('new Date()')] : values, newTarget) as object,
      apply: (target) => new target(now('Date()')).toString(),
    });
    const restorers = [
      replace(Math, 'random', { value: () => (this.isActive ? this.draw() : random()), writable: true }),
      replace(Date, 'now', { value: () => now('Date.now()'), writable: true }),
      // Outside the rules it is the very class, or `date.constructor === Date` would fail in an invariant.
      replace(globalThis, 'Date', { get: () => (this.isActive ? SkewedDate : RealDate) }),
      replace(performance, 'now', { value: () => elapsed() + this.jump('performance.now()'), writable: true }),
    ];
    try {
      return work();
    } finally {
      for (const restore of restorers) restore();
    }
  }

  /** Whether a rule has read a stand-in since `reads` had this value, though examined games never do. */
  isSuspectSince(reads: number): boolean {
    return this.reads > reads && !this.isRoutine;
  }

  /** Half of the draws are next to 0 or 1, to take even a one-in-a-million branch. */
  private draw(): number {
    this.note('Math.random()');
    const kind = randomInt(this.random, 0, 3);
    return kind === 0 ? 2 ** -32 : kind === 1 ? 1 - 2 ** -32 : randomFloat(this.random);
  }

  /** Each reading is from a millisecond to a few years later than the last. After some centuries it starts again. */
  private jump(name: string): number {
    if (!this.isActive) return 0;
    this.note(name);
    this.skew = (this.skew + this.leap()) % 2 ** 44;
    return this.skew;
  }

  // One in four is long enough to change even the year.
  private leap(): number {
    const bits = randomInt(this.random, 0, 3) === 0 ? 37 : randomInt(this.random, 0, 35);
    return randomInt(this.random, 1, 2 ** bits);
  }

  private note(name: string): void {
    this.reads++;
    this.lastRead = name;
  }
}

/** Returns how to undo it. A frozen holder is left as it is. */
function replace(holder: object, key: string, standIn: PropertyDescriptor): () => void {
  const original = Object.getOwnPropertyDescriptor(holder, key);
  Reflect.defineProperty(holder, key, { ...standIn, configurable: true });
  return () => void (original ? Reflect.defineProperty(holder, key, original) : Reflect.deleteProperty(holder, key));
}
