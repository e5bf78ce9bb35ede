/**
 * Running hosts write the time to one row of the store, twice a second. A gap in that pulse is an outage. The beat that
 * ends a gap appends it to the row's turns, so the two are one atomic step and the row stays small.
 */
import { pause, type Signal, untilAborted } from '../../base/signal.js';
import type { SessionStore } from '../stores/store.js';
import { type Outage, parseBeat, parseOutage, writeBeat } from './formats.js';

/** No session can have an id with a control character. */
const PULSE_ID = '\tpulse';
const BEAT_MS = 500;
const OUTAGE_MS = 2000;
/** No outage can be recorded so soon after a beat, so for this long the store need not be asked. */
const FRESH_MS = 1500;
/** A beat that loses the compare-and-set looks again, in case it lost to an old write that left the gap open. */
const TRIES = 3;

/** The pulse's row, as it was when this host asked. */
interface Reading {
  readonly askedAt: number;
  readonly version: number;
  /** Absent if no host has ever run. */
  readonly beatAt: number | undefined;
  /** Oldest first. They do not overlap. */
  readonly outages: readonly Outage[];
}

export class Pulse {
  readonly #store: SessionStore;
  readonly #now: () => number;
  #reading: Reading = { askedAt: -Infinity, version: 0, beatAt: undefined, outages: [] };
  #readingsBegun = 0;
  #newestReading = 0;
  #ownBeatAt = -Infinity;
  #runs = 0;
  #hasFailed = false;
  #beating: Promise<void> | undefined;

  constructor(store: SessionStore, now: () => number) {
    this.#store = store;
    this.#now = now;
  }

  /** Beats until `signal` aborts. `onFailure` hears once of each spell of failures. */
  async keep(signal: Signal, onFailure: (error: unknown) => void): Promise<void> {
    this.#runs++;
    for (let isReported = false; !signal.aborted; await pause(BEAT_MS, signal)) {
      const beat = this.#joinBeat();
      try {
        await untilAborted(beat, signal);
        this.#hasFailed = isReported = false;
      } catch (error) {
        // A beat in hand may be recording an outage, so it gets a moment to end.
        if (signal.aborted) await pause(BEAT_MS, undefined, beat);
        else if (!isReported) onFailure(error);
        this.#hasFailed = isReported = true;
      }
    }
    this.#runs--;
  }

  /** Whether this host runs, and its last beat of a pulse that exists did not reach the store. */
  get isFailing(): boolean {
    return this.#runs > 0 && this.#hasFailed && this.#reading.beatAt !== undefined;
  }

  /** Whether this host knows of every outage without asking. */
  isFresh(): boolean {
    const time = this.#now();
    const { askedAt, beatAt = askedAt } = this.#reading;
    return time >= askedAt && time - Math.min(askedAt, Math.max(beatAt, this.#ownBeatAt)) < FRESH_MS;
  }

  /** A running host first tries to end any gap, so that its first request is told what later ones will be. */
  async refresh(): Promise<void> {
    if (this.#runs > 0) await pause(BEAT_MS, undefined, this.#joinBeat());
    if (!this.isFresh()) await this.#read();
  }

  /** How much of the time from `start` to `end` lay in outages. A running host counts a gap that is still open. */
  lostBetween(start: number, end: number): number {
    const overlap = ({ from, to }: Outage): number => Math.max(0, Math.min(to, end) - Math.max(from, start));
    const { outages } = this.#reading;
    const gap = this.#runs > 0 ? this.#gapAt(this.#reading, this.#now()) : undefined;
    let lostMs = gap === undefined ? 0 : overlap(gap);
    for (let index = outages.length - 1; index >= 0 && outages[index]!.to > start; index--) {
      lostMs += overlap(outages[index]!);
    }
    return lostMs;
  }

  /** This host's own last beat counts too, or a clock that is ahead would find a gap after each beat of another. */
  #gapAt({ beatAt, outages }: Reading, time: number): Outage | undefined {
    if (beatAt === undefined) return undefined;
    const from = Math.max(beatAt, this.#ownBeatAt, outages.at(-1)?.to ?? beatAt);
    return time - from > OUTAGE_MS ? { from, to: time } : undefined;
  }

  #joinBeat(): Promise<void> {
    return (this.#beating ??= this.#beat().finally(() => (this.#beating = undefined)));
  }

  async #beat(): Promise<void> {
    for (let tries = 0; tries < TRIES; tries++) {
      const reading = await this.#read();
      const time = this.#now();
      const gap = this.#gapAt(reading, time);
      if (tries === 0 || gap !== undefined) {
        const outages = gap === undefined ? reading.outages : [...reading.outages, gap];
        const text = writeBeat(time, outages.length);
        if (!(await this.#store.commit(PULSE_ID, reading.version, text, gap && JSON.stringify(gap)))) continue;
        this.#note(++this.#readingsBegun, { askedAt: time, version: reading.version + 1, beatAt: time, outages });
      }
      this.#ownBeatAt = time;
      return;
    }
  }

  async #read(): Promise<Reading> {
    const [order, askedAt] = [++this.#readingsBegun, this.#now()];
    const stored = await this.#store.load(PULSE_ID);
    const beat = stored && parseBeat(stored.text);
    const count = beat?.outages ?? 0;
    let { outages } = this.#reading;
    if (count !== outages.length) outages = (await this.#store.turns(PULSE_ID)).slice(0, count).map(parseOutage);
    return this.#note(order, { askedAt, version: stored?.version ?? 0, beatAt: beat?.at, outages });
  }

  /** A slow reply must not displace a later one. */
  #note(order: number, reading: Reading): Reading {
    if (order > this.#newestReading) [this.#newestReading, this.#reading] = [order, reading];
    return reading;
  }
}
