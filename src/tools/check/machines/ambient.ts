/**
 * What a rule can read beside its arguments. Two real runs of one that reads `Math.random` or the clock mostly agree:
 * the branch is rare, or the millisecond is the same. So while a rule runs, these give seeded values that differ wildly
 * from call to call, and the built-ins that differ between machines answer as `machine.ts` says.
 */
import { randomFloat, randomInt } from '../../../mechanics/random/draw.js';
import { createRandom } from '../../../mechanics/random/seed.js';
import { localeStandIns } from './locale.js';
import { HOME, type Machine, type OtherMachine, type StandIn, type Vary } from './machine.js';
import { mathStandIns } from './math.js';
import { sortStandIns } from './sort.js';
import { Zones } from './zone.js';

/** The machines that would have answered otherwise, and to which calls. */
export type Dissent = Map<OtherMachine, Set<string>>;

const TINY = 2e-10;

/** About five centuries. */
const MOST_SKEW_MS = 16e12;

export class Ambient {
  /** Set while a rule runs. At other times the stand-ins pass each call on. */
  isActive = false;
  /** How often rules have read chance or a clock, and which last. Reading is no fault unless it changes something. */
  reads = 0;
  lastRead = '';
  /** In the rule that ran last. */
  dissent: Dissent | undefined;
  /** How many reads, and calls that met dissent, were of a kind that is not routine. */
  surprises = 0;
  /** What the stand-ins, and the rules run again because of them, have cost since a budget last paid for it. */
  effort = 0;
  /** The kinds that games have used and yet passed every law, as a log uses the clock. */
  private readonly routine = new Set<string>();
  private readonly recent = new Set<string>();
  private abroad: { machine: Machine; isVaried: (call: string) => boolean } | undefined;
  private readonly random = createRandom('ambient');
  private skew = 0;

  /** Runs `work` with the stand-ins in place, and puts the originals back. The machines' are left out unless asked for. */
  during<Result>(imaginesMachines: boolean, work: () => Result): Result {
    const RealDate = Date;
    const zones = imaginesMachines ? new Zones(this.vary) : undefined;
    const now = (name: string, real: unknown): number => (real as number) + this.jump(name);
    const realNow = Date.now.bind(Date);
    const SkewedDate = new Proxy(Date, {
      construct(target, given: unknown[], newTarget) {
        const values = given.length === 0 ? [now('new Date()', realNow())] : zones ? [zones.construct(given)] : given;
        return Reflect.construct(target, values, newTarget) as object;
      },
      apply: (target) => new target(now('Date()', realNow())).toString(),
    });
    const standIns: StandIn[] = [
      { holder: Math, key: 'random', run: () => this.draw() },
      { holder: Date, key: 'now', run: () => now('Date.now()', realNow()) },
      { holder: performance, key: 'now', run: (values, _self, real) => now('performance.now()', real(values)) },
    ];
    if (zones) {
      const { vary } = this;
      standIns.push(...mathStandIns(vary), ...sortStandIns(vary), ...localeStandIns(vary, zones.others));
      standIns.push(...zones.standIns());
    }
    const restorers: (() => void)[] = [];
    try {
      for (const standIn of standIns) restorers.push(this.install(standIn));
      // Outside the rules it is the very class, or `date.constructor === Date` would fail in an invariant.
      restorers.push(replace(globalThis, 'Date', { get: () => (this.isActive ? SkewedDate : RealDate) }));
      return work();
    } finally {
      for (const restore of restorers) restore();
    }
  }

  /** Runs `work` with these calls answered as on that machine. */
  on<Result>(machine: Machine, isVaried: (call: string) => boolean, work: () => Result): Result {
    this.abroad = { machine, isVaried };
    try {
      return work();
    } finally {
      this.abroad = undefined;
    }
  }

  /** What rules read or call in `work` is no surprise from then on. */
  asRoutine<Result>(work: () => Result): Result {
    this.recent.clear();
    const result = work();
    for (const kind of this.recent) this.routine.add(kind);
    return result;
  }

  private readonly vary: Vary = (call, others, answerOn, isSame = Object.is) => {
    if (this.abroad) return answerOn(this.abroad.isVaried(call) ? this.abroad.machine : HOME);
    const answer = answerOn(HOME);
    for (const machine of others) {
      if (this.dissent?.get(machine)?.has(call) || isSame(answerOn(machine), answer)) continue;
      this.dissent ??= new Map();
      addDissent(this.dissent, machine, call);
      this.note(call);
    }
    return answer;
  };

  /** A proxy keeps the original's name, prototype and static members. Returns how to undo it. */
  private install(standIn: StandIn): () => void {
    const { holder, key, effort = 0 } = standIn;
    const original: unknown = Reflect.get(holder, key);
    if (typeof original !== 'function') return () => {};
    const run: StandIn['run'] = (values, self, real) => {
      if (!this.isActive) return real(values);
      this.effort += effort;
      return standIn.run(values, self, real);
    };
    const value = new Proxy(original, {
      apply: (target, self: unknown, values: unknown[]) =>
        run(values, self, (given) => Reflect.apply(target, self, given)),
      construct: (target, values: unknown[], newTarget) =>
        run(values, undefined, (given) => Reflect.construct(target, given, newTarget)) as object,
    });
    return replace(holder, key, { value, writable: true });
  }

  /** Half of the draws are next to 0 or 1, to take even a one-in-a-million branch. */
  private draw(): number {
    this.read('Math.random()');
    const kind = randomInt(this.random, 0, 3);
    return kind === 0 ? TINY : kind === 1 ? 1 - TINY : randomFloat(this.random);
  }

  /** Each reading is from a millisecond to a few years later than the last. After some centuries it starts again. */
  private jump(name: string): number {
    this.read(name);
    // One leap in four is long enough to change even the year.
    const isLong = randomInt(this.random, 0, 3) === 0;
    const most = isLong ? 128 * (1 << 30) : 1 << randomInt(this.random, 0, 30);
    this.skew = (this.skew + randomInt(this.random, 1, most)) % MOST_SKEW_MS;
    return this.skew;
  }

  private read(name: string): void {
    this.reads++;
    this.lastRead = name;
    this.note(name);
  }

  private note(kind: string): void {
    if (this.routine.has(kind)) return;
    this.recent.add(kind);
    this.surprises++;
  }
}

export function addDissent(dissent: Dissent, machine: OtherMachine, call: string): void {
  dissent.set(machine, (dissent.get(machine) ?? new Set<string>()).add(call));
}

/** Returns how to undo it. A frozen holder is left as it is. */
function replace(holder: object, key: string, standIn: PropertyDescriptor): () => void {
  const original = Object.getOwnPropertyDescriptor(holder, key);
  Reflect.defineProperty(holder, key, { ...standIn, configurable: true });
  return () => void (original ? Reflect.defineProperty(holder, key, original) : Reflect.deleteProperty(holder, key));
}
